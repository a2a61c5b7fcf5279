package bench;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import pinwatch.pinlib.PinLib;

/** Loads that could fill an agent's tables. Each returns its size. */
final class Crowds {
  private Crowds() {}

  /** Leaves that many virtual threads parked. */
  static double park(int count) throws InterruptedException {
    CountDownLatch running = new CountDownLatch(count);
    for (int i = 0; i < count; i++) {
      Thread.startVirtualThread(() -> {
        running.countDown();
        LockSupport.park();
      });
    }
    running.await();
    return count;
  }

  /** The pins are long enough for the agent to read every stack, and so need many carriers. */
  static double pinInDistinctStacks(int count) {
    System.setProperty("jdk.virtualThreadScheduler.parallelism", "16");
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < count; i++) {
        int path = count + i;
        threads.execute(() -> descend(path));
      }
    }
    return count;
  }

  /** Each bit of the path picks the line that makes the next call. */
  private static void descend(int path) {
    if (path == 0) {
      PinLib.callBack(() -> LockSupport.parkNanos(600_000));
    } else if (path % 2 == 0) {
      descend(path / 2);
    } else {
      descend(path / 2);
    }
  }
}
