package hangs;

import java.io.RandomAccessFile;

/** Shapes in which nothing starves. */
final class Healthy {
  private Healthy() {}

  /** The scheduler adds a spare carrier for each synchronous write, so other threads still run. */
  static void compensatedWrites() throws Exception {
    RandomAccessFile file = new RandomAccessFile(Threads.slowFile(), "rws");
    for (int i = 1; i <= 4; i++) {
      Threads.running("writer-" + i, () -> file.write(new byte[1 << 21]));
    }
    Threads.virtual("ticker", () -> {
      while (true) Thread.sleep(5);
    });
  }

  /** Far more work than carriers, but the threads take turns. */
  static void loadedService() {
    for (int i = 1; i <= 200; i++) {
      Threads.virtual("request-" + i, () -> {
        while (true) {
          long end = System.nanoTime() + 100_000;
          while (System.nanoTime() < end) Thread.onSpinWait();
          Thread.sleep(1);
        }
      });
    }
  }
}
