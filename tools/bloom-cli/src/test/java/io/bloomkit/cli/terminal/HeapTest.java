package io.bloomkit.cli.terminal;

import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

class HeapTest {
  @Test
  void collector_freesDeadArraysLongBeforeTheHeapIsFull() {
    byte[] live = new byte[80 << 20];
    WeakReference<byte[]> dead = new WeakReference<>(new byte[8 << 20]);
    try {
      Heap.collector().run();
      assertNull(dead.get());
    } finally {
      Reference.reachabilityFence(live);
    }
  }
}
