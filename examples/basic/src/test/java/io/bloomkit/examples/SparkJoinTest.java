package io.bloomkit.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.xxhash64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.interop.ForeignFilters;
import io.bloomkit.scalable.ExpiringBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("integration")
class SparkJoinTest {
  @Test
  void mainPassesFewRowsInVainUnderTheDefaultSerializer() throws Throwable {
    long[] figures = Figures.printedBy(() -> SparkJoin.main(new String[0]));
    assertEquals(10_000, figures[2]);
    Figures.assertRateAtMost(SparkJoin.FPP, figures[1] - figures[2], figures[0] - figures[2]);
  }

  @Nested
  class UnderKryo {
    /** So low that exactly the matching rows pass. */
    private static final double TINY = 1e-9;

    private static SparkSession spark;

    @BeforeAll
    static void start() {
      spark =
          SparkJoin.local()
              .config("spark.serializer", KryoSerializer.class.getName())
              .getOrCreate();
    }

    @AfterAll
    static void stop() {
      spark.stop();
    }

    /** One column, from an expression of the numbers below 1,000, which it knows as "id". */
    private static Dataset<Row> table(String expression, String name) {
      return spark.range(0, 1000, 1, 8).selectExpr(expression).toDF(name);
    }

    @Test
    void nullsAreSkippedAndAnIntColumnMatchesALongOne() {
      Dataset<Row> members = table("if(id % 2 = 0, cast(id * 3 as int), null)", "member");
      Dataset<Row> orders = table("if(id % 5 = 0, null, id)", "buyer");
      BloomFilter<Long> filter = SparkJoin.build(members, col("member"), TINY);

      BloomFilter<Long> ofOneJvm = BloomFilter.create(Funnels.longFunnel(), 500, TINY);
      LongStream.range(0, 500).forEach(i -> ofOneJvm.put(i * 6));
      assertTrue(ofOneJvm.contentEquals(filter));
      assertEquals(
          orders.join(members, col("buyer").equalTo(col("member")), "left_semi").collectAsList(),
          SparkJoin.preFilter(orders, col("buyer"), filter).collectAsList());
    }

    @Test
    void hashedColumnServesForTextAndForNullSafeJoins() {
      Dataset<Row> members = table("if(id = 0, null, concat('é', id * 3))", "member");
      Dataset<Row> orders = table("if(id % 5 = 0, null, concat('é', id))", "buyer");
      BloomFilter<Long> filter = SparkJoin.build(members, xxhash64(col("member")), TINY);

      Column matches = col("buyer").eqNullSafe(col("member"));
      assertEquals(
          orders.join(members, matches, "left_semi").collectAsList(),
          SparkJoin.preFilter(orders, xxhash64(col("buyer")), filter).collectAsList());
    }

    @Test
    void emptyTableGivesAnEmptyFilter() {
      Dataset<Row> none = table("id", "member").filter("false");
      assertEquals(0, SparkJoin.build(none, col("member"), TINY).approximateElementCount());
    }

    @Test
    void everyVariantAndALambdaSurviveAShuffle() throws IOException {
      Funnel<String> lambda = (word, into) -> into.putString(word, UTF_8);
      ByteArrayOutputStream guava = new ByteArrayOutputStream();
      com.google.common.hash.BloomFilter.create(
              com.google.common.hash.Funnels.stringFunnel(UTF_8), 10)
          .writeTo(guava);
      List<BloomFilter<String>> filters =
          List.of(
              BloomFilter.create(Funnels.stringFunnel(UTF_8), 100_000, 0.01),
              CountingBloomFilter.create(Funnels.textFunnel(), 10, 0.01),
              ScalableBloomFilter.create(lambda, 1, 0.01),
              ExpiringBloomFilter.create(lambda, Duration.ofDays(1), 10, 0.01),
              ForeignFilters.readFrom(new ByteArrayInputStream(guava.toByteArray()), lambda));
      List<String> words = List.of("one", "two", "three");
      filters.forEach(filter -> filter.putEach(words));

      List<BloomFilter<String>> copies =
          JavaSparkContext.fromSparkContext(spark.sparkContext())
              .parallelize(filters, 1)
              .repartition(1)
              .collect();
      for (int i = 0; i < filters.size(); i++) {
        assertTrue(filters.get(i).contentEquals(copies.get(i)));
        assertTrue(words.stream().allMatch(copies.get(i)));
      }
    }
  }
}
