package hangs;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import pinwatch.pinlib.PinLib;

/**
 * One virtual thread in each state that a dump tells apart, named for it. Needs enough carriers.
 */
public final class States {
  private static final ReentrantLock LOCK = new ReentrantLock();

  private States() {}

  public static synchronized void main(String[] arguments) throws InterruptedException {
    PinLib.nothing();
    LOCK.lock();
    Threads.stuck("blocked", States::enter);
    Threads.stuck("waiting", () -> new States().await(0));
    Threads.stuck("timed-waiting", () -> new States().await(Threads.LONG.toMillis()));
    Threads.stuck("parked", LOCK::lock);
    Threads.stuck("timed-parked", () -> LockSupport.parkNanos(Threads.LONG.toNanos()));
    Threads.stuck("sleeping", Threads::sleepLong);
    Threads.stuck("odd \"name\"\n\u001b[2J \u00e9\ud83d\ude00", Threads::sleepLong);
    Threads.running("in-native", () -> PinLib.block(Threads.LONG.toMillis() * 1_000));
    System.out.println("ready");
    Threads.sleepLong();
  }

  private static synchronized void enter() {}

  private synchronized void await(long millis) throws InterruptedException {
    wait(millis);
  }
}
