package pinwatch.offload;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OffloadTest {
  private final Offload offload = new Offload("pool", 1, 1);
  // Like native code, a task that waits here takes no notice of interrupts.
  private final Semaphore gate = new Semaphore(0);
  private final AtomicBoolean ran = new AtomicBoolean();

  private record Caller<T>(Thread thread, Future<T> future) {
    static <T> Caller<T> start(Callable<T> body) {
      FutureTask<T> future = new FutureTask<>(body);
      return new Caller<>(Thread.startVirtualThread(future), future);
    }

    Throwable failure() {
      return assertThrows(ExecutionException.class, future::get).getCause();
    }

    void awaitParked() throws InterruptedException {
      await(() -> thread.getState().name().endsWith("WAITING"));
    }
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(1);
    }
  }

  /** The caller's result says whether its task was interrupted. */
  private Caller<Boolean> occupyThread() throws InterruptedException {
    Offload.Task<Boolean, RuntimeException> task = () -> {
      gate.acquireUninterruptibly();
      return Thread.interrupted();
    };
    Caller<Boolean> caller = Caller.start(() -> offload.call(task));
    await(gate::hasQueuedThreads);
    return caller;
  }

  private Caller<Boolean> occupyQueue() throws InterruptedException {
    Caller<Boolean> caller = Caller.start(() -> offload.call(() -> ran.getAndSet(true)));
    await(() -> offload.pending() == 2);
    caller.awaitParked();
    return caller;
  }

  private Caller<Boolean> startClosing() throws InterruptedException {
    Caller<Boolean> closer = Caller.start(() -> {
      offload.close();
      return Thread.interrupted();
    });
    closer.awaitParked();
    return closer;
  }

  @AfterEach
  void everyPlaceComesBack() {
    gate.release();
    offload.close();
    assertEquals(0, offload.pending());
  }

  @Test
  void runsOnANamedPlatformDaemon() throws Exception {
    Thread worker = Caller.start(() -> offload.call(Thread::currentThread)).future().get();
    assertFalse(worker.isVirtual());
    assertTrue(worker.isDaemon());
    assertEquals("pool-1", worker.getName());
  }

  @Test
  void rethrowsTheVeryException() {
    for (Exception thrown :
        List.of(new IOException(), new IllegalStateException(), new TimeoutException())) {
      Offload.Action<Exception> fails = () -> {
        throw thrown;
      };
      assertSame(thrown, assertThrows(Exception.class, () -> offload.run(fails)));
    }
    assertThrows(UnsatisfiedLinkError.class, () -> offload.run(OffloadTest::unlinked));
  }

  private static native void unlinked();

  @Test
  void rejectsPastTheQueueLimit() throws Exception {
    occupyThread();
    occupyQueue();
    assertEquals("pool is full: 2 calls run or wait",
        assertThrows(RejectedExecutionException.class, () -> offload.call(() -> 1)).getMessage());
  }

  @Test
  void neverRejectsWithinTheLimit() throws Exception {
    try (Offload unqueued = new Offload("unqueued", 1, 0)) {
      for (int i = 0; i < 2000; i++) {
        int expected = i;
        assertEquals(expected, unqueued.call(() -> expected));
      }
    }
  }

  @Test
  void aCallThatTimesOutInTheQueueNeverRuns() throws Exception {
    occupyThread();
    assertThrows(TimeoutException.class,
        () -> offload.call(Duration.ofMillis(5), () -> ran.getAndSet(true)));
    assertEquals(1, offload.pending());
    gate.release();
    assertFalse(offload.call(ran::get));
  }

  @Test
  void anInterruptedCallerLeavesTheQueue() throws Exception {
    occupyThread();
    Caller<Boolean> queued = occupyQueue();
    queued.thread().interrupt();
    assertInstanceOf(InterruptedException.class, queued.failure());
    gate.release();
    assertFalse(offload.call(ran::get));
  }

  @Test
  void anAbandonedCallKeepsItsPlaceUntilItReturns() throws Exception {
    Caller<Boolean> running = occupyThread();
    running.thread().interrupt();
    assertInstanceOf(InterruptedException.class, running.failure());
    assertEquals(1, offload.pending());
    gate.release();
    assertFalse(offload.call(Thread::interrupted), "the interrupt reached the next task");
  }

  @Test
  void anInterruptReachesTheTask() throws Exception {
    Offload.Action<InterruptedException> endless = () -> {
      ran.set(true);
      new CountDownLatch(1).await();
    };
    Caller<Void> caller = Caller.start(() -> {
      offload.run(endless);
      return null;
    });
    await(ran::get);
    caller.thread().interrupt();
    assertInstanceOf(InterruptedException.class, caller.failure());
    assertEquals(1, offload.call(() -> 1));
  }

  @Test
  void aCallerInterruptedBeforehandStartsNothing() throws Exception {
    Thread.currentThread().interrupt();
    assertThrows(InterruptedException.class, () -> offload.run(() -> ran.set(true)));
    assertFalse(offload.call(ran::get));
  }

  @Test
  void aTaskMayCallAndCloseItsOwnPool() throws Exception {
    assertEquals(7, offload.call(Duration.ofDays(1_000_000), () -> offload.call(() -> 7)));
    offload.run(offload::close);
    assertThrows(RejectedExecutionException.class, () -> offload.call(() -> 1));
  }

  @Test
  void aTaskGetsTheClassLoaderButNoThreadLocals() throws Exception {
    ThreadLocal<String> local = new InheritableThreadLocal<>();
    local.set("first caller");
    assertNull(offload.call(local::get));
    ClassLoader loader = new ClassLoader() {};
    Callable<ClassLoader> secondCaller = () -> {
      Thread.currentThread().setContextClassLoader(loader);
      return offload.call(() -> Thread.currentThread().getContextClassLoader());
    };
    assertSame(loader, Caller.start(secondCaller).future().get());
  }

  @Test
  void closeFinishesWhatItAccepted() throws Exception {
    Caller<Boolean> running = occupyThread();
    occupyQueue();
    Caller<Boolean> closer = startClosing();
    assertEquals("pool is closed",
        assertThrows(RejectedExecutionException.class, () -> offload.call(() -> 1)).getMessage());
    gate.release();
    assertFalse(closer.future().get());
    assertTrue(ran.get());
    assertFalse(running.future().get());
  }

  @Test
  void anInterruptedCloseLeavesNoCallerWaiting() throws Exception {
    Caller<Boolean> running = occupyThread();
    Caller<Boolean> queued = occupyQueue();
    Caller<Boolean> closer = startClosing();
    closer.thread().interrupt();
    assertTrue(closer.future().get());
    assertInstanceOf(RejectedExecutionException.class, queued.failure());
    gate.release();
    assertTrue(running.future().get());
    assertFalse(ran.get());
  }

  @Test
  void racingTimeoutsKeepTheBound() throws Exception {
    AtomicInteger running = new AtomicInteger();
    Offload.Task<Integer, RuntimeException> task = () -> {
      int together = running.incrementAndGet();
      Thread.yield();
      running.decrementAndGet();
      return together;
    };
    Offload raced = new Offload("raced", 2, 3);
    List<Caller<Integer>> callers = new ArrayList<>();
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      callers.add(Caller.start(() -> mostTogether(raced, task, random)));
    }
    for (Caller<Integer> caller : callers) {
      assertTrue(caller.future().get() <= 2);
    }
    raced.close();
    assertEquals(0, raced.pending());
  }

  private static int mostTogether(Offload pool, Offload.Task<Integer, RuntimeException> task,
      Random random) throws InterruptedException {
    int most = 0;
    for (int i = 0; i < 500; i++) {
      try {
        most = Math.max(most, pool.call(Duration.ofNanos(random.nextInt(100_000)), task));
      } catch (TimeoutException | RejectedExecutionException expected) {
        Thread.yield();
      }
    }
    return most;
  }

  @Test
  void refusesImpossibleSizes() {
    assertThrows(IllegalArgumentException.class, () -> new Offload("pool", 0, 1));
    assertThrows(IllegalArgumentException.class, () -> new Offload("pool", 1, -1));
  }
}
