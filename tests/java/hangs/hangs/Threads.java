package hangs;

import static tasks.Task.unchecked;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import tasks.Task;

/** Starts threads, and waits until they stand where a shape needs them. */
final class Threads {
  static final Duration LONG = Duration.ofMinutes(10);

  private Threads() {}

  static Thread virtual(String name, Task task) {
    return Thread.ofVirtual().name(name).start(unchecked(task));
  }

  /** Returns once the new virtual thread has a carrier. */
  static void running(String name, Task task) throws InterruptedException {
    CountDownLatch mounted = new CountDownLatch(1);
    virtual(name, () -> {
      mounted.countDown();
      task.run();
    });
    mounted.await();
  }

  /** Returns once the new virtual thread blocks, waits or sleeps. */
  static Thread stuck(String name, Task task) throws InterruptedException {
    Thread thread = virtual(name, task);
    while (thread.getState() == Thread.State.RUNNABLE) Thread.sleep(5);
    return thread;
  }

  static void sleepLong() {
    unchecked(() -> Thread.sleep(LONG)).run();
  }

  /** A named pipe in the working folder, which stands in for a disk that does not answer. */
  static String slowFile() throws Exception {
    String path = Path.of("slow-file").toAbsolutePath().toString();
    new ProcessBuilder("mkfifo", path).start().waitFor();
    return path;
  }
}
