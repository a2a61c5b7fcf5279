package pinwatch.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

class PinExtensionTest {
  private static final Map<String, String> PARALLEL =
      Map.of("junit.jupiter.execution.parallel.enabled", "true",
          "junit.jupiter.execution.parallel.mode.default", "concurrent",
          "junit.jupiter.execution.parallel.config.strategy", "fixed",
          "junit.jupiter.execution.parallel.config.fixed.parallelism", "4");

  /** Checks that each test ends as its name says, and returns the messages by name. */
  private static Map<String, String> launch(Map<String, String> settings, Class<?>... samples) {
    Map<String, TestExecutionResult> results = new ConcurrentHashMap<>();
    TestExecutionListener collector = new TestExecutionListener() {
      @Override
      public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.getSource().orElse(null) instanceof MethodSource source) {
          results.merge(
              source.getMethodName(), result, (a, b) -> a.getThrowable().isPresent() ? a : b);
        }
      }
    };
    LauncherFactory.create().execute(
        LauncherDiscoveryRequestBuilder.request()
            .selectors(Arrays.stream(samples).map(DiscoverySelectors::selectClass).toList())
            .configurationParameters(settings)
            .build(),
        new TestHistory(), collector);
    assertFalse(results.isEmpty());
    Map<String, String> messages = new ConcurrentHashMap<>();
    results.forEach((name, result) -> {
      String outcome = switch (result.getStatus()) {
        case SUCCESSFUL -> "passes";
        case FAILED -> "fails";
        case ABORTED -> "aborts";
      };
      assertTrue(name.startsWith(outcome), name + ": " + result);
      result.getThrowable().ifPresent(e -> messages.put(name, String.valueOf(e.getMessage())));
    });
    return messages;
  }

  @ParameterizedTest
  @ValueSource(
      classes = {Samples.Excuses.class, Samples.Inheritance.class, Samples.Leftovers.class})
  void
  samplesEndAsTheirNamesSay(Class<?> sample) {
    launch(Map.of(), sample);
  }

  @Test
  void parallelTestsAreNotBlamedForEachOther() {
    launch(PARALLEL, Samples.Noisy.class, Samples.Quiet.class);
  }

  @Test
  void aFailureTellsTheReasonTheCulpritAndTheStack() {
    Map<String, String> messages = launch(Map.of(), Samples.Counts.class);
    String message = messages.get("failsPastTheLimit");
    assertTrue(
        message.startsWith("3 pins, but expected at most 2.\n\n3 pins: native-frame in "), message);
    assertTrue(message.contains("callStackWalk"), message);
    assertTrue(message.contains("at pinwatch.junit.Work.pinned(Work.java:"), message);
    assertEquals("0 pins, but expected at least 1.",
        messages.get("failsForWantOfAPin").lines().findFirst().get());
  }

  @Test
  void shortJdkIoCountsOnlyWhereAThresholdSaysSo() {
    Rule byDefault = new Rule(0, 0, OptionalDouble.empty(), List.of(), false, false);
    Rule strict = new Rule(0, 0, OptionalDouble.of(0), List.of(), false, false);
    Pin brief = new Pin("jdk-io", "a.B.c(B.java:1)", "", 2_000_000, 1, false, 1, "");
    Pin slow = new Pin("jdk-io", "a.B.c(B.java:1)", "", 30_000_000, 1, false, 1, "");
    assertEquals(Optional.of("under the threshold"), byDefault.excuse(brief));
    assertEquals(Optional.empty(), byDefault.excuse(slow));
    assertEquals(Optional.empty(), strict.excuse(brief));
  }

  @Test
  void aMistakenAnnotationIsNamed() {
    Map<String, String> messages = launch(Map.of(), Samples.Mistakes.class);
    assertTrue(messages.get("failsWithoutAUnit").startsWith("threshold takes a number with"));
    assertTrue(messages.get("failsWithBoth").endsWith("has both @ShouldPin and @ShouldNotPin"));
  }
}
