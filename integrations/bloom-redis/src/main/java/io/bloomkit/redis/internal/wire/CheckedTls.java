package io.bloomkit.redis.internal.wire;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * The JVM's default TLS, with two changes. It checks that the certificate is for the right host,
 * which Jedis does only from 7.5 on. And it shakes hands at once: Jedis leaves that to the first
 * write, which it tries twice, so a silent server would cost two timeouts.
 */
final class CheckedTls extends SSLSocketFactory {
  private static SSLSocketFactory standard() {
    return (SSLSocketFactory) SSLSocketFactory.getDefault();
  }

  private static Socket checked(Socket opened) throws IOException {
    SSLSocket socket = (SSLSocket) opened;
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    return checked(standard().createSocket(plain, host, port, autoClose));
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return checked(standard().createSocket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return checked(standard().createSocket(host, port, local, localPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return checked(standard().createSocket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return checked(standard().createSocket(host, port, local, localPort));
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return standard().getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return standard().getSupportedCipherSuites();
  }
}
