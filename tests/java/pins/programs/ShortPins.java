package programs;

import pinwatch.pinlib.PinLib;

/** Makes COUNT pins of KIND, each in a hold of its own, and prints how long they took in all. */
public final class ShortPins {
  private static long nanos;

  private ShortPins() {}

  public static void main(String[] arguments) throws InterruptedException {
    Runnable pin = switch (arguments[0]) {
      case "callback" -> ShortPins::inCallback;
      case "jni" -> ShortPins::inNative;
      case "monitor" -> ShortPins::inMonitor;
      case "empty" -> ShortPins::emptyCalls;
      default -> throw new IllegalArgumentException(arguments[0]);
    };
    PinLib.nothing();
    for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
      Thread
          .startVirtualThread(() -> {
            long start = System.nanoTime();
            pin.run();
            nanos += System.nanoTime() - start;
          })
          .join();
    }
    System.out.println(nanos);
  }

  private static void inCallback() {
    PinLib.callBack(ShortPins::sleep);
  }

  private static void inNative() {
    PinLib.block(2_000);
  }

  private static synchronized void inMonitor() {
    sleep();
  }

  private static void emptyCalls() {
    for (int i = 0; i < 1_000; i++) PinLib.nothing();
  }

  private static void sleep() {
    try {
      Thread.sleep(2);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
