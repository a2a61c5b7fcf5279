package cases;

import static cases.Cases.add;
import static cases.Cases.offloaded;
import static tasks.Task.unchecked;

import java.io.FileInputStream;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;

/** Pins that need nothing but the JDK. Those by monitors end with JDK 24. */
final class JdkCases {
  private JdkCases() {}

  static void addAll() {
    add("monitor-sleep", JdkCases::sleepInBlock, JdkCases::sleepUnderLock);
    add("monitor-method", JdkCases::sleepInMethod, JdkCases::sleepAfterBlock);
    add("monitor-enter", Blocking::enterMonitor, Blocking::lock);
    add("monitor-wait", Blocking::waitOnMonitor, Blocking::sleep);
    add("file-read", JdkCases::readPipe, offloaded(JdkCases::readPipe));
    add("jdk-callback",
        () -> StackWalker.getInstance().forEach(new SleepsOnce()::visit), Blocking::sleep);
    add("critical-section", JdkCases::sleepInCriticalSection, Blocking::sleep);
  }

  private static void sleepInBlock() throws InterruptedException {
    synchronized (JdkCases.class) {
      Blocking.sleep();
    }
  }

  private static synchronized void sleepInMethod() throws InterruptedException {
    Blocking.sleep();
  }

  private static void sleepAfterBlock() throws InterruptedException {
    synchronized (JdkCases.class) {
      Blocking.compute(1);
    }
    Blocking.sleep();
  }

  private static void sleepUnderLock() throws InterruptedException {
    new ReentrantLock().lock();
    Blocking.sleep();
  }

  /** A named pipe stands in for a slow disk. */
  private static void readPipe() throws Exception {
    Path[] pipe = new Path[1];
    offloaded(() -> {
      pipe[0] = Files.createTempDirectory("cases").resolve("slow-file");
      new ProcessBuilder("mkfifo", pipe[0].toString()).start().waitFor();
    }).run();
    try (RandomAccessFile writer = new RandomAccessFile(pipe[0].toFile(), "rw");
        InputStream reader = new FileInputStream(pipe[0].toFile())) {
      Cases.startPlatform("writer", () -> {
        Blocking.sleep();
        writer.write(1);
      });
      reader.read();
    }
    Files.delete(pipe[0]);
    Files.delete(pipe[0].getParent());
  }

  private static final class SleepsOnce {
    private boolean slept;

    void visit(StackWalker.StackFrame frame) {
      if (!slept)
        unchecked(Blocking::sleep).run();
      slept = true;
    }
  }

  /** Needs --add-exports java.base/jdk.internal.vm=ALL-UNNAMED. */
  private static void sleepInCriticalSection() throws Exception {
    Class<?> continuation = Class.forName("jdk.internal.vm.Continuation");
    continuation.getMethod("pin").invoke(null);
    Blocking.sleep();
    continuation.getMethod("unpin").invoke(null);
  }
}
