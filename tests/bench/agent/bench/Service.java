package bench;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import pinwatch.pinlib.PinLib;

/** Thousands of virtual threads that compute, call JNI and park. */
final class Service {
  static final int STEPS = 20_000; // Some tens of microseconds.
  static final LongAdder PINS = new LongAdder();

  private static final int THREADS = 2_000;
  private static volatile long sink = 1;

  private record Turn(long start, int steps, AtomicLong pins) {}

  private final int pinsPerSecond;
  private final LongAdder requests = new LongAdder();
  private final List<Thread> threads;
  private volatile Turn turn;

  Service(int pinsPerSecond) throws InterruptedException {
    this.pinsPerSecond = pinsPerSecond;
    threads = Stream.generate(() -> Thread.startVirtualThread(this::serve)).limit(THREADS).toList();
    // With little work to do, the scheduler's code is soon hot enough to be compiled.
    for (int i = 0; i < 20; i++) run(STEPS / 100);
  }

  /** Returns requests a second. */
  double turn() throws InterruptedException {
    return run(STEPS);
  }

  private double run(int steps) throws InterruptedException {
    turn = new Turn(System.nanoTime(), steps, new AtomicLong());
    threads.forEach(LockSupport::unpark);
    Thread.sleep(10);
    long start = System.nanoTime();
    long before = requests.sum();
    Thread.sleep(120);
    double rate = (requests.sum() - before) * 1e9 / (System.nanoTime() - start);
    turn = null;
    Thread.sleep(15);
    return rate;
  }

  private void serve() {
    while (true) {
      Turn now = turn;
      if (now == null) {
        LockSupport.park();
      } else {
        request(now);
      }
    }
  }

  private void request(Turn now) {
    work(now.steps());
    if (now.pins().get() < (System.nanoTime() - now.start()) * pinsPerSecond / 1_000_000_000) {
      now.pins().incrementAndGet();
      PinLib.callBack(Service::pin);
    }
    requests.increment();
    LockSupport.parkNanos(5_000_000);
  }

  static void work(int steps) {
    long x = sink;
    for (int i = 0; i < steps; i++) x = (x ^ x >>> 7) * 0x9E3779B97F4A7C15L;
    if (x == 0)
      sink = 2;
    PinLib.nothing();
  }

  /** A park that ends early found a permit, and did not pin. */
  private static void pin() {
    long start = System.nanoTime();
    LockSupport.parkNanos(20_000);
    if (System.nanoTime() - start >= 20_000)
      PINS.increment();
  }
}
