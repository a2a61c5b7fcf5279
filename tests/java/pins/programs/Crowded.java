package programs;

import java.util.concurrent.locks.LockSupport;
import pinwatch.pinlib.PinLib;

/** Short native calls on one core shared with spinners. Prints the longest call, in nanoseconds. */
public final class Crowded {
  private static long longest;

  private Crowded() {}

  public static void main(String[] arguments) throws InterruptedException {
    PinLib.nothing();
    Thread.startVirtualThread(() -> LockSupport.parkNanos(1)).join();
    for (int i = 0; i < 12; i++) {
      Thread.ofPlatform().daemon().start(() -> {
        while (true) Thread.onSpinWait();
      });
    }
    for (int i = 0; i < 10; i++) {
      Thread
          .startVirtualThread(() -> {
            long start = System.nanoTime();
            PinLib.compute(8_000);
            longest = Math.max(longest, System.nanoTime() - start);
          })
          .join();
    }
    System.out.println(longest);
  }
}
