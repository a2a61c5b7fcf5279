package pinwatch.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What either annotation asks of a test. */
record Rule(int atLeast, int atMost, OptionalDouble thresholdNanos, List<String> allow,
    boolean countWarmUp, boolean onVirtualThread) {
  private static final Pattern DURATION = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(ns|us|ms|s|m)");
  private static final Map<String, Double> UNITS =
      Map.of("ns", 1.0, "us", 1e3, "ms", 1e6, "s", 1e9, "m", 60e9);
  private static final double JDK_IO_NANOS = 20e6;

  Rule {
    if (atLeast < 0 || atMost < atLeast) {
      throw new ExtensionConfigurationException(
          "no number of pins is at least " + atLeast + " and at most " + atMost);
    }
  }

  /** The rule nearest the test: on its method, its class, or a class around that. */
  static Rule of(ExtensionContext context) {
    return context.getElement().flatMap(Rule::on).orElseGet(
        () -> of(context.getParent().orElseThrow()));
  }

  private static Optional<Rule> on(AnnotatedElement element) {
    Optional<Rule> not = findAnnotation(element, ShouldNotPin.class).map(Rule::from);
    Optional<Rule> should = findAnnotation(element, ShouldPin.class).map(Rule::from);
    if (not.isEmpty() || should.isEmpty()) {
      return not.or(() -> should);
    }
    boolean declaresNot = element.getDeclaredAnnotation(ShouldNotPin.class) != null;
    boolean declaresShould = element.getDeclaredAnnotation(ShouldPin.class) != null;
    if (declaresNot != declaresShould) {
      return declaresNot ? not : should;
    }
    Optional<Rule> inherited =
        !declaresNot && element instanceof Class<?> type && type.getSuperclass() != null
        ? on(type.getSuperclass())
        : Optional.empty();
    return Optional.of(
        inherited.orElseThrow(()
                                  -> new ExtensionConfigurationException(
                                      element + " has both @ShouldPin and @ShouldNotPin")));
  }

  private static Rule from(ShouldNotPin a) {
    return new Rule(0, a.atMost(), nanos(a.threshold()), List.of(a.allow()), a.countWarmUp(),
        a.onVirtualThread());
  }

  private static Rule from(ShouldPin a) {
    return new Rule(a.atLeast(), a.atMost(), nanos(a.threshold()), List.of(a.allow()),
        a.countWarmUp(), a.onVirtualThread());
  }

  private static OptionalDouble nanos(String duration) {
    if (duration.isEmpty()) {
      return OptionalDouble.empty();
    }
    Matcher parts = DURATION.matcher(duration);
    if (!parts.matches()) {
      throw new ExtensionConfigurationException(
          "threshold takes a number with ns, us, ms, s or m, not \"" + duration + "\"");
    }
    return OptionalDouble.of(Double.parseDouble(parts.group(1)) * UNITS.get(parts.group(2)));
  }

  /** Why the pin does not count, if it does not. */
  Optional<String> excuse(Pin pin) {
    if (pin.warmUp() && !countWarmUp) {
      return Optional.of("in warm-up");
    }
    if (pin.nanos() < thresholdNanos.orElse(pin.reason().equals("jdk-io") ? JDK_IO_NANOS : 0)) {
      return Optional.of("under the threshold");
    }
    return allow.stream().anyMatch(pin::isAt) ? Optional.of("allowed") : Optional.empty();
  }

  String expectation() {
    if (atLeast == atMost) {
      return atMost == 0 ? "none" : "exactly " + atMost;
    }
    if (atMost == Integer.MAX_VALUE) {
      return "at least " + atLeast;
    }
    return atLeast == 0 ? "at most " + atMost : atLeast + " to " + atMost;
  }
}
