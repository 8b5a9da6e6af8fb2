package io.bloomkit.examples.flink;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnels;
import io.bloomkit.scalable.ScalableBloomFilter;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeHint;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** On a stream keyed by user, passes each user's first visit to each page. */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
public final class FirstVisits extends RichFilterFunction<Visit> {
  private transient ValueState<BloomFilter<String>> state;

  @Override
  public void open(OpenContext context) {
    TypeInformation<BloomFilter<String>> type = TypeInformation.of(new TypeHint<>() {});
    state = getRuntimeContext().getState(new ValueStateDescriptor<>("pages", type));
  }

  @Override
  public boolean filter(Visit visit) throws IOException {
    BloomFilter<String> pages = state.value();
    if (pages == null) {
      pages = ScalableBloomFilter.create(Funnels.textFunnel(), 100, 1e-6);
    }
    boolean first = pages.put(visit.page());
    state.update(pages);
    return first;
  }
}
