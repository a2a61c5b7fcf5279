package pinwatch.demo;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import pinwatch.offload.Offload;
import pinwatch.pinlib.PinLib;

/**
 * The fix. Under -Djdk.virtualThreadScheduler.parallelism=2, two "direct" native calls keep both
 * carriers, and unrelated work has to wait. With "offload" the calls take as long, but on platform
 * threads of their own.
 */
public final class BoundedNativeCallDemo {
  private BoundedNativeCallDemo() {}

  public static void main(String[] arguments) {
    if (arguments.length != 1 || !List.of("direct", "offload").contains(arguments[0])) {
      System.err.println("usage: BoundedNativeCallDemo direct|offload");
      System.exit(2);
    }
    PinLib.nothing();
    try (Offload pool = new Offload("native", 2, 100);
        ExecutorService requests = Executors.newVirtualThreadPerTaskExecutor()) {
      Callable<String> direct = BoundedNativeCallDemo::nativeCall;
      Callable<String> offloaded = () -> pool.call(BoundedNativeCallDemo::nativeCall);
      for (int i = 0; i < 2; i++)
        requests.submit(arguments[0].equals("direct") ? direct : offloaded);
      Pause.millis(200);
      System.out.println("Unrelated work of 100 ms took " + timeUnrelatedWork() + " ms");
    }
  }

  private static String nativeCall() {
    PinLib.callBack(() -> Pause.millis(1_000));
    return "result";
  }

  private static long timeUnrelatedWork() {
    long start = System.nanoTime();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 6; i++) threads.execute(() -> Pause.millis(100));
    }
    return (System.nanoTime() - start) / 1_000_000;
  }
}
