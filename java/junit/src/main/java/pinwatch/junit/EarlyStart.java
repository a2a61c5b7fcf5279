package pinwatch.junit;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import java.lang.reflect.AnnotatedElement;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/**
 * Starts the agent before the first test, if any test will need it. The agent can hook only JNI
 * methods that have not been called yet, and a verdict should not depend on the order of the tests.
 */
public final class EarlyStart implements TestExecutionListener {
  /** For JUnit's service loader. */
  public EarlyStart() {}

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    if (plan.countTestIdentifiers(
            test -> test.getSource().filter(EarlyStart::isWatched).isPresent())
        == 0) {
      return;
    }
    try {
      Agent.get().closeWindow(Agent.get().openWindow());
    } catch (IllegalStateException ignored) {
      // Each watched test tries again, and fails with the cause.
    }
  }

  private static boolean isWatched(TestSource source) {
    try {
      AnnotatedElement element = source instanceof MethodSource method ? method.getJavaMethod()
          : source instanceof ClassSource type                         ? type.getJavaClass()
                                                                       : null;
      return isAnnotated(element, ShouldNotPin.class) || isAnnotated(element, ShouldPin.class);
    } catch (JUnitException notJava) {
      return false;
    }
  }
}
