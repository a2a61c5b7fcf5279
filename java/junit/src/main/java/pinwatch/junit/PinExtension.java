package pinwatch.junit;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Watches while a test method runs, and holds its pins against its {@link Rule}. */
final class PinExtension implements BeforeEachCallback, BeforeTestExecutionCallback,
                                    AfterTestExecutionCallback, InvocationInterceptor {
  private static final String FIRST_THREAD_ID = "first thread id";
  private static final String WINDOW = "window";

  @Override
  public void beforeEach(ExtensionContext context) {
    store(context).put(FIRST_THREAD_ID, TestHistory.nextThreadId());
  }

  @Override
  public void beforeTestExecution(ExtensionContext context) {
    store(context).put(Rule.class, Rule.of(context));
    store(context).put(WINDOW, Agent.get().openWindow());
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    Long window = store(context).remove(WINDOW, Long.class);
    if (window == null) {
      return; // The test has already failed for want of one.
    }
    Rule rule = store(context).get(Rule.class, Rule.class);
    String test = TestHistory.nameOf(context.getRequiredTestMethod());
    long firstThreadId = store(context).get(FIRST_THREAD_ID, Long.class);
    Tally tally = new Tally();
    Set<String> others = new TreeSet<>();
    for (Pin pin : Agent.get().closeWindow(window)) {
      Optional<String> excuse = rule.excuse(pin);
      if (excuse.isEmpty()) {
        excuse = TestHistory.otherOwner(pin, test, firstThreadId)
                     .map(owner -> "left behind by " + owner);
        excuse.ifPresent(why -> others.add(pin.site() + ", on a thread " + why));
      }
      excuse.ifPresentOrElse(why -> tally.excuse(pin, why), () -> tally.count(pin));
    }
    others.forEach(
        other -> System.err.println("pinwatch: not held against " + test + ": " + other));
    // A test that failed or was aborted may not have come as far as its pin.
    boolean tooFew = tally.total() < rule.atLeast() && context.getExecutionException().isEmpty();
    if (tooFew || tally.total() > rule.atMost()) {
      Assertions.fail(tally.describe(rule.expectation()));
    }
  }

  @Override
  public void interceptTestMethod(Invocation<Void> test, ReflectiveInvocationContext<Method> method,
      ExtensionContext context) throws Throwable {
    run(test, context);
  }

  @Override
  public void interceptTestTemplateMethod(Invocation<Void> test,
      ReflectiveInvocationContext<Method> method, ExtensionContext context) throws Throwable {
    run(test, context);
  }

  @Override
  public void interceptDynamicTest(Invocation<Void> test, DynamicTestInvocationContext dynamic,
      ExtensionContext context) throws Throwable {
    run(test, context);
  }

  private static void run(Invocation<Void> test, ExtensionContext context) throws Throwable {
    if (!store(context).get(Rule.class, Rule.class).onVirtualThread()) {
      test.proceed();
      return;
    }
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Thread thread = Thread.ofVirtual().name(context.getDisplayName()).start(() -> {
      try {
        test.proceed();
      } catch (Throwable thrown) {
        failure.set(thrown);
      }
    });
    try {
      thread.join();
    } catch (InterruptedException timedOut) {
      thread.interrupt();
      throw timedOut;
    }
    if (failure.get() != null) {
      throw failure.get();
    }
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(PinExtension.class));
  }
}
