package io.bloomkit.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.bloomkit.examples.EventDedupe.Event;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventDedupeTest {
  @TempDir Path folder;

  @Test
  void resumesAfterACrashAndStillKnowsTheEventsBeforeIt() throws IOException {
    List<Event> log = EventDedupe.sampleLog(60_000);
    Path checkpoint = folder.resolve("checkpoint");
    List<String> before = new ArrayList<>();
    assertThrows(
        IllegalStateException.class,
        () ->
            EventDedupe.process(
                log,
                checkpoint,
                event -> {
                  if (before.size() == 15_000) {
                    throw new IllegalStateException("crash");
                  }
                  before.add(event.id());
                }));
    List<String> after = new ArrayList<>();
    EventDedupe.process(log, checkpoint, event -> after.add(event.id()));
    assertEquals(ids(0, 15_000), before);
    assertEquals(ids(EventDedupe.EVENTS_PER_CHECKPOINT, 60_000), after);
  }

  private static List<String> ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "event-" + i).toList();
  }

  @Test
  void idCountsAsNewOnceItHasExpired() throws IOException {
    Event first = new Event("a", Instant.EPOCH);
    Event late = new Event("a", Instant.EPOCH.plus(Duration.ofHours(54)));
    List<Event> log =
        List.of(first, new Event("a", Instant.EPOCH.plus(Duration.ofHours(24))), late);
    List<Event> passed = new ArrayList<>();
    EventDedupe.process(log, folder.resolve("checkpoint"), passed::add);
    assertEquals(List.of(first, late), passed);
  }

  @Test
  void mainPassesOnEachEventOnce() throws Throwable {
    assertEquals(120_000, Figures.printedBy(() -> EventDedupe.main(new String[0]))[1]);
  }
}
