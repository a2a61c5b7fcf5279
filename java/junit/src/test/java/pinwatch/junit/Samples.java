package pinwatch.junit;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static pinwatch.junit.Work.free;
import static pinwatch.junit.Work.inVirtualThread;
import static pinwatch.junit.Work.pinned;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;

/** Tests for {@link PinExtensionTest} to launch. Each one's name begins with how it must end. */
final class Samples {
  private Samples() {}

  static class Counts {
    @Test
    @ShouldNotPin
    void failsOnAShortPin() throws Exception {
      inVirtualThread(() -> pinned(2));
    }

    @Test
    @ShouldNotPin
    void passesWithoutOne() throws Exception {
      inVirtualThread(() -> free(30));
    }

    @Test
    @ShouldNotPin
    void passesOnAPlatformThread() {
      pinned(2);
    }

    @Test
    @ShouldNotPin(atMost = 2)
    void passesAtTheLimit() throws Exception {
      pin(2);
    }

    @Test
    @ShouldNotPin(atMost = 2)
    void failsPastTheLimit() throws Exception {
      pin(3);
    }

    @Test
    @ShouldPin(atLeast = 3, atMost = 3)
    void passesOnTheExactCount() throws Exception {
      pin(3);
    }

    @Test
    @ShouldPin
    void failsForWantOfAPin() throws Exception {
      inVirtualThread(() -> free(2));
    }

    @Test
    @ShouldPin
    void abortsBeforeItsPin() {
      abort();
    }

    private static void pin(int times) throws InterruptedException {
      for (int i = 0; i < times; i++) {
        inVirtualThread(() -> pinned(2));
      }
    }
  }

  static class Excuses {
    @Test
    @ShouldNotPin(threshold = "1m")
    void passesUnderTheThreshold() throws Exception {
      inVirtualThread(() -> pinned(2));
    }

    @Test
    @ShouldNotPin(threshold = "1.5ms")
    void failsOverTheThreshold() throws Exception {
      inVirtualThread(() -> pinned(5));
    }

    @Test
    @ShouldNotPin(allow = "native-frame")
    void passesForAnAllowedReason() throws Exception {
      inVirtualThread(() -> pinned(2));
    }

    @Test
    @ShouldNotPin(allow = "java.lang.StackStreamFactory")
    void passesAtAnAllowedClass() throws Exception {
      inVirtualThread(() -> pinned(2));
    }

    @Test
    @ShouldNotPin(allow = "java.lang.Stack")
    void failsWhereOnlyTheNameBeginsAlike() throws Exception {
      inVirtualThread(() -> pinned(2));
    }

    @Test
    @ShouldNotPin
    void passesOnWarmUp() throws Exception {
      inVirtualThread(Forgiven::new);
    }

    @Test
    @ShouldNotPin(countWarmUp = true)
    void failsOnCountedWarmUp() throws Exception {
      inVirtualThread(Counted::new);
    }

    static class Forgiven {
      static {
        free(5);
      }
    }

    static class Counted {
      static {
        free(5);
      }
    }
  }

  static class Mistakes {
    @Test
    @ShouldNotPin(threshold = "5")
    void failsWithoutAUnit() {}

    @Test
    @ShouldNotPin
    @ShouldPin(atLeast = 0)
    void failsWithBoth() {}
  }

  @ShouldPin
  abstract static class Pinning {}

  @ShouldNotPin(onVirtualThread = true)
  abstract static class NotPinning extends Pinning {}

  static class Inheritance extends NotPinning {
    @BeforeEach
    void setUpIsNotWatched() throws Exception {
      inVirtualThread(() -> pinned(1));
    }

    @RepeatedTest(2)
    void passesByTheNearerClass() {
      assertTrue(Thread.currentThread().isVirtual());
    }

    @Test
    void failsByItsOwnException() {
      throw new IllegalStateException();
    }

    @Test
    @ShouldPin(onVirtualThread = true)
    void passesByItsOwnAnnotation() {
      pinned(2);
    }

    @TestFactory
    @ShouldPin(onVirtualThread = true)
    Stream<DynamicTest> passesByItsDynamicTests() {
      return Stream.of(DynamicTest.dynamicTest("pins", () -> pinned(2)));
    }

    @Nested
    class Inner {
      @Test
      void failsByTheOuterClass() {
        pinned(2);
      }
    }
  }

  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  static class Leftovers {
    private static final Runnable PIN = () -> pinned(2);
    private static ExecutorService shared;
    private static ExecutorService leftover;
    private static Runnable leftoverTask;

    private static ExecutorService startWorker() {
      ExecutorService worker = Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());
      worker.execute(() -> {});
      return worker;
    }

    @BeforeAll
    static void startShared() {
      shared = startWorker();
    }

    @AfterAll
    static void stop() {
      shared.close();
      leftover.close();
    }

    @Test
    @Order(1)
    void passesAndLeavesWorkBehind() {
      leftover = startWorker();
      leftoverTask = () -> pinned(2);
    }

    @Test
    @ShouldNotPin
    void passesWhileTheLeftoverThreadPins() throws Exception {
      leftover.submit(PIN).get();
    }

    @Test
    @ShouldNotPin
    void passesWhileTheLeftoverTaskPins() throws Exception {
      inVirtualThread(leftoverTask);
    }

    @Test
    @ShouldNotPin
    void failsWhenItsOwnCodePinsThatThread() throws Exception {
      leftover.submit(() -> pinned(2)).get();
    }

    @Test
    @ShouldNotPin
    void failsWhenTheSharedThreadPins() throws Exception {
      shared.submit(PIN).get();
    }
  }

  static class Noisy {
    @RepeatedTest(20)
    void passesUnwatched() throws Exception {
      inVirtualThread(Leftovers.PIN);
    }
  }

  static class Quiet {
    @RepeatedTest(5)
    @ShouldNotPin
    void passesBesideNoise() throws Exception {
      inVirtualThread(() -> free(10));
    }

    @RepeatedTest(20)
    void passesAsNoiseInTheSameClass() throws Exception {
      inVirtualThread(Leftovers.PIN);
    }
  }
}
