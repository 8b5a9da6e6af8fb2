package io.bloomkit.examples.flink;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnels;
import io.bloomkit.scalable.ExpiringBloomFilter;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeHint;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** As {@link FirstVisits}, but forgets a page an hour of event time after the last visit to it. */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
public final class FirstVisitsLately extends RichFilterFunction<Visit> {
  private static final Duration HOUR = Duration.ofHours(1);

  private transient ValueState<BloomFilter<String>> state;

  @Override
  public void open(OpenContext context) {
    TypeInformation<BloomFilter<String>> type = TypeInformation.of(new TypeHint<>() {});
    state = getRuntimeContext().getState(new ValueStateDescriptor<>("recent pages", type));
  }

  @Override
  public boolean filter(Visit visit) throws IOException {
    EventClock.set(visit.millis());
    BloomFilter<String> pages = state.value();
    if (pages == null) {
      pages =
          ExpiringBloomFilter.create(Funnels.textFunnel(), HOUR, 100, 1e-6, EventClock.INSTANCE);
    }
    boolean first = pages.put(visit.page());
    state.update(pages);
    return first;
  }
}
