package io.bloomkit.examples;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnels;
import io.bloomkit.StandardBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Builds a filter from a column, and uses it to drop rows that a join would shuffle in vain. */
public final class SparkJoin {
  static final double FPP = 0.01;

  private SparkJoin() {}

  /** Each partition fills its own copy of an empty filter, and Spark merges the copies. */
  static StandardBloomFilter<Long> build(Dataset<Row> rows, Column key, double fpp) {
    Dataset<Long> keys = rows.select(key.cast("long")).na().drop().as(Encoders.LONG());
    StandardBloomFilter<Long> empty = BloomFilter.create(Funnels.longFunnel(), keys.count(), fpp);
    return keys.javaRDD()
        .treeAggregate(
            empty,
            (filter, id) -> {
              filter.put(id);
              return filter;
            },
            (left, right) -> {
              left.putAll(right);
              return left;
            });
  }

  /** Keeps the rows whose keys the filter may hold. Each executor gets the filter once. */
  static Dataset<Row> preFilter(Dataset<Row> rows, Column key, BloomFilter<Long> filter) {
    Broadcast<BloomFilter<Long>> shared =
        JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext()).broadcast(filter);
    UDF1<Long, Boolean> mightMatch = id -> id != null && shared.value().mightContain(id);
    return rows.filter(udf(mightMatch, DataTypes.BooleanType).apply(key.cast("long")));
  }

  /** Spark inside this JVM, reachable from no other machine. */
  static SparkSession.Builder local() {
    return SparkSession.builder()
        .appName("bloomkit")
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2);
  }

  public static void main(String[] args) throws IOException {
    try (SparkSession spark = local().getOrCreate()) {
      Dataset<Row> members = spark.range(0, 500_000, 50).toDF("id");
      Dataset<Row> orders = spark.range(500_000).toDF("buyer");

      BloomFilter<Long> filter = build(members, col("id"), FPP);
      Dataset<Row> candidates = preFilter(orders, col("buyer"), filter);
      Dataset<Row> joined = candidates.join(members, col("buyer").equalTo(col("id")));

      filter.saveTo(Files.createTempDirectory(Path.of(""), "spark").resolve("members.bloom"));
      System.out.printf(
          "Of %d orders, %d reached the join and %d matched.%n",
          orders.count(), candidates.count(), joined.count());
    }
  }
}
