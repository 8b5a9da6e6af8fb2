package io.bloomkit.counting

import io.bloomkit.Funnels
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertNull
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test

/** Every call that takes a lambda must compile without type arguments. */
class KotlinTest {
  private val store = mutableMapOf(1L to "first")
  private val guard = CacheGuard.create<Long>(Funnels.longFunnel(), 100, 1e-9)

  @Test
  fun lambdasNeedNoTypes() {
    guard.rebuild(500) { keys -> store.keys.forEach(keys::accept) }
    guard.rebuild { keys -> store.keys.forEach(keys::accept) }
    assertEquals(500, guard.stats().capacity)

    val missing: String? = guard.load(2) { store[2] }
    assertNull(missing)
    assertNull(guard.insert(2) { store.put(2, "second") })
    assertEquals("second", guard.load(2) { store[2] })
    assertTrue(guard.exists(2) { 2 in store })
    assertTrue(guard.delete(1) { store.remove(1) != null })
    assertEquals(1, guard.stats().staleKeys)
  }
}
