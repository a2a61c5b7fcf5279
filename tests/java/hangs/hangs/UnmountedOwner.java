package hangs;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;

/**
 * A virtual thread unmounts while it owns a monitor, as it can from JDK 24 on. By the time it is
 * ready to go on, threads that wait for that monitor are pinned to every carrier.
 */
final class UnmountedOwner {
  private static final Registry REGISTRY = new Registry();
  private static final Semaphore GO_ON = new Semaphore(0);

  private UnmountedOwner() {}

  static void awaitedInLoaders() throws Exception {
    Threads.stuck("owner", REGISTRY::update);
    Threads.stuck("pinned-1", new PluginLoader().newPlugin()::run);
    Threads.stuck("pinned-2", new PluginLoader().newPlugin()::run);
    GO_ON.release();
  }

  static void awaitedInInitialiser() throws Exception {
    Threads.stuck("owner", REGISTRY::update);
    Threads.stuck("initialiser", UnmountedOwner::useSettings);
    Threads.running("waiter", UnmountedOwner::useSettings);
    GO_ON.release();
  }

  private static void useSettings() {
    Settings.use();
  }

  private static final class Registry {
    synchronized void update() throws InterruptedException {
      GO_ON.acquire();
    }

    synchronized void read() {}
  }

  private static final class Settings {
    static {
      REGISTRY.read();
    }

    static void use() {}
  }

  public static final class Plugin implements Runnable {
    public Plugin() {}

    @Override
    public void run() {
      Needed.use();
    }
  }

  public static final class Needed {
    private Needed() {}

    public static void use() {}
  }

  private static final class PluginLoader extends ClassLoader {
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.endsWith("$Needed")) {
        REGISTRY.read();
      }
      return super.loadClass(name, resolve);
    }

    Runnable newPlugin() throws IOException, ReflectiveOperationException {
      try (InputStream in = getResourceAsStream("hangs/UnmountedOwner$Plugin.class")) {
        byte[] bytes = in.readAllBytes();
        return (Runnable) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
      }
    }
  }
}
