package bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What watches a JVM. */
enum Setup {
  NONE("no agent"),
  FLOOR("floor"),
  PINWATCH("pinwatch"),
  SAMPLING("`mounts=off`"),
  JFR("JFR"),
  JFR_PINS("JFR, pins only");

  /** In the working folder. */
  static final Path LOG = Path.of("pins.jsonl");

  private static final String BUILD = System.getProperty("build");
  private static final String QUIET_JFR = "-Xlog:jfr+startup=off";

  final String title;

  Setup(String title) {
    this.title = title;
  }

  List<String> flags() {
    List<String> flags = new ArrayList<>(
        List.of("--enable-native-access=ALL-UNNAMED", "-Djava.library.path=" + BUILD));
    if (Runtime.version().feature() >= 24)
      flags.add("--sun-misc-unsafe-memory-access=allow");
    switch (this) {
      case NONE -> {
      }
      case FLOOR -> flags.add("-agentpath:" + BUILD + "/libfloor_agent.so");
      case PINWATCH -> flags.add("-agentpath:" + BUILD + "/libpinwatch.so=file=" + LOG);
      case SAMPLING ->
        flags.add("-agentpath:" + BUILD + "/libpinwatch.so=file=/dev/null,mounts=off");
      case JFR -> flags.addAll(List.of(QUIET_JFR, "-XX:StartFlightRecording"));
      case JFR_PINS -> {
        flags.add(QUIET_JFR);
        flags.add("-XX:StartFlightRecording:settings=none,+jdk.VirtualThreadPinned#enabled=true");
      }
    }
    return flags;
  }
}
