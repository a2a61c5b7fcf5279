package pinwatch.pinlib;

/** The ways in which a JNI library keeps a carrier. Needs libpinlib.so on java.library.path. */
@SuppressWarnings("restricted")
public final class PinLib {
  static {
    System.loadLibrary("pinlib");
  }

  private PinLib() {}

  /** Runs {@code task} with a native frame beneath it, so that it cannot unmount. */
  public static native void callBack(Runnable task);

  /** Sleeps in native code. */
  public static native void block(long micros);

  /** Spins in native code until it has used this much CPU time. */
  public static native void compute(long micros);

  /** Returns at once. */
  public static native void nothing();
}
