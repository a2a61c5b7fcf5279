package bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A JVM of the driver's own JDK. It answers each line of input with a line of output. */
final class Jvm implements AutoCloseable {
  private static final int DEADLINE_MINUTES = 10;

  private final Process process;
  private final BufferedReader answers;
  private final Map<Path, Long> threadNanos = new HashMap<>();

  Jvm(List<String> flags, String... program) throws IOException {
    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java",
        "-cp", System.getProperty("java.class.path")));
    command.addAll(flags);
    command.addAll(List.of(program));
    process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    answers = process.inputReader();
    CompletableFuture.delayedExecutor(DEADLINE_MINUTES, TimeUnit.MINUTES)
        .execute(process::destroyForcibly);
  }

  double ask() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    return Double.parseDouble(answers.readLine());
  }

  /** Ends the input, and returns the rest of the output. */
  String finish() throws IOException {
    process.getOutputStream().close();
    String rest = String.join("\n", answers.lines().toList());
    int status = process.onExit().join().exitValue();
    if (status != 0)
      throw new IOException("a JVM ended with status " + status + ": " + rest);
    return rest;
  }

  /** Of the threads that live now. */
  double cpuSecondsSinceLast() throws IOException {
    long nanos = 0;
    try (Stream<Path> tasks = Files.list(proc().resolve("task"))) {
      for (Path task : tasks.toList()) {
        long total = Long.parseLong(Files.readString(task.resolve("schedstat")).split(" ")[0]);
        nanos += total - threadNanos.getOrDefault(task, 0L);
        threadNanos.put(task, total);
      }
    }
    return nanos / 1e9;
  }

  double peakMebibytes() throws IOException {
    String status = Files.readString(proc().resolve("status"));
    return Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024.0;
  }

  private Path proc() {
    return Path.of("/proc/" + process.pid());
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
