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
 * Fails a test in which no virtual thread pins its carrier. Applies as {@link ShouldNotPin} does.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(PinExtension.class)
@Isolated
public @interface ShouldPin {
  /** The fewest pins that pass. */
  int atLeast() default 1;

  /** The most pins that pass. */
  int atMost() default Integer.MAX_VALUE;

  /** See {@link ShouldNotPin#threshold}. */
  String threshold() default "";

  /** See {@link ShouldNotPin#allow}. */
  String[] allow() default {};

  /** See {@link ShouldNotPin#countWarmUp}. */
  boolean countWarmUp() default false;

  /** See {@link ShouldNotPin#onVirtualThread}. */
  boolean onVirtualThread() default false;
}
