package pinwatch.demo;

import pinwatch.pinlib.PinLib;

/**
 * Sleeps in Java code that a JNI method called. The JVM cannot move a native frame off the
 * carrier's stack, so this pins on every JDK.
 */
public final class NativePinningDemo {
  private NativePinningDemo() {}

  public static void main(String[] arguments) throws InterruptedException {
    PinLib.nothing(); // Loads the library here, and not on the virtual thread.
    Thread.ofVirtual().name("worker").start(NativePinningDemo::work).join();
    System.out.println("Slept under a native frame on JDK " + Runtime.version().feature());
  }

  private static void work() {
    PinLib.callBack(() -> Pause.millis(300));
  }
}
