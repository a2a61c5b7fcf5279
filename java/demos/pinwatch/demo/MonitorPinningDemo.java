package pinwatch.demo;

/** Sleeps inside synchronized. That pins the carrier on JDK 21 to 23, and no longer from 24 on. */
public final class MonitorPinningDemo {
  private MonitorPinningDemo() {}

  public static void main(String[] arguments) throws InterruptedException {
    Thread.ofVirtual().name("worker").start(MonitorPinningDemo::work).join();
    System.out.println("Slept inside synchronized on JDK " + Runtime.version().feature());
  }

  private static synchronized void work() {
    Pause.millis(300);
  }
}
