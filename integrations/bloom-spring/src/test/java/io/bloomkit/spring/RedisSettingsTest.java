package io.bloomkit.spring;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.Funnels;
import io.bloomkit.redis.Certificates;
import io.bloomkit.redis.RedisFilters;
import io.bloomkit.redis.Server;
import io.bloomkit.redis.SharedFilterException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

@Tag("integration")
class RedisSettingsTest {
  @ImportAutoConfiguration({GuardAutoConfiguration.class, SslAutoConfiguration.class})
  static class Application {}

  /** Settings are those under spring.data.redis, unless they start with dashes. */
  private static void createFilter(String... settings) {
    String[] arguments =
        Arrays.stream(settings)
            .map(setting -> setting.startsWith("--") ? setting : "--spring.data.redis." + setting)
            .toArray(String[]::new);
    try (ConfigurableApplicationContext context =
        new SpringApplicationBuilder(Application.class)
            .properties("spring.main.banner-mode=off", "logging.level.root=error")
            .run(arguments)) {
      context.getBean(RedisFilters.class).create("f", Funnels.longFunnel(), 10, 0.01);
    }
  }

  @Test
  void addressCredentialsAndDatabaseComeFromPropertiesOrTheUrl() throws Exception {
    try (Server server = new Server()) {
      server.admin(jedis -> jedis.aclSetUser("app", "on", ">p@ss:/ +word", "~*", "+@all"));
      String port = "port=" + server.port;
      createFilter(port, "username=app", "password=p@ss:/ +word", "database=3", "timeout=30s");
      assertThrows(
          SharedFilterException.class, () -> createFilter(port, "username=app", "password=wrong"));
      String keyspace = server.admin(jedis -> jedis.info("keyspace"));
      assertTrue(keyspace.contains("db3:") && !keyspace.contains("db0:"), keyspace);

      server.admin(jedis -> jedis.configSet("requirepass", "secret"));
      createFilter("url=redis://secret@" + Server.HOST + ":" + server.port);
    }
  }

  @Test
  void tlsTrustsTheBundle(@TempDir Path folder) throws Exception {
    KeyStore unused = KeyStore.getInstance("PKCS12");
    unused.load(null, null);
    Certificates.certify(folder, "server", "ip:" + Server.HOST, unused);
    String pem = folder.resolve("server").toString();
    String port = "" + Server.freePort();
    try (Server server =
        new Server(
            "--tls-port",
            port,
            "--tls-auth-clients",
            "no",
            "--tls-cert-file",
            pem,
            "--tls-key-file",
            pem)) {
      String host = "host=" + Server.HOST;
      assertThrows(
          SharedFilterException.class,
          () -> createFilter(host, "port=" + port, "ssl.enabled=true"));
      createFilter(
          host,
          "port=" + port,
          "timeout=30s",
          "ssl.bundle=own",
          "--spring.ssl.bundle.pem.own.truststore.certificate=file:" + pem);
      assertTrue(server.admin(jedis -> jedis.dbSize()) > 0);
    }
  }

  @Test
  void sentinelIsRefusedWithTheWayOut() {
    RuntimeException refusal =
        assertThrows(RuntimeException.class, () -> createFilter("sentinel.master=main"));
    assertTrue(refusal.getMessage().contains("RedisFilters.over"));
  }
}
