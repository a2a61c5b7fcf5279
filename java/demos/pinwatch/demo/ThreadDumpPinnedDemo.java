package pinwatch.demo;

import pinwatch.pinlib.PinLib;

/** Keeps one virtual thread pinned and one unmounted for a minute, to take thread dumps of. */
public final class ThreadDumpPinnedDemo {
  private static final long MINUTE = 60_000;

  private ThreadDumpPinnedDemo() {}

  public static void main(String[] arguments) throws InterruptedException {
    PinLib.nothing();
    startAsleep("unmounted", () -> Pause.millis(MINUTE));
    Thread pinned = startAsleep("pinned", () -> PinLib.callBack(() -> Pause.millis(MINUTE)));
    System.out.println("Both threads sleep in process " + ProcessHandle.current().pid());
    pinned.join();
  }

  private static Thread startAsleep(String name, Runnable sleep) {
    Thread thread = Thread.ofVirtual().name(name).start(sleep);
    while (thread.isAlive() && thread.getState() == Thread.State.RUNNABLE) Pause.millis(10);
    return thread;
  }
}
