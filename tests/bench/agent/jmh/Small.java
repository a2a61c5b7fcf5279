package jmh;

import bench.Loads;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import pinwatch.pinlib.PinLib;

/** A turn is the best of a few short iterations, in this JVM, which the driver has set up. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 1, time = 30, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 25, timeUnit = TimeUnit.MILLISECONDS)
@Fork(0)
@State(Scope.Thread)
public class Small {
  private final Thread partner = Thread.startVirtualThread(this::answer);
  private volatile Thread asker;

  public Small() {}

  public static void main(String[] arguments) throws Exception {
    var options = new OptionsBuilder().include(arguments[0]).verbosity(VerboseMode.SILENT).build();
    Loads.answer(() -> new Runner(options).runSingle().getPrimaryResult().getStatistics().getMin());
  }

  @Benchmark
  public void yields() {
    Thread.yield();
  }

  @Benchmark
  public void parks() {
    asker = Thread.currentThread();
    LockSupport.unpark(partner);
    while (asker != null) LockSupport.park();
  }

  @Benchmark
  public void emptyJni() {
    PinLib.nothing();
  }

  private void answer() {
    while (true) {
      while (asker == null) LockSupport.park();
      Thread waiting = asker;
      asker = null;
      LockSupport.unpark(waiting);
    }
  }
}
