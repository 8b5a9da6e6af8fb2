package io.bloomkit.interop;

import static com.google.common.hash.Funnels.byteArrayFunnel;
import static com.google.common.hash.Funnels.integerFunnel;
import static com.google.common.hash.Funnels.longFunnel;
import static com.google.common.hash.Funnels.sequentialFunnel;
import static com.google.common.hash.Funnels.stringFunnel;
import static com.google.common.hash.Funnels.unencodedCharsFunnel;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class GuavaAgreementTest {
  @Provide
  Arbitrary<Trial> trials() {
    return Trial.of(Format.GUAVA_32, Format.GUAVA_64);
  }

  @Property(seed = "1", tries = 60)
  void numbersAgree(@ForAll("trials") Trial trial) throws IOException {
    compare(trial, longFunnel(), Funnels.longFunnel(), Random::nextLong);
    compare(trial, integerFunnel(), Funnels.integerFunnel(), Random::nextInt);
  }

  @Property(seed = "2", tries = 60)
  void textAndBytesAgree(@ForAll("trials") Trial trial) throws IOException {
    compare(trial, byteArrayFunnel(), Funnels.byteArrayFunnel(), Trial::bytes);
    compare(trial, unencodedCharsFunnel(), Funnels.unencodedCharsFunnel(), Trial::text);
    for (Charset charset : List.of(UTF_8, UTF_16, ISO_8859_1)) {
      compare(trial, stringFunnel(charset), Funnels.stringFunnel(charset), Trial::text);
    }
  }

  @Property(seed = "3", tries = 30)
  void sequencesAndUuidsAgree(@ForAll("trials") Trial trial) throws IOException {
    compare(
        trial,
        sequentialFunnel(integerFunnel()),
        Funnels.sequentialFunnel(Funnels.integerFunnel()),
        random -> random.ints(random.nextInt(9)).boxed().toList());
    compare(
        trial,
        (UUID id, com.google.common.hash.PrimitiveSink into) ->
            into.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits()),
        Funnels.uuidFunnel(),
        random -> new UUID(random.nextLong(), random.nextLong()));
  }

  private record Row(long number, String text) {
    byte[] bytes() {
      return ("#" + text).getBytes(UTF_8);
    }
  }

  @Property(seed = "4", tries = 30)
  void everyKindOfFieldAgrees(@ForAll("trials") Trial trial) throws IOException {
    com.google.common.hash.Funnel<Row> theirs =
        (row, into) ->
            into.putByte((byte) row.number)
                .putString(row.text, UTF_8)
                .putShort((short) row.number)
                .putChar((char) row.number)
                .putBytes(row.bytes())
                .putInt((int) row.number)
                .putUnencodedChars(row.text)
                .putLong(row.number)
                .putBoolean(row.number < 0)
                .putBytes(row.bytes(), 1, row.bytes().length - 1)
                .putFloat(Float.intBitsToFloat((int) row.number))
                .putBytes(ByteBuffer.wrap(row.bytes()).position(1))
                .putDouble(Double.longBitsToDouble(row.number));
    Funnel<Row> ours =
        (row, into) ->
            into.putByte((byte) row.number)
                .putString(row.text, UTF_8)
                .putShort((short) row.number)
                .putChar((char) row.number)
                .putBytes(row.bytes())
                .putInt((int) row.number)
                .putUnencodedChars(row.text)
                .putLong(row.number)
                .putBoolean(row.number < 0)
                .putBytes(row.bytes(), 1, row.bytes().length - 1)
                .putFloat(Float.intBitsToFloat((int) row.number))
                .putBytes(ByteBuffer.wrap(row.bytes()).position(1))
                .putDouble(Double.longBitsToDouble(row.number));
    compare(trial, theirs, ours, random -> new Row(random.nextLong(), Trial.text(random)));
  }

  private static <T> void compare(
      Trial trial,
      com.google.common.hash.Funnel<? super T> theirs,
      Funnel<? super T> ours,
      Function<Random, T> key)
      throws IOException {
    com.google.common.hash.BloomFilter<T> guava =
        Originals.guava(trial.format(), theirs, trial.capacity(), trial.fpp());
    BloomFilter<T> opened =
        Originals.assertBehavesAs(
            guava::writeTo, guava::put, guava::mightContain, ours, trial.keys(key));
    assertEquals(guava.expectedFpp(), opened.expectedFpp());
  }
}
