package pinwatch.demo;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import pinwatch.pinlib.PinLib;

/**
 * Four virtual threads block for a second each. With "plain" they all wait at once. With "native"
 * each keeps a carrier, so under -Djdk.virtualThreadScheduler.parallelism=2 they wait in pairs.
 */
public final class PinningThroughputDemo {
  private PinningThroughputDemo() {}

  public static void main(String[] arguments) {
    if (arguments.length != 1 || !List.of("plain", "native").contains(arguments[0])) {
      System.err.println("usage: PinningThroughputDemo plain|native");
      System.exit(2);
    }
    PinLib.nothing();
    Runnable block = () -> Pause.millis(1_000);
    Runnable task = arguments[0].equals("native") ? () -> PinLib.callBack(block) : block;

    long start = System.nanoTime();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 4; i++) threads.execute(task);
    }
    System.out.println("Four threads took " + (System.nanoTime() - start) / 1_000_000 + " ms");
  }
}
