package hangs;

import java.io.FileInputStream;
import java.io.RandomAccessFile;
import pinwatch.pinlib.PinLib;
import tasks.Task;

/** Both carriers are held for a long time, by threads that wait for no other virtual thread. */
final class Held {
  private static volatile boolean finished;
  private static RandomAccessFile writer;

  private Held() {}

  static void byFileReads() throws Exception {
    String file = Threads.slowFile();
    writer = new RandomAccessFile(file, "rw");
    FileInputStream in = new FileInputStream(file);
    onBothCarriers(() -> in.read());
  }

  static void byNativeCalls() throws InterruptedException {
    onBothCarriers(() -> PinLib.block(Threads.LONG.toMillis() * 1_000));
  }

  static void bySlowInitialiser() throws InterruptedException {
    Threads.stuck("initialiser", Held::useCatalogue);
    Threads.running("waiter", Held::useCatalogue);
  }

  static void byComputing() throws InterruptedException {
    onBothCarriers(() -> {
      while (!finished) Thread.onSpinWait();
    });
  }

  static void byYielding() {
    for (int i = 1; i <= 6; i++) {
      Threads.virtual("spinner-" + i, () -> {
        while (!finished) Thread.yield();
      });
    }
  }

  private static void onBothCarriers(Task task) throws InterruptedException {
    Threads.running("holder-1", task);
    Threads.running("holder-2", task);
  }

  private static void useCatalogue() {
    Catalogue.use();
  }

  private static final class Catalogue {
    static {
      Threads.sleepLong();
    }

    static void use() {}
  }
}
