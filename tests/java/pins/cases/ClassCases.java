package cases;

import static cases.Cases.add;
import static cases.Cases.offloaded;
import static tasks.Task.unchecked;

import java.io.IOException;
import java.io.InputStream;

/** Pins by class initialisation and loading. Each can happen only once in a JVM. */
final class ClassCases {
  private static volatile Runnable duringInitialiser;

  private ClassCases() {}

  static void addAll() {
    add("class-init", Slow::touch, Lazy::touch);
    add("class-init-wait", ClassCases::waitForInitialiser, offloaded(Blocking::sleep));
    add("class-init-in-callback", () -> NativeCases.callBack(Nested::touch), Lazy::touch);
    add("class-load",
        ()
            -> needsAClass(new SlowLoader(unchecked(Blocking::sleep))).run(),
        () -> new SlowLoader(unchecked(Blocking::sleep)).loadClass(Needed.class.getName()));
    add("class-load-wait", ClassCases::waitForLoader,
        () -> needsAClass(new SlowLoader(() -> {})).run());
  }

  static final class Slow {
    static {
      unchecked(Blocking::sleep).run();
    }

    static void touch() {}
  }

  static final class Nested {
    static {
      unchecked(Blocking::sleep).run();
    }

    static void touch() {}
  }

  static final class Lazy {
    static void touch() throws InterruptedException {
      Blocking.sleep();
    }
  }

  static final class Awaited {
    static {
      duringInitialiser.run();
    }

    static void touch() {}
  }

  private static void waitForInitialiser() {
    Blocking.startOwner(held -> {
      duringInitialiser = held;
      Awaited.touch();
    });
    Awaited.touch();
  }

  private static void waitForLoader() throws Exception {
    SlowLoader loader = new SlowLoader(() -> {});
    Runnable needs = needsAClass(loader);
    Blocking.startOwner(held -> {
      synchronized (loader) {
        held.run();
  }
});
needs.run();
}

private static Runnable needsAClass(SlowLoader loader) throws Exception {
  return (Runnable) loader.define(Needs.class.getName()).getConstructor().newInstance();
}

public static final class Needs implements Runnable {
  public Needs() {}

  @Override
  public void run() {
    Needed.touch();
  }
}

public static final class Needed {
  private Needed() {}

  public static void touch() {}
}

/** Runs {@code delay} when asked for Needed. It is not parallel capable, so the VM locks it. */
static final class SlowLoader extends ClassLoader {
  private final Runnable delay;

  SlowLoader(Runnable delay) {
    this.delay = delay;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (name.endsWith("$Needed"))
      delay.run();
    return super.loadClass(name, resolve);
  }

  Class<?> define(String name) throws IOException {
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    }
  }
}
}
