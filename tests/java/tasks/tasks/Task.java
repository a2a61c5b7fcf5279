package tasks;

/** A step of a test program. One that throws halts the JVM with status 3. */
public interface Task {
  void run() throws Exception;

  static Runnable unchecked(Task task) {
    return () -> {
      try {
        task.run();
      } catch (Exception e) {
        e.printStackTrace();
        Runtime.getRuntime().halt(3);
      }
    };
  }

  static void onVirtualThread(String name, Task task) throws InterruptedException {
    Thread.ofVirtual().name(name).start(unchecked(task)).join();
  }
}
