package cases;

import static cases.Cases.MILLIS;
import static cases.Cases.add;
import static cases.Cases.offloaded;
import static tasks.Task.unchecked;

import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import pinwatch.pinlib.PinLib;
import tasks.Task;

/** Pins by JNI and FFM. */
final class NativeCases {
  private static Object foreign;

  private NativeCases() {}

  static void addAll() {
    addCallback("callback-sleep", Blocking::sleep);
    addCallback("callback-lock", Blocking::lock);
    addCallback("callback-socket", Blocking::readSocket);
    addCallback("callback-yield", Blocking::yieldLoop);
    addOffloaded("callback-monitor", () -> callBack(Blocking::enterMonitor));
    addOffloaded("callback-wait", () -> callBack(Blocking::waitOnMonitor));
    Task deep = () -> descend(700, () -> callBack(() -> descend(700, Blocking::sleep)));
    add("callback-deep", deep, () -> descend(1400, Blocking::sleep));
    addOffloaded("jni-block", NativeCases::block);
    add("jni-compute", () -> PinLib.compute(MILLIS * 1_000), () -> {
      PinLib.nothing();
      Blocking.compute(MILLIS * 1_000);
    });
    Task many = () -> repeat(MILLIS, () -> PinLib.block(1_000));
    add("jni-many", many, () -> repeat(MILLIS, () -> callBack(() -> Blocking.compute(1_000))));
    Task tiny = () -> repeat(MILLIS * 20, () -> PinLib.compute(50));
    add("jni-many-tiny", tiny, () -> callBack(() -> Blocking.compute(MILLIS * 1_000)));
    add("ffm-downcall", () -> downcall(MILLIS * 1_000), offloaded(() -> {
      downcall(0);
      downcall(MILLIS * 1_000);
    }));
    add("ffm-many", () -> repeat(MILLIS, () -> downcall(1_000)), offloaded(() -> downcall(0)));
    add("ffm-critical", NativeCases::sleepInCriticalDowncall, () -> {
      offloaded(() -> criticalDowncall(0)).run();
      Blocking.compute(MILLIS * 1_000);
    });
    add("ffm-upcall", () -> upcall(Blocking::sleep), () -> {
      offloaded(() -> upcall(() -> {})).run();
      upcall(() -> {});
      Blocking.sleep();
    });
  }

  private static void addOffloaded(String name, Task task) {
    add(name, task, offloaded(task));
  }

  /** The twin blocks in the same way, once the native call has returned. */
  private static void addCallback(String name, Task blocking) {
    add(name, () -> callBack(blocking), () -> {
      callBack(() -> {});
      blocking.run();
    });
  }

  static void callBack(Task task) {
    PinLib.callBack(unchecked(task));
  }

  private static void block() {
    PinLib.block(MILLIS * 1_000);
  }

  private static void descend(int depth, Task task) throws Exception {
    if (depth == 0) {
      task.run();
    } else {
      descend(depth - 1, task);
    }
  }

  private static void repeat(int times, Task task) throws Exception {
    for (int i = 0; i < times; i++) task.run();
  }

  private static void downcall(int micros) throws Exception {
    ((IntConsumer) foreign()).accept(micros);
  }

  /** JFR's sampler signals a thread that seems to run Java code, which cuts usleep short. */
  private static void sleepInCriticalDowncall() throws Exception {
    long end = System.nanoTime() + MILLIS * 1_000_000L;
    for (long left; (left = end - System.nanoTime()) > 0;) criticalDowncall((int) (left / 1_000));
  }

  private static void criticalDowncall(int micros) throws Exception {
    ((IntToLongFunction) foreign()).applyAsLong(micros);
  }

  private static void upcall(Task task) throws Exception {
    ((Executor) foreign()).execute(unchecked(task));
  }

  private static Object foreign() throws Exception {
    if (foreign == null)
      foreign = Class.forName("ffm.Foreign").getConstructor().newInstance();
    return foreign;
  }
}
