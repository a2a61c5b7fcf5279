package ffm;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;

/**
 * Calls the C library through FFM: usleep as a downcall, plain or critical, and pthread_once for
 * an upcall.
 */
@SuppressWarnings("restricted")
public final class Foreign implements IntConsumer, IntToLongFunction, Executor {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle USLEEP =
      function("usleep", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
  private static final MethodHandle PTHREAD_ONCE =
      function("pthread_once", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));

  private MethodHandle criticalUsleep;

  public Foreign() {}

  private static MethodHandle function(
      String name, FunctionDescriptor descriptor, Linker.Option... options) {
    return LINKER.downcallHandle(
        LINKER.defaultLookup().find(name).orElseThrow(), descriptor, options);
  }

  @Override
  public void accept(int micros) {
    try {
      int unused = (int) USLEEP.invokeExact(micros);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public long applyAsLong(int micros) {
    try {
      if (criticalUsleep == null) {
        criticalUsleep = function("usleep", FunctionDescriptor.of(JAVA_INT, JAVA_INT), critical());
      }
      return (int) criticalUsleep.invokeExact(micros);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  /** JDK 21 has another name for the option. */
  private static Linker.Option critical() throws ReflectiveOperationException {
    Class<?> type = Linker.Option.class;
    if (Runtime.version().feature() == 21) {
      return (Linker.Option) type.getMethod("isTrivial").invoke(null);
    }
    return (Linker.Option) type.getMethod("critical", boolean.class).invoke(null, false);
  }

  @Override
  public void execute(Runnable task) {
    try (Arena arena = Arena.ofConfined()) {
      MethodHandle run = MethodHandles.lookup()
                             .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                             .bindTo(task);
      MemorySegment upcall = LINKER.upcallStub(run, FunctionDescriptor.ofVoid(), arena);
      int unused = (int) PTHREAD_ONCE.invokeExact(arena.allocate(8, 8), upcall);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }
}
