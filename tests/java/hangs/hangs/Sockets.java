package hangs;

import static tasks.Task.unchecked;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import pinwatch.pinlib.PinLib;

/**
 * Pinned threads read sockets on every carrier. From JDK 24 on, the poller that would wake them is
 * a virtual thread, so they sleep on although their data has come.
 */
final class Sockets {
  private static final List<Socket> PEERS = new ArrayList<>();

  private Sockets() {}

  static void readPinned() throws Exception {
    // Starts the pollers while they can still run.
    Threads.stuck("unmounted", connect().getInputStream()::read);
    Thread.sleep(100);
    for (String name : List.of("pinned-1", "pinned-2")) {
      Runnable read = unchecked(connect().getInputStream()::read);
      Threads.stuck(name, () -> PinLib.callBack(read));
    }
    for (Socket peer : PEERS) peer.getOutputStream().write(1);
  }

  private static Socket connect() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(0, 1, loopback)) {
      Socket client = new Socket(loopback, server.getLocalPort());
      PEERS.add(server.accept());
      return client;
    }
  }
}
