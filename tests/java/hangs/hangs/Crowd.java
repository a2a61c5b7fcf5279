package hangs;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Crowd PLATFORM DEPTH VIRTUAL: parks that many threads, the platform ones deep in a recursion. */
public final class Crowd {
  private Crowd() {}

  public static void main(String[] arguments) throws InterruptedException {
    int platform = Integer.parseInt(arguments[0]);
    int depth = Integer.parseInt(arguments[1]);
    int virtual = Integer.parseInt(arguments[2]);
    CountDownLatch arrived = new CountDownLatch(platform + virtual);
    Thread[] threads = new Thread[platform + virtual];
    for (int i = 0; i < threads.length; i++) {
      threads[i] = i < platform
          ? Thread.ofPlatform().daemon().name("deep-" + i).start(() -> descend(depth, arrived))
          : Thread.ofVirtual().name("crowd-" + i).start(() -> descend(1, arrived));
    }
    arrived.await();
    for (Thread thread : threads) {
      while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
    }
    System.out.println("ready");
    Threads.sleepLong();
  }

  private static void descend(int depth, CountDownLatch arrived) {
    if (depth > 1) {
      descend(depth - 1, arrived);
    }
    arrived.countDown();
    while (true) LockSupport.park();
  }
}
