package io.bloomkit.redis.internal.store;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.internal.hash.FunnelIds;

/** What a name stands for from its creation until it is dropped, whatever its size. */
public record FilterType(String variant, String funnelId) {
  private static final String GUARD = "guard";

  public static FilterType of(Variant variant, String funnelId) {
    return new FilterType(variant == Variant.COUNTING ? "counting" : "standard", funnelId);
  }

  public static FilterType guard(String funnelId) {
    return new FilterType(GUARD, funnelId);
  }

  static FilterType decode(String text) {
    int colon = text.indexOf(':');
    return new FilterType(text.substring(0, colon), text.substring(colon + 1));
  }

  String encode() {
    return variant + ":" + funnelId;
  }

  boolean isGuard() {
    return variant.equals(GUARD);
  }

  String description() {
    String noun = isGuard() ? "cache guard" : variant + " filter";
    return "a " + noun + " with " + FunnelIds.source(funnelId);
  }
}
