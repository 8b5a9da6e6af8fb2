package io.bloomkit.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.spark.util.sketch.BloomFilter;

class SparkAgreementTest {
  @Provide
  Arbitrary<Trial> trials() {
    return Trial.of(Format.SPARK_V1, Format.SPARK_V2);
  }

  @Property(seed = "1", tries = 60)
  void numbersOfEveryWidthAgree(@ForAll("trials") Trial trial) throws IOException {
    compare(trial, Funnels.longFunnel(), Random::nextLong);
    compare(trial, Funnels.integerFunnel(), Random::nextInt);
    compare(trial, Funnels.named("custom", Funnels.integerFunnel()), Random::nextInt);
    Funnel<Short> shorts = (key, into) -> into.putShort(key);
    compare(trial, shorts, random -> (short) random.nextInt());
    Funnel<Byte> bytes = (key, into) -> into.putByte(key);
    compare(trial, bytes, random -> (byte) random.nextInt());
  }

  @Property(seed = "2", tries = 60)
  void textAndBytesAgree(@ForAll("trials") Trial trial) throws IOException {
    compare(trial, Funnels.stringFunnel(UTF_8), Trial::text);
    compare(trial, Funnels.byteArrayFunnel(), Trial::bytes);
    compare(trial, Funnels.named("custom", Funnels.stringFunnel(UTF_8)), Trial::text);
    Funnel<byte[]> buffers = (key, into) -> into.putBytes(ByteBuffer.wrap(key));
    compare(trial, buffers, Trial::bytes);
  }

  @Example
  void moreProbesThanGuavaAllowsAgree() throws IOException {
    compare(new Trial(Format.SPARK_V2, 300, 1e-100, 5), Funnels.longFunnel(), Random::nextLong);
  }

  private static <T> void compare(Trial trial, Funnel<? super T> funnel, Function<Random, T> key)
      throws IOException {
    BloomFilter spark =
        Originals.spark(trial.format(), trial.capacity(), trial.fpp(), trial.seed());
    Originals.<T>assertBehavesAs(
        spark::writeTo, spark::put, spark::mightContain, funnel, trial.keys(key));
  }
}
