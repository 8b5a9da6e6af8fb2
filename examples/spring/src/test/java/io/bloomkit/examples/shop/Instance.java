package io.bloomkit.examples.shop;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** One running shop, on the PostgreSQL that {@code -Ddatabase.url} names. */
record Instance(ConfigurableApplicationContext context) implements AutoCloseable {
  static Instance start(String... settings) {
    return new Instance(
        new SpringApplicationBuilder(Shop.class)
            .properties(
                "spring.main.web-application-type=none",
                "spring.datasource.url=" + System.getProperty("database.url"))
            .run(settings));
  }

  Accounts accounts() {
    return context.getBean(Accounts.class);
  }

  /** Allows for the minute that a guard stays idle after a check has found a row. */
  void awaitArmed() throws InterruptedException {
    Collection<Gauge> armed =
        context.getBean(MeterRegistry.class).find("bloomkit.guard.armed").gauges();
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(4);
    while (!armed.stream().allMatch(guard -> guard.value() == 1)) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("The guards did not arm themselves.");
      }
      Thread.sleep(50);
    }
  }

  @Override
  public void close() {
    context.close();
  }
}
