package stuck;

import java.util.concurrent.Semaphore;

/** Pins both of two carriers for good, with nothing but java.base. */
public final class Stuck {
  private Stuck() {}

  public static void main(String[] args) throws InterruptedException {
    Semaphore neverReleased = new Semaphore(0);
    for (int i = 0; i < 2; i++) {
      // The JDK calls a stack walk's function from native code.
      Thread.startVirtualThread(() -> StackWalker.getInstance().walk(frames -> {
        neverReleased.acquireUninterruptibly();
        return null;
      }));
    }
    while (neverReleased.getQueueLength() < 2) {
      Thread.sleep(10);
    }
    Thread.startVirtualThread(neverReleased::release).join();
  }
}
