package faults;

import static tasks.Task.onVirtualThread;
import static tasks.Task.unchecked;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import pinwatch.pinlib.PinLib;
import tasks.Task;

/** Runs the named program, prints "done", and exits with status 7. */
public final class Faults {
  /** How long a pin lasts that is meant to get a record, in milliseconds. */
  static final int MILLIS = 100;

  private static final Map<String, Task> PROGRAMS =
      Map.ofEntries(Map.entry("pin", Faults::pinTwice),
          Map.entry("steady", Faults::pinUntilStopped), Map.entry("storm", Faults::storm),
          Map.entry("out-of-memory", () -> failWhilePinned(Faults::exhaustHeap)),
          Map.entry("stack-overflow", () -> failWhilePinned(Faults::exhaustStack)),
          Map.entry("exceptions", () -> Natives.throwThrough()),
          Map.entry("native-thread", () -> Natives.callFromNativeThread()),
          Map.entry("many-natives", () -> Natives.bindThousands()),
          Map.entry("unloading", () -> Natives.loadAndUnload()),
          Map.entry("many-carriers", () -> pinTogether(Thread.ofVirtual(), 300)),
          Map.entry("passing-carriers", Faults::pinOnPassingCarriers),
          Map.entry("own-parallelism", Faults::chooseParallelism),
          Map.entry("exit", () -> inMidPin(() -> System.exit(5))),
          Map.entry("exit-pinned", () -> inMidPin(() -> exitFromCallback(5))),
          Map.entry("halt", () -> inMidPin(() -> Runtime.getRuntime().halt(5))),
          Map.entry("stay", () -> inMidPin(LockSupport::park)));

  private Faults() {}

  public static void main(String[] arguments) throws Exception {
    PinLib.nothing();
    PROGRAMS.get(arguments[0]).run();
    System.out.println("done");
    System.exit(7);
  }

  /** As a -javaagent, replaces the code of a class whose native methods are bound. */
  public static void premain(String options, Instrumentation instrumentation) throws Exception {
    PinLib.nothing();
    instrumentation.addTransformer(new ClassFileTransformer() {}, true);
    instrumentation.retransformClasses(PinLib.class, Faults.class);
  }

  static void sleep() {
    unchecked(() -> Thread.sleep(MILLIS)).run();
  }

  private static void pin(long millis) {
    PinLib.callBack(() -> surelyPark(millis));
  }

  /** A short sleep never parks if the OS takes the carrier away for as long; four in a row do. */
  static void surelyPark(long millis) {
    for (int i = 0; i < 4; i++) unchecked(() -> Thread.sleep(millis / 4)).run();
  }

  private static void pinTwice() throws InterruptedException {
    onVirtualThread("callback", () -> pin(MILLIS));
    System.gc();
    onVirtualThread("call", () -> PinLib.block(MILLIS * 1_000));
  }

  /** Pins until the working folder has a file "stop". */
  private static void pinUntilStopped() throws Exception {
    System.out.println("ready");

    do {
      pinTogether(Thread.ofVirtual().name("steady"), 2, 28);
    } while (!Files.exists(Path.of("stop")));
  }

  private static void storm() throws InterruptedException {
    for (int i = 0; i < 30; i++) pinTogether(Thread.ofVirtual(), 100, 4);
  }

  private static void pinTogether(Thread.Builder builder, int count) throws InterruptedException {
    pinTogether(builder, count, MILLIS);
  }

  private static void pinTogether(Thread.Builder builder, int count, long millis)
      throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) threads.add(builder.start(() -> pin(millis)));
    for (Thread thread : threads) thread.join();
  }

  /**
   * The JDK's scheduler takes minutes to retire hundreds of carriers, so this one gives each mount
   * a carrier that ends with it. Needs --add-opens java.base/java.lang=ALL-UNNAMED.
   */
  private static void pinOnPassingCarriers() throws Exception {
    Constructor<?> builder = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder")
                                 .getDeclaredConstructor(Executor.class);
    builder.setAccessible(true);
    Executor scheduler = task -> new Thread(task).start();
    for (int i = 0; i < 15; i++) pinTogether((Thread.Builder) builder.newInstance(scheduler), 100);
  }

  /** Works only if nothing, such as an agent, has made the JDK create its scheduler before. */
  private static void chooseParallelism() throws InterruptedException {
    System.setProperty("jdk.virtualThreadScheduler.parallelism", "5");
    pinTogether(Thread.ofVirtual(), 20);
    long carriers = Thread.getAllStackTraces()
                        .keySet()
                        .stream()
                        .filter(thread -> thread.getName().startsWith("ForkJoinPool-1-worker"))
                        .count();
    System.out.println(carriers + " carriers");
  }

  private static void failWhilePinned(Runnable failure) throws InterruptedException {
    onVirtualThread("failing", () -> {
      try {
        PinLib.callBack(failure);
      } catch (VirtualMachineError e) {
        System.out.println("caught " + e.getClass().getSimpleName());
      }
    });
    pinTwice();
  }

  private static void exhaustHeap() {
    sleep();
    Object[] hoard = null;
    try {
      while (true) hoard = new Object[] {hoard, new byte[1024]};
    } finally {
      // Stays pinned while the heap is full, so that the agent has to look then.
      PinLib.block(MILLIS * 1_000);
      Reference.reachabilityFence(hoard);
    }
  }

  private static void exhaustStack() {
    sleep();
    recurse();
  }

  private static void recurse() {
    PinLib.callBack(Faults::recurse);
  }

  private static void inMidPin(Task ending) throws Exception {
    Thread pinned = Thread.ofVirtual().name("unfinished").start(() -> pin(600_000));
    while (pinned.getState() == Thread.State.RUNNABLE) Thread.sleep(5);
    Thread.sleep(3 * MILLIS);
    System.out.println("ready");
    ending.run();
  }

  private static void exitFromCallback(int status) throws InterruptedException {
    onVirtualThread("exiting", () -> PinLib.callBack(() -> System.exit(status)));
  }
}
