package io.bloomkit.examples;

import io.bloomkit.Funnels;
import io.bloomkit.scalable.ExpiringBloomFilter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Passes on each event of a log once, although the log repeats some up to a day later. It goes by
 * the events' own times, and after a crash it resumes from its last checkpoint.
 */
public final class EventDedupe {
  static final int EVENTS_PER_CHECKPOINT = 10_000;

  record Event(String id, Instant time) {}

  private final Path checkpoint;
  private final ExpiringBloomFilter<String> seen;

  /** The filter's clock: the time of the event in hand. */
  private Instant now = Instant.EPOCH;

  private int position;

  private EventDedupe(Path checkpoint) throws IOException {
    this.checkpoint = checkpoint;
    if (Files.exists(checkpoint)) {
      try (DataInputStream in = new DataInputStream(Files.newInputStream(checkpoint))) {
        position = in.readInt();
        seen = ExpiringBloomFilter.readFrom(in, Funnels.textFunnel(), () -> now);
      }
    } else {
      // A false positive drops a new event, so the rate is tight.
      seen =
          ExpiringBloomFilter.create(
              Funnels.textFunnel(), Duration.ofHours(24), 20_000, 1e-9, () -> now);
    }
  }

  /**
   * Starts or resumes reading a log. If {@code output} throws, the next call passes on the events
   * since the last checkpoint again, so none is lost.
   */
  static void process(List<Event> log, Path checkpoint, Consumer<Event> output) throws IOException {
    new EventDedupe(checkpoint).read(log, output);
  }

  private void read(List<Event> log, Consumer<Event> output) throws IOException {
    while (position < log.size()) {
      Event event = log.get(position++);
      now = event.time();
      if (seen.put(event.id())) {
        output.accept(event);
      }
      if (position % EVENTS_PER_CHECKPOINT == 0 || position == log.size()) {
        save();
      }
    }
  }

  /** The position and the filter share a file, so that a crash cannot leave them at odds. */
  private void save() throws IOException {
    Path temporary = checkpoint.resolveSibling(checkpoint.getFileName() + ".tmp");
    try (FileOutputStream file = new FileOutputStream(temporary.toFile())) {
      new DataOutputStream(file).writeInt(position);
      seen.writeTo(file);
      file.getFD().sync();
    }
    Files.move(temporary, checkpoint, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Makes a log with an event every five seconds, of which every tenth comes again after 23 hours.
   */
  static List<Event> sampleLog(int events) {
    int delay = 23 * 3600 / 5;
    List<Event> log = new ArrayList<>();
    for (int i = 0; i < events; i++) {
      Instant time = Instant.parse("2026-03-01T00:00:00Z").plusSeconds(5L * i);
      log.add(new Event("event-" + i, time));
      if (i >= delay && i % 10 == 0) {
        log.add(new Event("event-" + (i - delay), time));
      }
    }
    return log;
  }

  /** Reads a week of events in two sittings. */
  public static void main(String[] args) throws IOException {
    Path checkpoint = Path.of("events.checkpoint");
    Files.deleteIfExists(checkpoint);
    List<Event> log = sampleLog(120_000);
    List<Event> passed = new ArrayList<>();
    process(log.subList(0, log.size() / 2), checkpoint, passed::add);
    process(log, checkpoint, passed::add);
    System.out.printf(
        "Read %d events and passed on %d, with a checkpoint of %d bytes.%n",
        log.size(), passed.size(), Files.size(checkpoint));
  }
}
