package io.bloomkit.examples.flink;

import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;

/**
 * Flink's mini-cluster, on loopback. As on a real cluster, each job gets its classes from a class
 * loader of its own. The library stays in the parent, from where it cannot see them.
 */
final class LocalFlink {
  private static final String LOOPBACK = "127.0.0.1";

  private final MiniCluster cluster;
  private final Path folder;

  /** The one class that the test and its jobs share. */
  public static final class Shared {
    public static final Queue<String> OUTPUT = new ConcurrentLinkedQueue<>();
    public static volatile boolean inputSent;

    private Shared() {}
  }

  /** What a job emitted, sorted, and the savepoint with which it stopped. */
  record Run(List<String> output, String savepoint) {}

  LocalFlink(Path folder) throws Exception {
    this.folder = folder;
    Map<String, String> settings =
        Map.of(
            "jobmanager.rpc.address", LOOPBACK,
            "jobmanager.bind-host", LOOPBACK,
            "taskmanager.host", LOOPBACK,
            "taskmanager.bind-host", LOOPBACK,
            "rest.address", LOOPBACK,
            "rest.bind-address", LOOPBACK,
            "rest.bind-port", "0",
            "io.tmp.dirs", folder.toString(),
            "classloader.parent-first-patterns.additional", Shared.class.getName());
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(settings))
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(3)
                .build());
    cluster.start();
  }

  /** Runs a job on the input, keyed by user, from a savepoint if that is not null. */
  Run run(
      Function<KeyedStream<Visit, String>, DataStream<?>> job,
      String backend,
      int parallelism,
      String savepoint,
      List<Visit> input)
      throws Exception {
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(
            Configuration.fromMap(Map.of("state.backend.type", backend)));
    env.setParallelism(parallelism);
    job.apply(
            env.fromSequence(0, Long.MAX_VALUE - 1)
                .setParallelism(1)
                .uid("ticks")
                .flatMap(new SendOnce(input))
                .setParallelism(1)
                .keyBy(Visit::user))
        .map(result -> Shared.OUTPUT.add(result.toString()))
        .sinkTo(new DiscardingSink<>());
    JobGraph graph = env.getStreamGraph().getJobGraph();
    graph.setClasspaths(Stream.of(Visit.class, getClass()).map(LocalFlink::origin).toList());
    if (savepoint != null) {
      graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint, false));
    }

    Shared.OUTPUT.clear();
    Shared.inputSent = false;
    JobID id = cluster.submitJob(graph).get().getJobID();
    CompletableFuture<JobResult> result = cluster.requestJobResult(id);
    while (!result.isDone() && !(Shared.inputSent && allTasksRun(id))) {
      Thread.sleep(10);
    }
    // The savepoint's barrier follows the input, so the output is whole once it is taken.
    CompletableFuture<String> stopped =
        cluster.stopWithSavepoint(
            id, folder.toUri().toString(), false, SavepointFormatType.CANONICAL);
    CompletableFuture.anyOf(result, stopped).handle((value, failure) -> value).get();
    if (result.isDone()) {
      // Throws the job's own failure, which says more than that of the savepoint.
      result.get().toJobExecutionResult(getClass().getClassLoader());
    }
    String path = stopped.get();
    return new Run(Shared.OUTPUT.stream().sorted().toList(), path);
  }

  private boolean allTasksRun(JobID id) throws Exception {
    for (AccessExecutionVertex task :
        cluster.getExecutionGraph(id).get().getAllExecutionVertices()) {
      if (task.getExecutionState() != ExecutionState.RUNNING) {
        return false;
      }
    }
    return true;
  }

  private static URL origin(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  void stop() throws Exception {
    cluster.close();
  }

  /** Sends the input on the first tick, and then idles, as only a running job can be saved. */
  private static final class SendOnce implements FlatMapFunction<Long, Visit> {
    private final List<Visit> unsent;

    SendOnce(List<Visit> input) {
      unsent = new ArrayList<>(input);
    }

    @Override
    public void flatMap(Long tick, Collector<Visit> out) throws InterruptedException {
      unsent.forEach(out::collect);
      unsent.clear();
      Shared.inputSent = true;
      Thread.sleep(10);
    }
  }
}
