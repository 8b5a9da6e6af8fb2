package io.bloomkit.examples;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.Funnels.stringFunnel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.interop.ForeignFilters;
import io.bloomkit.scalable.ScalableBloomFilter;
import io.bloomkit.testing.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("integration")
class SparkJoinTest {
  private static JavaSparkContext start(Class<?> serializer) {
    return new JavaSparkContext(SparkJoin.local().set("spark.serializer", serializer.getName()));
  }

  @ParameterizedTest
  @ValueSource(classes = {JavaSerializer.class, KryoSerializer.class})
  void mergedFilterIsThatOfOneJvmAndTheJoinLosesNoRow(Class<?> serializer) {
    try (JavaSparkContext spark = start(serializer)) {
      JavaPairRDD<Long, String> members = SparkJoin.rows(spark, 2000, 7);
      JavaPairRDD<Long, String> orders = SparkJoin.rows(spark, 10_000, 1);
      BloomFilter<Long> merged = SparkJoin.build(members.keys(), longFunnel(), 2000);

      BloomFilter<Long> single = BloomFilter.create(longFunnel(), 2000, SparkJoin.FPP);
      single.putEach(members.keys().collect());
      assertArrayEquals(Stored.bytes(single), Stored.bytes(merged));
      assertEquals(
          Set.copyOf(orders.join(members).collect()),
          Set.copyOf(SparkJoin.preFilter(orders, merged).join(members).collect()));
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {JavaSerializer.class, KryoSerializer.class})
  void everyVariantAndANamedLambdaSurviveAShuffle(Class<?> serializer) throws IOException {
    Funnel<String> lambda = Funnels.named("word-1", (word, into) -> into.putString(word, UTF_8));
    ByteArrayOutputStream guava = new ByteArrayOutputStream();
    com.google.common.hash.BloomFilter.create(
            com.google.common.hash.Funnels.stringFunnel(UTF_8), 10)
        .writeTo(guava);
    List<BloomFilter<String>> filters =
        List.of(
            BloomFilter.create(stringFunnel(UTF_8), 100_000, 0.01),
            CountingBloomFilter.create(Funnels.textFunnel(), 10, 0.01),
            ScalableBloomFilter.create(lambda, 1, 0.01),
            ForeignFilters.readFrom(new ByteArrayInputStream(guava.toByteArray()), lambda));
    List<String> words = List.of("one", "two", "three");
    filters.forEach(filter -> filter.putEach(words));
    try (JavaSparkContext spark = start(serializer)) {
      List<BloomFilter<String>> copies = spark.parallelize(filters, 1).repartition(1).collect();
      for (int i = 0; i < filters.size(); i++) {
        assertArrayEquals(Stored.bytes(filters.get(i)), Stored.bytes(copies.get(i)));
        assertEquals(3, copies.get(i).mightContainEach(words, new boolean[3]));
      }
      assertEquals(
          3,
          SparkJoin.build(spark.parallelize(words, 8), lambda, 100)
              .mightContainEach(words, new boolean[3]));
    }
  }

  @Test
  void mainShufflesFewRowsInVain() throws Throwable {
    long[] figures = Figures.printedBy(() -> SparkJoin.main(new String[0]));
    assertEquals(10_000, figures[2]);
    Figures.assertRateAtMost(SparkJoin.FPP, figures[1] - figures[2], figures[0] - figures[2]);
  }
}
