package bench;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import pinwatch.pinlib.PinLib;

/** Thousands of virtual threads that compute, call JNI and park. */
final class Service {
  static final LongAdder PINS = new LongAdder();

  private static final int THREADS = 2_000;
  private static final long TURN_NANOS = 500_000_000;
  private static final int STEPS = 20_000; // Some tens of microseconds.

  private static volatile long sink = 1;

  private Service() {}

  /** Returns requests a second. */
  static double turn(int pinsPerSecond) {
    LongAdder requests = new LongAdder();
    AtomicLong pins = new AtomicLong();
    long start = System.nanoTime();
    Runnable serve = () -> {
      for (long age; (age = System.nanoTime() - start) < TURN_NANOS; requests.increment()) {
        work();
        if (pins.get() < age * pinsPerSecond / 1_000_000_000) {
          pins.incrementAndGet();
          PinLib.callBack(Service::pin);
        }
        LockSupport.parkNanos(5_000_000);
      }
    };
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < THREADS; i++) threads.execute(serve);
    }
    return requests.sum() * 1e9 / TURN_NANOS;
  }

  static void work() {
    long x = sink;
    for (int i = 0; i < STEPS; i++) x = (x ^ x >>> 7) * 0x9E3779B97F4A7C15L;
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
