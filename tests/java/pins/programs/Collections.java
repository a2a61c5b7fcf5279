package programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import pinwatch.pinlib.PinLib;

/** Long collections of a large heap, beside virtual threads. */
public final class Collections {
  private static volatile boolean begun;
  private static volatile boolean done;
  private static Object live;

  private Collections() {}

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < 4_000_000; i++) live = new Object[] {live};
    PinLib.nothing();
    switch (arguments[0]) {
      case "no-pins" -> beside(Collections::work);
      case "one-pin" -> beside(() -> PinLib.callBack(Collections::await));
      case "cpu" -> {
        beside(Collections::work);
        printThreadCpu();
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void beside(Runnable task) throws InterruptedException {
    Thread thread = Thread.ofVirtual().name("beside").start(task);
    while (!begun) Thread.sleep(10);
    Thread.sleep(100);
    for (int i = 0; i < 4; i++) {
      System.gc();
      Thread.sleep(30);
    }
    done = true;
    LockSupport.unpark(thread);
    thread.join();
  }

  private static void await() {
    LockSupport.parkNanos(1_000);
    begun = true;
    while (!done) LockSupport.park();
  }

  /** Every hold is short, and nearly all of it is in a call that a collection will stop. */
  private static void work() {
    begun = true;
    while (!done) {
      PinLib.callBack(() -> LockSupport.parkNanos(1_000_000));
      LockSupport.parkNanos(1_000);
    }
  }

  /** The kernel's own account: nanoseconds and name, for each thread. */
  private static void printThreadCpu() throws IOException {
    try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
      for (Path task : tasks.toList()) {
        String nanos = Files.readString(task.resolve("schedstat")).split(" ")[0];
        System.out.print(nanos + " " + Files.readString(task.resolve("comm")));
      }
    }
  }
}
