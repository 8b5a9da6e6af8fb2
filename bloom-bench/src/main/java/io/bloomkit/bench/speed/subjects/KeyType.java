package io.bloomkit.bench.speed.subjects;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** The kinds of key that are timed. Each is made from a random long. */
public enum KeyType {
  LONG,
  /** 12 characters. */
  NAME,
  /**
   * 5 to 24 characters. Lengths that vary make the processor guess branches wrong, as real keys do.
   */
  WORD,
  /** An address of 13 to 46 characters. */
  EMAIL,
  /** 35 to 120 characters. */
  URL,
  /** 20 bytes. */
  BYTES,
  /** A long, an int and a name. */
  RECORD;

  record Order(long id, int region, String customer) {
    /** For the peers that take only bytes. */
    byte[] toBytes() {
      byte[] name = customer.getBytes(UTF_8);
      return ByteBuffer.allocate(12 + name.length).putLong(id).putInt(region).put(name).array();
    }
  }

  private static final Funnel<Order> ORDERS =
      (order, into) ->
          into.putLong(order.id()).putInt(order.region()).putString(order.customer(), UTF_8);

  Object key(long random) {
    return switch (this) {
      case LONG -> random;
      case NAME -> name(random);
      case WORD -> letters(random, 5, 24);
      case EMAIL -> letters(random, 5, 24) + "@" + letters(~random, 2, 16) + ".test";
      case URL -> "https://" + letters(random, 7, 20) + ".example/" + letters(~random, 11, 83);
      case BYTES -> ByteBuffer.allocate(20).putLong(random).putLong(~random * 31).array();
      case RECORD -> new Order(random, (int) random & 0xff, name(random));
    };
  }

  private static String letters(long seed, int least, int most) {
    SplittableRandom random = new SplittableRandom(seed);
    char[] letters = new char[random.nextInt(least, most + 1)];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }

  private static String name(long random) {
    char[] name = new char[12];
    for (int i = 0; i < name.length; i++) {
      name[i] = Character.forDigit((int) (random >>> (5 * i)) & 31, 32);
    }
    return new String(name);
  }

  @SuppressWarnings("unchecked") // Each funnel sees only the keys of its own type.
  Funnel<Object> funnel() {
    return (Funnel<Object>)
        switch (this) {
          case LONG -> (Funnel<?>) Funnels.longFunnel();
          case NAME, WORD, EMAIL, URL -> (Funnel<?>) Funnels.stringFunnel(UTF_8);
          case BYTES -> (Funnel<?>) Funnels.byteArrayFunnel();
          case RECORD -> (Funnel<?>) ORDERS;
        };
  }

  static byte[] toBytes(Object key) {
    if (key instanceof String text) {
      return text.getBytes(UTF_8);
    }
    return key instanceof Order order ? order.toBytes() : (byte[]) key;
  }
}
