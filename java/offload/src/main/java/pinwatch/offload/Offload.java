package pinwatch.offload;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs calls that would pin a virtual thread on a bounded pool of platform threads. The caller
 * parks meanwhile, which frees its carrier.
 *
 * <pre>{@code
 * private final Offload database = new Offload("database", 4, 1000);
 *
 * Order load(long id) throws SQLException, InterruptedException {
 *   return database.call(() -> query(id));
 * }
 * }</pre>
 *
 * <p>A task sees its caller's context class loader, but neither its thread-locals nor its locks. A
 * task that calls its own pool runs the inner task in place, with no timeout of its own, since
 * waiting for a second thread could deadlock. Instances are thread-safe.
 */
public final class Offload implements AutoCloseable {
  /** A call with a result, which may throw {@code E}. */
  @FunctionalInterface
  public interface Task<T, E extends Exception> {
    T call() throws E;
  }

  /** A call without a result, which may throw {@code E}. */
  @FunctionalInterface
  public interface Action<E extends Exception> {
    void run() throws E;
  }

  private static final Duration IDLE_THREAD_LIFE = Duration.ofMinutes(1);

  private final String name;
  private final int capacity;
  // The bound is kept here because a bounded executor queue refuses work while a thread that has
  // finished is still on its way back for more.
  private final Semaphore places;
  private final ThreadPoolExecutor pool;
  private final ThreadLocal<Boolean> inPool = new ThreadLocal<>();

  /**
   * Creates a pool whose daemon threads start on demand and end when idle for a minute.
   *
   * @param name the prefix of the threads' names
   * @param threads how many calls may run at once
   * @param queueLimit how many more may wait for a thread; further calls are rejected
   */
  public Offload(String name, int threads, int queueLimit) {
    if (threads < 1) {
      throw new IllegalArgumentException("threads must be at least 1, not " + threads);
    }
    if (queueLimit < 0) {
      throw new IllegalArgumentException("queueLimit must be at least 0, not " + queueLimit);
    }
    this.name = Objects.requireNonNull(name, "name");
    capacity = (int) Math.min((long) threads + queueLimit, Integer.MAX_VALUE);
    places = new Semaphore(capacity);
    pool = new ThreadPoolExecutor(threads, threads, IDLE_THREAD_LIFE.toSeconds(), TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(),
        Thread.ofPlatform()
            .name(name + "-", 1)
            .daemon()
            .inheritInheritableThreadLocals(false)
            .factory());
    pool.allowCoreThreadTimeOut(true);
  }

  /**
   * Runs {@code task} on the pool, and returns what it returns or throws what it throws.
   *
   * @throws InterruptedException if the caller is interrupted first. A task that is still queued
   *     never runs; one that runs is interrupted, and keeps its thread until it returns.
   * @throws RejectedExecutionException if the queue is full or the pool closed. The task never ran.
   */
  public <T, E extends Exception> T call(Task<T, E> task) throws E, InterruptedException {
    if (inPool.get() != null) {
      return task.call();
    }
    Call<T, E> call = submit(task);
    call.await(Long.MAX_VALUE);
    return call.outcome();
  }

  /**
   * Like {@link #call(Task)}, but gives up after {@code timeout}, time in the queue included.
   *
   * @throws TimeoutException at the timeout. The task is abandoned as on an interrupt.
   */
  public <T, E extends Exception> T call(Duration timeout, Task<T, E> task)
      throws E, InterruptedException, TimeoutException {
    long nanos = TimeUnit.NANOSECONDS.convert(timeout);
    if (inPool.get() != null) {
      return task.call();
    }
    Call<T, E> call = submit(task);
    if (!call.await(nanos)) {
      throw new TimeoutException(name + " gave no result within " + timeout);
    }
    return call.outcome();
  }

  /** Like {@link #call(Task)}, for a call without a result. */
  public <E extends Exception> void run(Action<E> action) throws E, InterruptedException {
    Objects.requireNonNull(action, "action");
    call(() -> {
      action.run();
      return null;
    });
  }

  /** The number of calls that run or wait now, abandoned ones that still run included. */
  public int pending() {
    return capacity - places.availablePermits();
  }

  /**
   * Rejects new calls and waits for the accepted ones. If interrupted, it rejects those still
   * queued, interrupts those that run, and returns at once with the interrupt status set. Called
   * from one of the pool's own tasks, it does not wait.
   */
  @Override
  public void close() {
    pool.shutdown();
    if (inPool.get() != null) {
      return;
    }
    try {
      pool.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      pool.shutdownNow().forEach(queued -> ((Call<?, ?>) queued).reject());
      Thread.currentThread().interrupt();
    }
  }

  private <T, E extends Exception> Call<T, E> submit(Task<T, E> task) throws InterruptedException {
    Call<T, E> call = new Call<>(Objects.requireNonNull(task, "task"));
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!places.tryAcquire()) {
      throw pool.isShutdown()
          ? closed()
          : new RejectedExecutionException(name + " is full: " + capacity + " calls run or wait");
    }
    try {
      pool.execute(call);
    } catch (RejectedExecutionException e) {
      call.reject();
    } catch (OutOfMemoryError noThread) {
      call.abandon();
      throw noThread;
    }
    return call;
  }

  private RejectedExecutionException closed() {
    return new RejectedExecutionException(name + " is closed");
  }

  /** One accepted call. Whoever claims it first, a pool thread or not, gives its place back. */
  private final class Call<T, E extends Exception> implements Runnable {
    private final Task<T, E> task;
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final AtomicBoolean claimed = new AtomicBoolean();
    // FutureTask delivers an interrupt only while this call, and not the next, has the thread.
    private final FutureTask<Void> interruptible = new FutureTask<>(this::perform, null);
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    // Written before `done` completes, and read only afterwards.
    private T result;
    private Throwable failure;

    Call(Task<T, E> task) {
      this.task = task;
    }

    @Override
    public void run() {
      interruptible.run();
    }

    private void perform() {
      if (claimed.getAndSet(true)) {
        return;
      }
      inPool.set(true);
      Thread.currentThread().setContextClassLoader(loader);
      try {
        result = task.call();
      } catch (Throwable thrown) {
        failure = thrown;
      }
      Thread.currentThread().setContextClassLoader(null);
      finish();
    }

    void reject() {
      if (!claimed.getAndSet(true)) {
        failure = closed();
        finish();
      }
    }

    // The place comes free first, so that the caller's next call finds it.
    private void finish() {
      places.release();
      done.complete(null);
    }

    /** Returns false if it is too late, because the outcome is there and must not be lost. */
    boolean abandon() {
      if (!done.cancel(false)) {
        return false;
      }
      if (claimed.getAndSet(true)) {
        interruptible.cancel(true);
      } else {
        pool.remove(this);
        places.release();
      }
      return true;
    }

    /** Returns whether there is an outcome. If not, the call has been abandoned. */
    boolean await(long nanos) throws InterruptedException {
      try {
        if (nanos == Long.MAX_VALUE) {
          done.get();
        } else {
          done.get(nanos, TimeUnit.NANOSECONDS);
        }
        return true;
      } catch (TimeoutException e) {
        return !abandon();
      } catch (InterruptedException e) {
        if (abandon()) {
          throw e;
        }
        Thread.currentThread().interrupt();
        return true;
      } catch (ExecutionException e) {
        throw new AssertionError("failures are kept in a field", e);
      }
    }

    @SuppressWarnings("unchecked") // A task throws only E or what is unchecked.
    T outcome() throws E {
      if (failure == null) {
        return result;
      }
      if (failure instanceof Error error) {
        throw error;
      }
      throw (E) failure;
    }
  }
}
