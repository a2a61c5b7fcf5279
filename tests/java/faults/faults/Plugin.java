package faults;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntUnaryOperator;

/** A class with a native method, of which there can be any number of copies. */
@SuppressWarnings("restricted")
public final class Plugin implements IntUnaryOperator {
  /** Loads the library on behalf of this copy's loader, unless {@code library} is null. */
  public Plugin(String library) {
    if (library != null) {
      System.load(library);
    }
  }

  private static native int nap(int micros);

  @Override
  public int applyAsInt(int micros) {
    return nap(micros);
  }

  /** An instance of a new copy of this class, in a loader of its own. */
  static IntUnaryOperator copy(String library) throws IOException, ReflectiveOperationException {
    return (IntUnaryOperator) new Loader()
        .define()
        .getConstructor(String.class)
        .newInstance(library);
  }

  private static final class Loader extends ClassLoader {
    Class<?> define() throws IOException {
      try (InputStream in = getResourceAsStream("faults/Plugin.class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(null, bytes, 0, bytes.length);
      }
    }
  }
}
