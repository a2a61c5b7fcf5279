package pinwatch.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Fails a test in which a virtual thread pins its carrier. On a class it applies to each test, in
 * subclasses and nested classes too; the annotation nearest the test wins. Under parallel execution
 * the class runs alone.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(PinExtension.class)
@Isolated
public @interface ShouldNotPin {
  /** How many pins to tolerate. */
  int atMost() default 0;

  /**
   * Shorter pins do not count. A number with ns, us, ms, s or m. By default every pin counts, but
   * {@code jdk-io} only from 20 ms: shorter ones are seen by chance, and would make tests flaky.
   */
  String threshold() default "";

  /**
   * Pins that do not count: a reason, such as {@code jdk-io}, or the package, class or method of a
   * culprit or caller, such as {@code org.sqlite}.
   */
  String[] allow() default {};

  /** Whether pins count that happen only once, as a class is loaded or initialised. */
  boolean countWarmUp() default false;

  /** Whether to run the test method itself on a virtual thread. */
  boolean onVirtualThread() default false;
}
