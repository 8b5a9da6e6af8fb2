package io.bloomkit.examples;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.StandardBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.serializer.KryoRegistrator;
import scala.Tuple2;

/** Builds a filter on Spark, and uses it to drop rows that a join would shuffle in vain. */
public final class SparkJoin {
  static final double FPP = 0.01;

  private SparkJoin() {}

  /** Needed only under Kryo, which copies fields and cannot copy those of a record. */
  public static final class Registrator implements KryoRegistrator {
    @Override
    public void registerClasses(Kryo kryo) {
      kryo.addDefaultSerializer(BloomFilter.class, JavaSerializer.class);
    }
  }

  /** Every partition's filter is sized for all keys, so that their union is the whole filter. */
  static <K> StandardBloomFilter<K> build(
      JavaRDD<K> keys, Funnel<? super K> funnel, long expectedKeys) {
    return keys.<StandardBloomFilter<K>>mapPartitions(
            partition -> {
              StandardBloomFilter<K> filter = BloomFilter.create(funnel, expectedKeys, FPP);
              partition.forEachRemaining(filter::put);
              return List.of(filter).iterator();
            })
        .treeReduce(
            (left, right) -> {
              left.putAll(right);
              return left;
            });
  }

  /** Keeps the rows whose keys the filter may hold. Each executor gets the filter once. */
  static <K, V> JavaPairRDD<K, V> preFilter(JavaPairRDD<K, V> rows, BloomFilter<K> filter) {
    Broadcast<BloomFilter<K>> shared =
        JavaSparkContext.fromSparkContext(rows.context()).broadcast(filter);
    return rows.filter(row -> shared.value().mightContain(row._1()));
  }

  /** Spark inside this JVM, reachable from no other machine. */
  static SparkConf local() {
    return new SparkConf()
        .setAppName("bloomkit")
        .setMaster("local[2]")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.ui.enabled", "false")
        .set("spark.kryo.registrator", Registrator.class.getName());
  }

  static JavaPairRDD<Long, String> rows(JavaSparkContext spark, int count, long step) {
    return spark
        .parallelize(LongStream.range(0, count).boxed().toList(), 16)
        .mapToPair(i -> new Tuple2<>(i * step, "row " + i));
  }

  public static void main(String[] args) throws IOException {
    try (JavaSparkContext spark = new JavaSparkContext(local())) {
      JavaPairRDD<Long, String> members = rows(spark, 10_000, 50);
      JavaPairRDD<Long, String> orders = rows(spark, 500_000, 1);

      BloomFilter<Long> filter = build(members.keys(), Funnels.longFunnel(), members.count());
      filter.saveTo(Files.createTempDirectory(Path.of(""), "spark").resolve("members.bloom"));

      JavaPairRDD<Long, String> candidates = preFilter(orders, filter);
      System.out.printf(
          "Of %d orders, %d were shuffled and %d joined.%n",
          orders.count(), candidates.count(), candidates.join(members).count());
    }
  }
}
