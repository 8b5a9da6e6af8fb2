package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.redis.RedisFilters;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Has Spring Boot set up the {@link Guarded} methods. Slice tests leave it out. */
@AutoConfiguration
@ConditionalOnProperty(name = "bloomkit.guard.enabled", matchIfMissing = true)
@EnableConfigurationProperties(GuardProperties.class)
final class GuardAutoConfiguration {
  @Bean
  Guards bloomkitGuards(
      GuardProperties settings, ObjectProvider<Guards.Store> shared, ListableBeanFactory beans) {
    if (settings.store() == GuardProperties.Store.REDIS && shared.getIfAvailable() == null) {
      throw new IllegalStateException(
          "bloomkit.guard.store=redis needs the dependency bloom-redis.");
    }
    Guards.Store local = (name, funnel, keys, fpp) -> CacheGuard.create(funnel, keys, fpp);
    return new Guards(settings, shared.getIfAvailable(() -> local), beans);
  }

  @Bean
  static GuardHealth bloomkitHealthIndicator(BeanFactory beans) {
    return new GuardHealth(beans);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(
      name = {"org.springframework.data.jpa.repository.JpaContext", "org.hibernate.Session"})
  static final class Repositories {
    private Repositories() {}

    @Bean
    static GuardedRepositories bloomkitGuardedRepositories(BeanFactory beans) {
      return new GuardedRepositories(beans);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
  static final class Meters {
    @Bean
    GuardMeters bloomkitGuardMeters(Guards guards) {
      return new GuardMeters(guards);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "io.bloomkit.redis.RedisFilters")
  @ConditionalOnProperty(
      name = "bloomkit.guard.store",
      havingValue = "redis",
      matchIfMissing = true)
  static final class Shared {
    @Bean
    @Lazy
    @ConditionalOnMissingBean
    RedisFilters bloomkitRedisFilters(Environment environment, ObjectProvider<SslBundles> bundles) {
      return new RedisSettings(Binder.get(environment)).connect(bundles);
    }

    /** Applications that share a Redis, but not a database, must not share a filter. */
    @Bean
    Guards.Store bloomkitSharedStore(Environment environment, ObjectProvider<RedisFilters> redis) {
      String application = environment.getProperty("spring.application.name", "application");
      return (name, funnel, keys, fpp) ->
          redis.getObject().cacheGuard(application + ":" + name, funnel, keys, fpp);
    }
  }
}
