package pinwatch.junit;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The agent that is in this JVM already, or else the one in this jar. */
final class Agent {
  private static final String BRIDGE = "pinwatch.agent.Bridge";
  private static final String LIBRARY_PROPERTY = "pinwatch.library";

  private static Agent instance;

  private final Method openWindow;
  private final Method closeWindow;

  private Agent() throws ReflectiveOperationException {
    Class<?> bridge = Class.forName(BRIDGE, true, null);
    openWindow = bridge.getMethod("openWindow");
    closeWindow = bridge.getMethod("closeWindow", long.class);
  }

  /** Throws, on every call, if the agent cannot be loaded. */
  static synchronized Agent get() {
    if (instance == null) {
      try {
        instance = findOrLoad();
      } catch (
          IOException | ReflectiveOperationException | LinkageError | IllegalCallerException e) {
        throw new IllegalStateException(
            "pinwatch cannot load its agent, so it cannot check this test: " + e + ". -D"
                + LIBRARY_PROPERTY + "=PATH names a libpinwatch.so to load.",
            e);
      }
    }
    return instance;
  }

  long openWindow() {
    return (Long) invoke(openWindow);
  }

  /** Every pin that began since the window opened. */
  List<Pin> closeWindow(long window) {
    return Arrays.stream((String[][]) invoke(closeWindow, window)).map(Pin::fromRow).toList();
  }

  private static Object invoke(Method method, Object... arguments) {
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException | IllegalAccessException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new IllegalStateException(
          "pinwatch cannot check this test: " + cause.getMessage(), cause);
    }
  }

  private static Agent findOrLoad() throws IOException, ReflectiveOperationException {
    try {
      return new Agent();
    } catch (ClassNotFoundException notLoaded) {
      String library = System.getProperty(LIBRARY_PROPERTY);
      if (library == null) {
        loadFromJar();
      } else {
        load(Path.of(library));
      }
      return new Agent();
    }
  }

  private static void loadFromJar() throws IOException {
    String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
    try (InputStream bytes = Agent.class.getResourceAsStream(platform + "/libpinwatch.so")) {
      if (bytes == null) {
        throw new UnsatisfiedLinkError("this jar has no agent for " + platform);
      }
      Path library = Files.createTempFile("libpinwatch", ".so");
      try {
        Files.write(library, bytes.readAllBytes());
        load(library);
      } finally {
        Files.delete(library);
      }
    }
  }

  @SuppressWarnings("restricted")
  private static void load(Path library) {
    System.load(library.toAbsolutePath().toString());
  }
}
