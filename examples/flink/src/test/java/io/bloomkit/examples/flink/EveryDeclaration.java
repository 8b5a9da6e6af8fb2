package io.bloomkit.examples.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.scalable.ExpiringBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeHint;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/** Puts each visit into filters that are declared in every usual way, and emits their answers. */
final class EveryDeclaration extends RichMapFunction<Visit, String>
    implements CheckpointedFunction {
  static final int FILTERS = 10;
  private static final double FPP = 1e-9;

  /** Fails with a ClassCastException if it is restored through any loader but the job's. */
  private static final Funnel<Visit> LAMBDA =
      (visit, into) -> into.putString(visit.user(), UTF_8).putString(visit.page(), UTF_8);

  private static final Funnel<Visit> NAMED = Funnels.named("visit-1", LAMBDA);

  /** Flink stores this field by field, and asks Kryo only for the filter. */
  public static final class Pojo {
    public BloomFilter<String> pages = BloomFilter.create(Funnels.stringFunnel(UTF_8), 100, FPP);
    public long visits;
  }

  public record Pair(BloomFilter<Visit> first, BloomFilter<Visit> second) {}

  private transient ValueState<StandardBloomFilter<Visit>> standard;
  private transient ValueState<CountingBloomFilter<Visit>> counting;
  private transient ValueState<ScalableBloomFilter<Visit>> scalable;
  private transient ValueState<ExpiringBloomFilter<Visit>> expiring;
  private transient ValueState<BloomFilter<Visit>> byClass;
  private transient ValueState<Pojo> pojo;
  private transient ValueState<Pair> pair;
  private transient MapState<String, BloomFilter<Visit>> map;
  private transient ListState<StandardBloomFilter<Visit>> ofAllSubtasks;
  private transient StandardBloomFilter<Visit> ofSubtask;

  @Override
  @SuppressWarnings("unchecked") // A class literal has no type argument.
  public void open(OpenContext context) {
    standard = state("standard", TypeInformation.of(new TypeHint<StandardBloomFilter<Visit>>() {}));
    counting = state("counting", TypeInformation.of(new TypeHint<CountingBloomFilter<Visit>>() {}));
    scalable = state("scalable", TypeInformation.of(new TypeHint<ScalableBloomFilter<Visit>>() {}));
    expiring = state("expiring", TypeInformation.of(new TypeHint<ExpiringBloomFilter<Visit>>() {}));
    Class<BloomFilter<Visit>> literal = (Class<BloomFilter<Visit>>) (Class<?>) BloomFilter.class;
    byClass = getRuntimeContext().getState(new ValueStateDescriptor<>("by class", literal));
    pojo = state("pojo", Types.POJO(Pojo.class));
    pair = state("record", TypeInformation.of(Pair.class));
    map = getRuntimeContext().getMapState(new MapStateDescriptor<>("map", String.class, literal));
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    TypeInformation<StandardBloomFilter<Visit>> type = TypeInformation.of(new TypeHint<>() {});
    ofAllSubtasks =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("subtasks", type));
    ofSubtask = BloomFilter.create(LAMBDA, 10_000, FPP);
    ofAllSubtasks.get().forEach(ofSubtask::putAll);
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    ofAllSubtasks.update(List.of(ofSubtask));
  }

  private <S> ValueState<S> state(String name, TypeInformation<S> type) {
    return getRuntimeContext().getState(new ValueStateDescriptor<>(name, type));
  }

  @Override
  public String map(Visit visit) throws Exception {
    List<Boolean> answers = new ArrayList<>();
    answers.add(put(visit, standard, EveryDeclaration::empty));
    answers.add(put(visit, counting, () -> CountingBloomFilter.create(NAMED, 100, FPP)));
    answers.add(put(visit, scalable, () -> ScalableBloomFilter.create(LAMBDA, 4, FPP)));
    answers.add(
        put(visit, expiring, () -> ExpiringBloomFilter.create(LAMBDA, Duration.ofDays(1), 8, FPP)));
    answers.add(put(visit, byClass, EveryDeclaration::empty));

    Pojo profile = valueOr(pojo.value(), Pojo::new);
    answers.add(profile.pages.put(visit.page()));
    profile.visits++;
    pojo.update(profile);

    Pair both = valueOr(pair.value(), () -> new Pair(empty(), empty()));
    answers.add(both.first().put(visit));
    answers.add(both.second().put(visit));
    pair.update(both);

    BloomFilter<Visit> entry = valueOr(map.get("all"), EveryDeclaration::empty);
    answers.add(entry.put(visit));
    map.put("all", entry);

    answers.add(ofSubtask.put(visit));
    return visit + " " + answers;
  }

  private static StandardBloomFilter<Visit> empty() {
    return BloomFilter.create(LAMBDA, 100, FPP);
  }

  private static <F extends BloomFilter<Visit>> boolean put(
      Visit visit, ValueState<F> state, Supplier<F> empty) throws IOException {
    F filter = valueOr(state.value(), empty);
    boolean isNew = filter.put(visit);
    state.update(filter);
    return isNew;
  }

  private static <S> S valueOr(S value, Supplier<S> initial) {
    return value == null ? initial.get() : value;
  }
}
