package hangs;

import java.util.Map;
import pinwatch.pinlib.PinLib;
import tasks.Task;

/**
 * Brings a JVM with two carriers into the named shape, starts a virtual thread "bystander" that
 * wants a carrier too, prints "ready", and stays so until it is killed.
 */
public final class Hangs {
  private static final Map<String, Task> SHAPES = Map.ofEntries(
      Map.entry("free-lock-synchronized", FreeLock::pinnedBySynchronized),
      Map.entry("free-lock-initialiser", FreeLock::pinnedByInitialisers),
      Map.entry("free-lock-timed", FreeLock::waitingWithTimeouts),
      Map.entry("owner-can-run", FreeLock::neverReleased),
      Map.entry("loader-monitor", UnmountedOwner::awaitedInLoaders),
      Map.entry("initialiser-monitor", UnmountedOwner::awaitedInInitialiser),
      Map.entry("poller", Sockets::readPinned), Map.entry("monitor-cycle", Cycles::ofMonitors),
      Map.entry("lock-cycle", Cycles::ofLocks), Map.entry("timed-lock-cycle", Cycles::ofTimedLocks),
      Map.entry("file-read", Held::byFileReads), Map.entry("jni-call", Held::byNativeCalls),
      Map.entry("slow-initialiser", Held::bySlowInitialiser),
      Map.entry("compute", Held::byComputing), Map.entry("yield", Held::byYielding),
      Map.entry("file-write", Healthy::compensatedWrites),
      Map.entry("service", Healthy::loadedService));

  private Hangs() {}

  public static void main(String[] arguments) throws Exception {
    PinLib.nothing();
    SHAPES.get(arguments[0]).run();
    Threads.virtual("bystander", () -> System.out.println("bystander ran"));
    System.out.println("ready");
    Threads.sleepLong();
  }
}
