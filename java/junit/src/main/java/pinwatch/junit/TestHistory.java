package pinwatch.junit;

import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Remembers which test ran when each thread was made, so that a thread which one test leaves behind
 * is not held against the next. JUnit finds this listener by itself, and shows it every test, with
 * an annotation or without.
 */
public final class TestHistory implements TestExecutionListener {
  // Past this the oldest tests are forgotten, and their threads count as everyone's.
  private static final int MAX_PERIODS = 100_000;
  private static final String NO_TEST = "";
  // A frame's class and method; for a lambda, the method that it is written in.
  private static final Pattern FRAME =
      Pattern.compile("(?m)^\\s*at (?:\\S*/)?(\\S+)\\.(?:lambda\\$)?([^.$(]+)(?:\\$\\d+)?\\(");

  private static final Object LOCK = new Object();
  // Thread ids only grow, so an id dates its thread. Tests are named "class.method".
  private static final NavigableMap<Long, String> TEST_FROM_THREAD_ID = new TreeMap<>();
  private static final Set<String> TESTS = new HashSet<>(); // No more than there are test methods.
  private static final SequencedMap<TestIdentifier, String> RUNNING = new LinkedHashMap<>();

  /** For JUnit's service loader. */
  public TestHistory() {}

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.getSource().orElse(null) instanceof MethodSource source) {
      synchronized (LOCK) {
        RUNNING.put(test, nameOf(source));
        beginPeriod();
      }
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    synchronized (LOCK) {
      if (RUNNING.remove(test) != null) {
        beginPeriod();
      }
    }
  }

  private static void beginPeriod() {
    String test = RUNNING.isEmpty() ? NO_TEST : RUNNING.lastEntry().getValue();
    TESTS.add(test);
    TEST_FROM_THREAD_ID.put(nextThreadId(), test);
    if (TEST_FROM_THREAD_ID.size() > MAX_PERIODS) {
      TEST_FROM_THREAD_ID.pollFirstEntry();
    }
  }

  private static String nameOf(MethodSource source) {
    try {
      return nameOf(source.getJavaMethod());
    } catch (JUnitException notJava) { // Other engines name their tests freely.
      return source.getClassName() + "." + source.getMethodName();
    }
  }

  static String nameOf(Method test) {
    return test.getDeclaringClass().getName() + "." + test.getName();
  }

  /** Greater than the id of any thread so far, and less than any to come. */
  static long nextThreadId() {
    return Thread.ofPlatform()
        .inheritInheritableThreadLocals(false)
        .name("")
        .unstarted(() -> {})
        .threadId();
  }

  /**
   * The earlier test that the pin belongs to, if any. A test's method on the stack decides; without
   * one, the test in which the thread was made. Threads made between tests serve whichever runs.
   *
   * @param firstThreadId {@link #nextThreadId} as {@code test} began
   */
  static Optional<String> otherOwner(Pin pin, String test, long firstThreadId) {
    List<String> methods =
        FRAME.matcher(pin.text()).results().map(m -> m.group(1) + "." + m.group(2)).toList();
    synchronized (LOCK) {
      Map.Entry<Long, String> period = TEST_FROM_THREAD_ID.floorEntry(pin.threadId());
      Optional<String> maker =
          pin.threadId() > firstThreadId || period == null || period.getValue().equals(NO_TEST)
          ? Optional.empty()
          : Optional.of(period.getValue());
      if (methods.contains(test)) {
        return maker.filter(test::equals); // An earlier repetition of this test.
      }
      return methods.stream().filter(TESTS::contains).findFirst().or(() -> maker);
    }
  }
}
