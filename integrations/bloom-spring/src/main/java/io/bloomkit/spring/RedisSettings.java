package io.bloomkit.spring;

import io.bloomkit.redis.RedisFilters;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;

/** Reads Spring Boot's Redis properties by name, since their class differs between versions. */
record RedisSettings(Binder properties) {
  private static final String PREFIX = "spring.data.redis.";

  RedisFilters connect(ObjectProvider<SslBundles> bundles) {
    if (!get("sentinel.master", "").isEmpty()) {
      throw new IllegalStateException(
          "To share guards through Sentinel, declare a bean of RedisFilters.over(provider).");
    }
    String bundle = get("ssl.bundle", "");
    SSLContext tls =
        bundle.isEmpty() ? null : bundles.getObject().getBundle(bundle).createSslContext();
    Duration timeout =
        properties.bind(PREFIX + "timeout", Duration.class).orElse(Duration.ofSeconds(2));
    String url = get("url", "");
    boolean encrypted =
        url.startsWith("rediss:")
            || properties.bind(PREFIX + "ssl.enabled", Boolean.class).orElse(!bundle.isEmpty());
    String start = encrypted ? "rediss://" : "redis://";
    List<String> nodes =
        properties.bind(PREFIX + "cluster.nodes", Bindable.listOf(String.class)).orElse(List.of());
    if (!nodes.isEmpty()) {
      return RedisFilters.connectToCluster(
          nodes.stream().map(node -> URI.create(start + credentials() + node)).toList(),
          timeout,
          tls);
    }
    String host = get("host", "localhost");
    String server =
        url.isEmpty()
            ? "%s%s:%s/%s"
                .formatted(
                    credentials(),
                    host.contains(":") ? "[" + host + "]" : host,
                    get("port", "6379"),
                    get("database", "0"))
            // Spring Boot takes a lone word before the @ for the password.
            : url.replaceFirst("^rediss?://", "").replaceFirst("^[^:@/]*@", ":$0");
    return RedisFilters.connect(URI.create(start + server), timeout, tls);
  }

  private String credentials() {
    String password = get("password", "");
    return password.isEmpty() ? "" : escape(get("username", "")) + ":" + escape(password) + "@";
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  private String get(String name, String otherwise) {
    return properties.bind(PREFIX + name, String.class).orElse(otherwise);
  }
}
