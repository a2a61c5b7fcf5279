package pinwatch.agent;

/**
 * The agent's one Java class, which it defines in the boot loader. That it is there tells a second
 * copy of the agent, or a test extension, that the JVM has an agent already.
 */
public final class Bridge {
  private Bridge() {}

  /**
   * Starts to gather pins of any length, and starts a watch if there is none.
   *
   * @throws IllegalStateException if this JVM cannot be watched
   */
  public static native long openWindow();

  /**
   * The pins that began since the window was opened. A row is reason, culprit, caller or "",
   * nanoseconds, count, whether it is warm-up, thread id, thread name, and the record as text.
   *
   * @throws IllegalStateException if pins may have been missed
   */
  public static native String[][] closeWindow(long token);

  /** Takes an attach's options from another copy of the agent. */
  private static native boolean request(byte[] options);

  /** The JVM lets only boot classes, two frames deep, rebind the JDK's natives in silence. */
  private static boolean install() {
    return hookPark();
  }

  private static native boolean hookPark();
}
