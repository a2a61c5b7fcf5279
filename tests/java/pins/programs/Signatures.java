package programs;

/** Prints what natives of awkward kinds return, often enough to take both paths of the hook. */
@SuppressWarnings("restricted")
public final class Signatures {
  private Signatures() {}

  private static native double mix(byte a, double b, short c, float d, int e, double f, long g,
      float h, char i, double j, boolean k, double l, int m, float n, long o, double p, int q,
      double r, float s, String t);

  private native float halve(float value);

  private static native void fail(long micros);

  private static native void setErrno(int value, long micros);

  private static native int getErrno();

  private static native int nest(int depth);

  /** Bound by RegisterNatives. */
  private static native long registered(long micros);

  private static int nestAgain(int depth) {
    return nest(depth);
  }

  public static void main(String[] arguments) throws InterruptedException {
    System.load(arguments[0]);
    Thread.ofVirtual().name("caller").start(Signatures::callAll).join();
  }

  private static void callAll() {
    double sum = 0;
    int failures = 0;
    int errnoChanges = 0;
    for (int i = 0; i < 20_000; i++) {
      long micros = i < 3 ? 1_000 : 0;
      sum += mix((byte) -1, 2, (short) -3, 4, i, 6, 1L << 40, 8, '\uffff', 10, true, 12, -13, 14,
          15, 16, 17, 18, 19, "twenty");
      sum += new Signatures().halve(i);
      setErrno(77, micros);
      if (getErrno() != 77 && i < 3)
        errnoChanges++;
      try {
        fail(micros);
      } catch (IllegalStateException expected) {
        failures++;
      }
    }
    System.out.println(
        sum + " " + failures + " " + errnoChanges + " " + nest(50) + " " + registered(100_000));
  }
}
