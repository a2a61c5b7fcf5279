package cases;

import static cases.Cases.MILLIS;
import static tasks.Task.unchecked;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Ways to spend MILLIS that, on their own, pin nothing on JDK 24 and later. */
final class Blocking {
  private Blocking() {}

  static void sleep() throws InterruptedException {
    Thread.sleep(MILLIS);
  }

  static void lock() {
    ReentrantLock lock = new ReentrantLock();
    startOwner(held -> {
      lock.lock();
      held.run();
      lock.unlock();
    });
    lock.lock();
  }

  static void enterMonitor() {
    Object monitor = new StringBuilder();
    startOwner(held -> {
      synchronized (monitor) {
        held.run();
  }
});
synchronized (monitor) {
  monitor.notify();
}
}

static void waitOnMonitor() throws InterruptedException {
  Object monitor = new StringBuilder();
  synchronized (monitor) {
    monitor.wait(MILLIS);
  }
}

static void readSocket() throws Exception {
  InetAddress loopback = InetAddress.getLoopbackAddress();
  try (ServerSocket server = new ServerSocket(0, 1, loopback);
      Socket client = new Socket(loopback, server.getLocalPort()); Socket peer = server.accept()) {
    Cases.startPlatform("peer", () -> {
      sleep();
      peer.getOutputStream().write(1);
    });
    client.getInputStream().read();
  }
}

static void yieldLoop() {
  long end = System.nanoTime() + MILLIS * 1_000_000L;
  while (System.nanoTime() < end) Thread.yield();
}

static void compute(long micros) {
  long end = System.nanoTime() + micros * 1_000;
  while (System.nanoTime() < end) Thread.onSpinWait();
}

interface Owner {
  /** Takes something, runs {@code held}, and gives it back. */
  void own(Runnable held) throws Exception;
}

/** Returns once a platform thread named "owner" has taken what it will keep for MILLIS. */
static void startOwner(Owner owner) {
  CountDownLatch taken = new CountDownLatch(1);
  Cases.startPlatform("owner", () -> owner.own(unchecked(() -> {
    taken.countDown();
    sleep();
  })));
  // Waiting on the latch could itself be a pin.
  while (taken.getCount() > 0) Thread.onSpinWait();
}
}
