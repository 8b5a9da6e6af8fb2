package io.bloomkit.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class DigestTest extends CommandTestBase {
  private static final String SHA1_OF_PASSWORD = "5BAA61E4C9B93F3F0682250B6CF8331B7EE68FD8";
  private static final String MD5_OF_PASSWORD = "5f4dcc3b5aa765d61d8327deb882cf99";

  @Test
  void query_looksUpTheDigestOfALineAsTypedAndDoesNotShowIt() {
    bloom(
            "build",
            "../../samples/breached-sha1.txt",
            "-o",
            filter,
            "--keys",
            "hex",
            "--fpp",
            "1e-9")
        .ok();
    String typed = "password\npassword \nPassword\ncontraseña\r\n";
    Object query = new Object[] {"query", filter, "--digest", "SHA-1"};
    assertEquals("maybe\nno\nno\nmaybe\n", pipe(typed, query).ok());
    assertEquals("password\ncontraseña\n", pipe(typed, query, "--present").ok());
    assertEquals(new Result(1, "no\n", ""), bloom(query, "correct horse"));
    bloom("query", filter, "password").refused("--digest");
    bloom("query", filter, "password", "--digest", "sha-0").refused("sha-256");
  }

  @Test
  void query_withADigest_needsAFilterOfDigests() {
    build(SHA1_OF_PASSWORD).ok();
    pipe("password", "query", filter, "--digest", "sha-1").refused("--keys hex");
  }

  @Test
  void listOfMixedLengths_isRefusedByLineOrSkipped() throws IOException {
    byte[] expected = filterOf(SHA1_OF_PASSWORD, "--keys", "hex");
    for (String other : List.of(MD5_OF_PASSWORD, " " + MD5_OF_PASSWORD + ":3", "5BAA61")) {
      String list = SHA1_OF_PASSWORD + ":9\n\n\u00a0" + SHA1_OF_PASSWORD + "\u00a0\n" + other;
      assertRefusedHarmlessly(() -> build(list, "--keys", "hex"), "Line 4", "has 40");
      build(list, "--keys", "hex", "--skip-invalid").noted(0, "1 invalid line ");
      assertArrayEquals(expected, Files.readAllBytes(filter));
    }
    Path sha1 = file("sha1.txt", SHA1_OF_PASSWORD);
    bloom("build", sha1, file("md5.txt", MD5_OF_PASSWORD), "-o", filter, "--keys", "hex")
        .refused("Line 1", "md5.txt");
  }

  @Test
  void digestsThatLackTheirPrefix_areRefusedWithTheRemedy() {
    for (String whole : List.of(SHA1_OF_PASSWORD, MD5_OF_PASSWORD)) {
      build(whole.substring(5) + ":12\r\n", "--keys", "hex", "--skip-invalid")
          .refused("is cut", "awk");
    }
    assertFalse(Files.exists(filter));
  }
}
