package hangs;

import static tasks.Task.unchecked;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import pinwatch.pinlib.PinLib;
import tasks.Task;

/**
 * Pinned threads fill the carriers and queue for a lock, behind a thread that is unmounted. When
 * the lock comes free it is that thread's turn, and it can get no carrier.
 */
final class FreeLock {
  private static final ReentrantLock LOCK = new ReentrantLock();

  private FreeLock() {}

  static void pinnedBySynchronized() throws Exception {
    queue(FreeLock::logInMonitor, FreeLock::logInMonitor);
    LOCK.unlock();
  }

  static void pinnedByInitialisers() throws Exception {
    queue(Prices::load, Taxes::load);
    LOCK.unlock();
  }

  /** No deadlock: the pinned threads will give up. */
  static void waitingWithTimeouts() throws Exception {
    Task timed = inCallback(() -> LOCK.tryLock(Threads.LONG.toSeconds(), TimeUnit.SECONDS));
    queue(timed, timed);
    LOCK.unlock();
  }

  /** No deadlock: the owner is the main thread, which needs no carrier. */
  static void neverReleased() throws InterruptedException {
    LOCK.lock();
    Threads.stuck("pinned-1", inCallback(FreeLock::log));
    Threads.stuck("pinned-2", inCallback(FreeLock::log));
  }

  private static void queue(Task first, Task second) throws InterruptedException {
    LOCK.lock();
    Threads.stuck("head", FreeLock::log);
    Threads.stuck("pinned-1", first);
    Threads.stuck("pinned-2", second);
  }

  private static void log() {
    LOCK.lock();
    LOCK.unlock();
  }

  private static void logInMonitor() {
    synchronized (Thread.currentThread().getName()) {
      log();
    }
  }

  private static Task inCallback(Task task) {
    return () -> PinLib.callBack(unchecked(task));
  }

  private static final class Prices {
    static {
      log();
    }

    static void load() {}
  }

  private static final class Taxes {
    static {
      log();
    }

    static void load() {}
  }
}
