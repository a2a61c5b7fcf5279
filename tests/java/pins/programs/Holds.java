package programs;

import java.util.concurrent.locks.LockSupport;
import pinwatch.pinlib.PinLib;

/** Holds of particular shapes, on a virtual thread whose name needs escaping. */
public final class Holds {
  private Holds() {}

  public static void main(String[] arguments) throws InterruptedException {
    Runnable hold = switch (arguments[0]) {
      case "forever" -> Holds::forever;
      case "two-sites" -> Holds::twoSites;
      case "with-breaks" -> Holds::withBreaks;
      default -> throw new IllegalArgumentException(arguments[0]);
    };
    PinLib.nothing();
    // Class loading is logged with the JVM's uptime, which the pin's start can be held against.
    Thread thread = Thread.ofVirtual().name("</b>\"x\"\n\u001b[2J\ud83d\ude00").unstarted(hold);
    new Before();
    thread.start();
    thread.join();
    new After();
  }

  private static final class Before {}

  private static final class After {}

  private static void forever() {
    PinLib.callBack(() -> {
      while (true) LockSupport.park();
    });
  }

  /** Stretches of 15 ms, ten at one site and twenty at another, in turns. */
  private static void twoSites() {
    for (int i = 0; i < 10; i++) {
      PinLib.callBack(() -> LockSupport.parkNanos(15_000_000));
      for (int j = 0; j < 2; j++) PinLib.block(15_000);
    }
  }

  private static void withBreaks() {
    for (int i = 0; i < 20; i++) {
      PinLib.block(15_000);
      LockSupport.parkNanos(1_000_000);
    }
  }
}
