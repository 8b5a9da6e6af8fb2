package io.bloomkit.redis;

import io.bloomkit.internal.FunnelIds;
import io.bloomkit.internal.Kind;

/** What a name stands for from its creation until it is dropped, whatever its size. */
record FilterType(String variant, String funnelId) {
  private static final String GUARD = "guard";

  static FilterType of(Kind kind, String funnelId) {
    return new FilterType(kind == Kind.COUNTING ? "counting" : "standard", funnelId);
  }

  static FilterType guard(String funnelId) {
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
