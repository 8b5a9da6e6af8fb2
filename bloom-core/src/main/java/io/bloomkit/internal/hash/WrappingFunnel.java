package io.bloomkit.internal.hash;

import io.bloomkit.Funnel;

/** A funnel made from another, whose id may therefore hide how it hashes. */
public interface WrappingFunnel<T> extends Funnel<T> {
  /** See {@link FunnelIds#withoutNames}. */
  String idWithoutNames();
}
