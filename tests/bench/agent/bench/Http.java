package bench;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;

/** The JDK's HTTP server with a virtual thread for each request, under wrk on loopback. */
final class Http {
  private static final byte[] BODY = new byte[200];

  private final HttpServer server;

  Http() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 256);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", exchange -> {
      try (exchange) {
        Service.work(Service.STEPS);
        exchange.sendResponseHeaders(200, BODY.length);
        exchange.getResponseBody().write(BODY);
      }
    });
    server.start();
  }

  /** Returns requests a second. */
  double turn() throws IOException {
    String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    Process wrk = new ProcessBuilder("wrk", "-t1", "-c64", "-d1s", url).start();
    String report = new String(wrk.getInputStream().readAllBytes());
    return Double.parseDouble(report.replaceAll("(?s).*Requests/sec:\\s*([0-9.]+).*", "$1"));
  }
}
