package safepoints;

/** Causes safepoints of several kinds while other threads run, and prints in between. */
public final class Pauses {
  private static volatile Object sink;

  private Pauses() {}

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 2; i++) {
      Thread thread = new Thread(Pauses::allocate);
      thread.setDaemon(true);
      thread.start();
    }
    for (int round = 0; round < 5; round++) {
      Thread.sleep(5);
      System.gc();
      Thread.getAllStackTraces();
      System.out.println("[main] round " + round + " passed a Safepoint, Total: 1 ns");
    }
  }

  private static void allocate() {
    for (long i = 0;; i++) {
      if (i % 1024 == 0) {
        sink = new byte[1024];
      }
    }
  }
}
