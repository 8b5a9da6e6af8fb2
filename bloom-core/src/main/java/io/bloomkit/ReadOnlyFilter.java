package io.bloomkit;

import io.bloomkit.internal.StoredTables;
import io.bloomkit.internal.TableView;

/** Binds a funnel to read-only tables. */
final class ReadOnlyFilter<T> extends TableView<T> implements BloomView<T> {
  private final Funnel<? super T> funnel;

  ReadOnlyFilter(Funnel<? super T> funnel, StoredTables stored) {
    super(stored);
    this.funnel = funnel;
  }

  @Override
  protected long hash(T key) {
    return funnel.hash(key);
  }
}
