package io.bloomkit.redis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;

/** Self-signed certificates for a test's own server. */
public final class Certificates {
  private static final String PASSWORD = "unused";

  private Certificates() {}

  /** Writes a key and its certificate to one PEM file, and trusts the certificate. */
  public static void certify(Path folder, String name, String host, KeyStore trusted)
      throws Exception {
    Path store = folder.resolve(name + ".p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                name,
                "-dname",
                "CN=" + name,
                "-ext",
                "san=" + host,
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertEquals(0, process.waitFor());
    KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    trusted.setCertificateEntry(name, keys.getCertificate(name));
    Files.writeString(
        folder.resolve(name),
        pem("CERTIFICATE", keys.getCertificate(name).getEncoded())
            + pem("PRIVATE KEY", keys.getKey(name, PASSWORD.toCharArray()).getEncoded()));
  }

  private static String pem(String label, byte[] bytes) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label);
  }
}
