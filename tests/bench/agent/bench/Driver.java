package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Measures the named loads, or all, under each set-up, and prints a table. */
public final class Driver {
  private static final List<String> ALL = List.of(
      "service", "http", "pins", "yield", "park", "jni", "idle", "start", "threads", "stacks");
  private static final int LAUNCHES = Integer.getInteger("launches", 3);

  private Driver() {}

  public static void main(String[] arguments) throws Exception {
    Row.printHead();
    for (String load : arguments.length == 0 ? ALL : List.of(arguments)) {
      switch (load) {
        case "service" -> throughput(load, 40, "a service, throughput");
        case "http" -> throughput(load, 8, "an HTTP server, throughput");
        case "pins" -> throughput(load, 30, "10,000 short pins a second, throughput");
        case "yield" -> jmh("yields").printRatios("a yield, time", "ns", Setup.FLOOR);
        case "park" -> jmh("parks").printRatios("two parks, time", "ns", Setup.FLOOR);
        case "jni" -> jmh("emptyJni").printRatios("an empty JNI call, time", "ns", Setup.NONE);
        case "idle" -> idle();
        case "start" -> startUp();
        case "threads" -> memory(load, "a million virtual threads, peak memory");
        case "stacks" -> memory(load, "100,000 distinct stacks, peak memory");
        default -> throw new IllegalArgumentException(load + " is not one of " + ALL);
      }
    }
  }

  private static Map<Setup, Jvm> launchAll(String... program) throws IOException {
    Files.deleteIfExists(Setup.LOG);
    Map<Setup, Jvm> jvms = new EnumMap<>(Setup.class);
    for (Setup setup : Setup.values()) {
      jvms.put(setup, new Jvm(setup.flags(), program));
      jvms.get(setup).ask();
    }
    return jvms;
  }

  /**
   * The JVMs take short turns, so that the machine's changes of pace reach them all alike. Returns
   * how many pins the one with pinwatch made.
   */
  private static long takeTurns(Row row, int turns, String... program) throws Exception {
    Map<Setup, Jvm> jvms = launchAll(program);
    new Row().measure(4, setup -> jvms.get(setup).ask());
    row.measure(turns, setup -> jvms.get(setup).ask());
    long pins = Long.parseLong(jvms.remove(Setup.PINWATCH).finish());
    for (Jvm jvm : jvms.values()) jvm.finish();
    return pins;
  }

  private static void throughput(String load, int turns, String title) throws Exception {
    Row row = new Row();
    long made = 0;
    long counted = 0;
    for (int launch = 0; launch < LAUNCHES; launch++) {
      made += takeTurns(row, turns, "bench.Loads", load);
      counted += countedPins();
    }
    if (made > 0)
      title += " (%,d of %,d counted)".formatted(counted, made);
    row.printRatios(title, "a second", Setup.NONE);
  }

  private static long countedPins() throws IOException {
    Matcher site = Pattern.compile("\"native-frame\".*?\"count\":(\\d+)")
                       .matcher(Files.readAllLines(Setup.LOG).getLast());
    return site.find() ? Long.parseLong(site.group(1)) : 0;
  }

  /** With one carrier, the time is that of the switch and not of waking another core. */
  private static Row jmh(String benchmark) throws Exception {
    Row row = new Row();
    for (int launch = 0; launch < LAUNCHES; launch++) {
      takeTurns(row, 12, "-Djdk.virtualThreadScheduler.parallelism=1", "-Djmh.executor=VIRTUAL",
          "-Djmh.ignoreLock=true", "jmh.Small", benchmark);
    }
    return row;
  }

  private static void idle() throws Exception {
    Map<Setup, Jvm> jvms = launchAll("bench.Loads", "start");
    Thread.sleep(3_000);
    new Row().measure(1, setup -> jvms.get(setup).cpuSecondsSinceLast());
    Row row = new Row();
    for (int round = 0; round < 4; round++) {
      Thread.sleep(5_000);
      row.measure(1, setup -> jvms.get(setup).cpuSecondsSinceLast() / 5 * 100);
    }
    for (Jvm jvm : jvms.values()) jvm.finish();
    row.printDifferences("an idle JVM, share of a core", "%");
  }

  private static void startUp() throws Exception {
    Row row = new Row().measure(7 * LAUNCHES, setup -> {
      long start = System.nanoTime();
      try (Jvm jvm = new Jvm(setup.flags(), "bench.Loads", "start")) {
        jvm.ask();
        double millis = (System.nanoTime() - start) / 1e6;
        jvm.finish();
        return millis;
      }
    });
    row.printDifferences("start-up, until a virtual thread has run", "ms");
  }

  /** The heap is fixed and touched beforehand, so that what differs is native memory. */
  private static void memory(String load, String title) throws Exception {
    Row row = new Row().measure(Math.min(LAUNCHES, 2), setup -> {
      List<String> flags = new ArrayList<>(setup.flags());
      flags.addAll(List.of("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch"));
      try (Jvm jvm = new Jvm(flags, "bench.Loads", load)) {
        jvm.ask();
        return jvm.peakMebibytes();
      }
    });
    row.printDifferences(title, "MiB");
  }
}
