package faults;

import static tasks.Task.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import pinwatch.pinlib.PinLib;
import tasks.Task;

/**
 * The load of scripts/soak.sh, which steers it with files in the working folder. While "pause" is
 * there it makes no counted pins and says so with "paused"; all other churn goes on. At "stop" it
 * prints how many counted pins it made.
 */
public final class Soak {
  private static final AtomicLong MADE = new AtomicLong();

  private Soak() {}

  public static void main(String[] arguments) throws Exception {
    PinLib.nothing();
    Thread.ofPlatform().daemon().start(unchecked(Soak::churnThreads));
    Thread.ofPlatform().daemon().start(unchecked(Soak::churnClasses));
    while (!Files.exists(Path.of("stop"))) {
      if (Files.exists(Path.of("pause"))) {
        Files.createFile(Path.of("paused"));
        while (Files.exists(Path.of("pause"))) Thread.sleep(5);
        Files.delete(Path.of("paused"));
      }
      inParallel(20, Soak::countedPin);
    }
    System.out.println(MADE.get());
  }

  /** One in a hundred is long enough for a record. */
  private static void countedPin() {
    long millis = MADE.incrementAndGet() % 100 == 0 ? 32 : 4;
    PinLib.callBack(() -> Faults.surelyPark(millis));
  }

  private static void churnThreads() throws InterruptedException {
    while (true) {
      inParallel(500, () -> {
        Thread.yield();
        PinLib.nothing();
        Thread.sleep(5);
      });
      Thread.ofPlatform().start(PinLib::nothing).join();
    }
  }

  private static void churnClasses() throws Exception {
    for (long i = 0;; i++) {
      Path library = Natives.copyLibrary(i);
      Natives.pinInPlugin(library, i % 10 == 0 ? 30_000 : 500);
      Files.delete(library);
      if (i % 20 == 0) {
        System.gc();
      }
      Thread.sleep(20);
    }
  }

  private static void inParallel(int threads, Task task) {
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < threads; i++) executor.execute(unchecked(task));
    }
  }
}
