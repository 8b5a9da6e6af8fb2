package io.bloomkit.cli;

import io.bloomkit.HashedFilter;
import io.bloomkit.cli.keys.KeyBatch;
import io.bloomkit.cli.keys.KeyFiles;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.keys.LineHasher;
import io.bloomkit.cli.keys.LongSet;
import io.bloomkit.cli.terminal.Output;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dedupe",
    description = {
      "Prints each line only the first time that its key appears.",
      "A repeat never passes. A new line is wrongly dropped at the false-positive rate."
    },
    footer = {
      "  bloom dedupe urls.txt > unique.txt",
      "  tail -f app.log | bloom dedupe --keys exact"
    })
final class DedupeCommand implements Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "KEYS",
      description = "A file with one key on each line. Default: standard input.")
  private String source = KeyFiles.STANDARD_INPUT;

  @Option(
      names = "--fpp",
      paramLabel = "P",
      converter = Quantities.Rate.class,
      description = "The share of new lines that may be dropped. Default: 1e-9.")
  private double fpp = 1e-9;

  @Option(
      names = "--expected",
      paramLabel = "N",
      converter = Quantities.Count.class,
      description = "A guess at the distinct lines, which saves time and memory. Default: 1M.")
  private long expected = 1_000_000;

  @Option(names = "--keys", paramLabel = "TYPE", description = KeyType.HELP)
  private KeyType<?> keyType = KeyType.TEXT;

  @Mixin private KeyFiles keyFiles = new KeyFiles();

  private final boolean[] present = new boolean[KeyBatch.CAPACITY];
  private final LongSet inBatch = new LongSet();

  @Override
  public int run(Streams streams) throws IOException {
    HashedFilter<?> seen = Variant.SCALABLE.create(keyType.funnel(), expected, fpp);
    keyFiles.read(
        source,
        new LineHasher(keyType),
        streams.printingLines(),
        batch -> printNew(batch, seen, streams.out()));
    return 0;
  }

  /** Two batch calls beat single puts, but cannot see a repeat within the batch. */
  private void printNew(KeyBatch batch, HashedFilter<?> seen, Output out) throws IOException {
    long[] hashes = batch.codes();
    seen.mightContainHashes(hashes, 0, batch.size(), present);
    inBatch.clear();
    int fresh = 0;
    for (int i = 0; i < batch.size(); i++) {
      if (!present[i] && inBatch.add(hashes[i])) {
        hashes[fresh++] = hashes[i];
        out.printLine(Output.NO_LABEL, batch.bytes(), batch.start(i), batch.end(i));
      }
    }
    out.flush();
    seen.putHashes(hashes, 0, fresh);
  }
}
