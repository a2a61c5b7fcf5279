package hangs;

import java.util.concurrent.locks.LockSupport;

/** Monitors whose owners a thread snapshot makes easy to mistake. Needs -Xbatch. */
public final class Owners {
  private static volatile boolean stay;

  private Owners() {}

  public static void main(String[] arguments) throws InterruptedException {
    Object task = new Object();
    Threads.stuck("parked-on-its-monitor", () -> holdAndPark(task, task));
    Threads.stuck("wants-task", () -> holdAndPark(task, null));

    // A snapshot gives the class loader as the object of a lock that the compiler has eliminated.
    Object loader = Owners.class.getClassLoader();
    for (int i = 0; i < 50_000; i++) lockInPrivate();
    Threads.stuck("holds-loader", () -> holdAndPark(loader, null));
    stay = true;
    for (int i = 0; i < 20; i++) Threads.stuck("innocent", Owners::lockInPrivate);
    Threads.stuck("wants-loader", () -> holdAndPark(loader, null));
    System.out.println("ready");
    Threads.sleepLong();
  }

  private static void holdAndPark(Object monitor, Object blocker) {
    synchronized (monitor) {
      while (true) LockSupport.park(blocker);
    }
  }

  private static void lockInPrivate() {
    synchronized (new Object()) {
      parkIfStaying();
    }
  }

  private static void parkIfStaying() {
    while (stay) LockSupport.park();
  }
}
