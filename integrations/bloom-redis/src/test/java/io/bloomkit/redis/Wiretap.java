package io.bloomkit.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bloomkit.redis.internal.wire.Timing;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import redis.clients.jedis.ConnectionFactory;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.providers.PooledConnectionProvider;

/** A client whose sockets count what a thread waits for, so that no test needs to time it. */
final class Wiretap implements AutoCloseable {
  final RedisFilters client;

  private final ThreadLocal<int[]> timeouts = ThreadLocal.withInitial(() -> new int[1]);
  private final ThreadLocal<int[]> scriptTrips = ThreadLocal.withInitial(() -> new int[1]);
  private final AtomicInteger roundTrips = new AtomicInteger();
  private final AtomicBoolean loseReply = new AtomicBoolean();
  private volatile boolean cutOff;

  Wiretap(Server server, Duration timeout) {
    var config = DefaultJedisClientConfig.builder().timeoutMillis((int) timeout.toMillis()).build();
    client =
        new RedisFilters(
            () ->
                new PooledConnectionProvider(
                    new ConnectionFactory(() -> connect(server, timeout), config)),
            Timing.withTimeout(timeout));
  }

  /** How often the calling thread has waited for the whole timeout. */
  int timeoutsOfThisThread() {
    return timeouts.get()[0];
  }

  /** How often the calling thread has sent scripts, and then waited for their replies. */
  int scriptTripsOfThisThread() {
    return scriptTrips.get()[0];
  }

  int roundTrips() {
    return roundTrips.get();
  }

  /** While it is cut off, nothing that this client sends arrives. */
  void setCutOff(boolean cutOff) {
    this.cutOff = cutOff;
  }

  /** Lets the server run the next script, and then breaks the connection in place of the reply. */
  void loseNextScriptsReply() {
    loseReply.set(true);
  }

  private Socket connect(Server server, Duration timeout) {
    try {
      Socket socket = new TappedSocket();
      socket.setTcpNoDelay(true);
      socket.setSoTimeout((int) timeout.toMillis());
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port));
      return socket;
    } catch (IOException e) {
      throw new JedisConnectionException(e);
    }
  }

  private final class TappedSocket extends Socket {
    private boolean broken;
    private boolean sent;
    private boolean sentScript;

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new FilterOutputStream(super.getOutputStream()) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          if (cutOff) {
            throw new SocketException("Network is unreachable");
          }
          boolean isScript = new String(bytes, offset, length, ISO_8859_1).contains("EVALSHA");
          broken |= isScript && loseReply.getAndSet(false);
          sent = true;
          sentScript |= isScript;
          out.write(bytes, offset, length);
        }
      };
    }

    @Override
    public InputStream getInputStream() throws IOException {
      return new FilterInputStream(super.getInputStream()) {
        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          roundTrips.addAndGet(sent ? 1 : 0);
          scriptTrips.get()[0] += sentScript ? 1 : 0;
          sent = false;
          sentScript = false;
          try {
            int count = in.read(bytes, offset, length);
            if (broken || cutOff) {
              throw new SocketException("Connection reset");
            }
            return count;
          } catch (SocketTimeoutException e) {
            timeouts.get()[0]++;
            throw e;
          }
        }
      };
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
