package programs;

import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import pinwatch.pinlib.PinLib;

/** 8,000 brief pins at two sites, three to one, and among them ten longer ones at a third. */
public final class Storm {
  private Storm() {}

  public static void main(String[] arguments) throws InterruptedException {
    PinLib.nothing();
    Random random = new Random(1);
    for (int i = 1; i <= 8_000; i++) {
      Thread.startVirtualThread(random.nextInt(4) == 0 ? Storm::seldom : Storm::often).join();
      if (i % 800 == 0)
        Thread.startVirtualThread(Storm::longer).join();
    }
  }

  private static void often() {
    PinLib.callBack(() -> LockSupport.parkNanos(100_000));
  }

  private static void seldom() {
    PinLib.callBack(() -> LockSupport.parkNanos(100_000));
  }

  private static void longer() {
    PinLib.callBack(() -> LockSupport.parkNanos(10_000_000));
  }
}
