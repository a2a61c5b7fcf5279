package faults;

import static tasks.Task.onVirtualThread;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import pinwatch.pinlib.PinLib;

/** Faults that concern the native methods that the agent wraps. */
@SuppressWarnings("restricted")
final class Natives {
  private static final int NAP_MICROS = Faults.MILLIS * 1_000;

  static {
    System.loadLibrary("faultlib");
  }

  private Natives() {}

  static native void registerNap(Class<?> plugin);

  static native void callFromNativeThread();

  private static native void napAndThrow(int micros, Throwable thrown);

  static void throwThrough() throws InterruptedException {
    RuntimeException thrown = new IllegalStateException();
    onVirtualThread("from-native", () -> expect(thrown, () -> napAndThrow(NAP_MICROS, thrown)));
    Runnable callback = () -> {
      Faults.sleep();
      throw thrown;
    };
    onVirtualThread("from-callback", () -> expect(thrown, () -> PinLib.callBack(callback)));
  }

  private static void expect(RuntimeException expected, Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      System.out.println(e == expected ? "caught the same exception" : e);
    }
  }

  static void bindThousands() throws Exception {
    List<IntUnaryOperator> plugins = new ArrayList<>();
    for (int i = 0; i < 5_000; i++) {
      plugins.add(Plugin.copy(null));
      registerNap(plugins.getLast().getClass());
    }
    System.out.println(plugins.stream().mapToInt(plugin -> plugin.applyAsInt(1)).sum() + " calls");
    onVirtualThread("last-bound", () -> plugins.getLast().applyAsInt(NAP_MICROS));
  }

  static void loadAndUnload() throws Exception {
    for (int i = 0; i < 5; i++) {
      Path library = copyLibrary(i);
      pinInPlugin(library, NAP_MICROS);
      while (Files.readString(Path.of("/proc/self/maps")).contains(library.toString())) {
        System.gc();
        Thread.sleep(10);
      }
      System.out.println("unloaded " + library.getFileName());
      Files.delete(library);
    }
  }

  /** A JVM lets only one loader have a library file at a time. */
  static Path copyLibrary(long number) throws Exception {
    return Files.copy(Path.of(System.getProperty("java.library.path"), "libfaultlib.so"),
        Path.of("libplugin" + number + ".so").toAbsolutePath());
  }

  static void pinInPlugin(Path library, int micros) throws Exception {
    IntUnaryOperator plugin = Plugin.copy(library.toString());
    onVirtualThread("plugin", () -> plugin.applyAsInt(micros));
  }
}
