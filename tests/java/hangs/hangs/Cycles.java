package hangs;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import tasks.Task;

/** The virtual threads "left" and "right" take two monitors, or two locks, in opposite order. */
final class Cycles {
  private static final AtomicInteger HOLDING = new AtomicInteger();

  private static final class Account {}

  private static final class Ledger {}

  private Cycles() {}

  static void ofMonitors() throws InterruptedException {
    Object account = new Account();
    Object ledger = new Ledger();
    cross(() -> enterBoth(account, ledger), () -> enterBoth(ledger, account));
  }

  static void ofLocks() throws InterruptedException {
    ReentrantLock a = new ReentrantLock();
    ReentrantLock b = new ReentrantLock();
    cross(() -> lockThen(a, b::lock), () -> lockThen(b, a::lock));
  }

  /** No deadlock: one of the two will give up. */
  static void ofTimedLocks() throws InterruptedException {
    ReentrantLock a = new ReentrantLock();
    ReentrantLock b = new ReentrantLock();
    Task timed = () -> a.tryLock(Threads.LONG.toSeconds(), TimeUnit.SECONDS);
    cross(() -> lockThen(a, b::lock), () -> lockThen(b, timed));
  }

  private static void cross(Task leftTask, Task rightTask) throws InterruptedException {
    Thread left = Threads.virtual("left", leftTask);
    Threads.stuck("right", rightTask);
    while (left.getState() == Thread.State.RUNNABLE) Thread.sleep(5);
  }

  private static void enterBoth(Object first, Object second) {
    synchronized (first) {
      meet();
      synchronized (second) {
        throw new AssertionError("the other thread holds it");
      }
    }
  }

  private static void lockThen(ReentrantLock first, Task second) throws Exception {
    first.lock();
    meet();
    second.run();
  }

  private static void meet() {
    HOLDING.incrementAndGet();
    while (HOLDING.get() < 2) Thread.onSpinWait();
  }
}
