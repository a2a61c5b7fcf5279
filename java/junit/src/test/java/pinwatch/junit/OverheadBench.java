package pinwatch.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.time.Duration;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** What watching adds to a test. Run by tests/bench/junit.sh, and not with the tests. */
class OverheadBench {
  private static final int TESTS = 20;

  static class Bare {
    @RepeatedTest(TESTS)
    void test() throws InterruptedException {
      Work.inVirtualThread(Thread::yield);
    }
  }

  @ShouldNotPin
  static class Watched extends Bare {}

  static class Recorded extends Bare {
    private RecordingStream stream;

    @BeforeEach
    void start() {
      stream = new RecordingStream();
      stream.enable("jdk.VirtualThreadPinned").withThreshold(Duration.ZERO).withStackTrace();
      stream.startAsync();
    }

    @AfterEach
    void awaitTheEvents() {
      stream.stop();
      stream.close();
    }
  }

  private static double millisPerTest(Class<?> tests) {
    SummaryGeneratingListener summary = new SummaryGeneratingListener();
    long start = System.nanoTime();
    LauncherFactory.create().execute(
        LauncherDiscoveryRequestBuilder.request().selectors(selectClass(tests)).build(),
        new TestHistory(), summary);
    long nanos = System.nanoTime() - start;
    assertEquals(TESTS, summary.getSummary().getTestsSucceededCount());
    return nanos / 1e6 / TESTS;
  }

  @Test
  void printTable() {
    millisPerTest(Bare.class);
    double bare = millisPerTest(Bare.class);
    double cold = millisPerTest(Watched.class) - bare;
    double watched = millisPerTest(Watched.class) - bare;
    double recorded = millisPerTest(Recorded.class) - bare;
    System.out.printf("| JDK %d | added to a test | of JFR's |%n| --- | --- | --- |%n",
        Runtime.version().feature());
    String row = "| %s | %.2f ms | %.2f%% |%n";
    System.out.printf(row, "`@ShouldNotPin`", watched, 100 * watched / recorded);
    System.out.printf(row, "the same, with the agent's loading spread over " + TESTS + " tests",
        cold, 100 * cold / recorded);
    System.out.printf(row, "a JFR recording stream for each test", recorded, 100.0);
  }
}
