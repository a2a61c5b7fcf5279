package pinwatch.junit;

/** Work that pins, and its twin that does not. */
final class Work {
  private Work() {}

  /** The JDK calls a stack walk's function from native code. */
  static void pinned(long millis) {
    StackWalker.getInstance().walk(frames -> free(millis));
  }

  static Void free(long millis) {
    try {
      Thread.sleep(millis);
      return null;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static void inVirtualThread(Runnable task) throws InterruptedException {
    Thread.startVirtualThread(task).join();
  }
}
