package cases;

import static tasks.Task.onVirtualThread;
import static tasks.Task.unchecked;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import pinwatch.pinlib.PinLib;
import tasks.Task;

/**
 * Runs the named cases one after another, or "all". Each runs on a virtual thread that bears its
 * name, after its near twin, which does not pin, on one named NAME-twin. "list" prints the names.
 */
public final class Cases {
  /** How long each case blocks, in milliseconds. */
  static final int MILLIS = 300;

  private record Case(Task pin, Task twin) {}

  private static final Map<String, Case> ALL = new LinkedHashMap<>();

  private Cases() {}

  static void add(String name, Task pin, Task twin) {
    ALL.put(name, new Case(pin, twin));
  }

  public static void main(String[] arguments) throws Exception {
    NativeCases.addAll();
    ClassCases.addAll();
    JdkCases.addAll();
    if (arguments[0].equals("list")) {
      ALL.keySet().forEach(System.out::println);
      return;
    }
    PinLib.nothing();
    for (String name : arguments[0].equals("all") ? ALL.keySet() : List.of(arguments)) {
      Case chosen = ALL.get(name);
      onVirtualThread(name + "-twin", chosen.twin());
      onVirtualThread(name, chosen.pin());
    }
    System.out.println("done");
  }

  static Thread startPlatform(String name, Task task) {
    return Thread.ofPlatform().name(name).start(unchecked(task));
  }

  /** The same work on a platform thread, while the virtual thread waits unmounted. */
  static Task offloaded(Task task) {
    // Thread.join would pin on JDK 21, as it waits on a monitor.
    return () -> {
      FutureTask<Void> work = new FutureTask<>(unchecked(task), null);
      startPlatform("offloaded", work::run);
      work.get();
    };
  }
}
