package pinwatch.junit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One test's pins, and the words for them. */
final class Tally {
  private static final int SITES_IN_FULL = 5;
  private static final int SITES_LISTED = 20;

  private final List<Pin> counted = new ArrayList<>();
  private final Map<String, Long> excused = new TreeMap<>();

  void count(Pin pin) {
    counted.add(pin);
  }

  void excuse(Pin pin, String why) {
    excused.merge(why, pin.count(), Long::sum);
  }

  long total() {
    return countOf(counted);
  }

  /** Sites by time, each with its longest pin in full. */
  String describe(String expectation) {
    StringBuilder text = new StringBuilder(pins(total()) + ", but expected " + expectation + ".");
    List<List<Pin>> sites =
        new ArrayList<>(counted.stream().collect(groupingBy(Pin::site)).values());
    sites.sort(Comparator.comparingLong(site -> - site.stream().mapToLong(Pin::nanos).sum()));
    for (int i = 0; i < Math.min(sites.size(), SITES_LISTED); i++) {
      Pin longest = sites.get(i).stream().max(Comparator.comparingLong(Pin::nanos)).orElseThrow();
      text.append("\n\n").append(pins(countOf(sites.get(i)))).append(": ").append(longest.site());
      if (i < SITES_IN_FULL) {
        text.append('\n').append(longest.text().stripTrailing());
      }
    }
    if (sites.size() > SITES_LISTED) {
      text.append("\n\nSites not shown: ").append(sites.size() - SITES_LISTED);
    }
    if (!excused.isEmpty()) {
      text.append(excused.entrySet()
              .stream()
              .map(e -> e.getValue() + " " + e.getKey())
              .collect(joining(", ", "\n\nNot counted: ", ".")));
    }
    return text.toString();
  }

  private static long countOf(List<Pin> pins) {
    return pins.stream().mapToLong(Pin::count).sum();
  }

  private static String pins(long count) {
    return count + (count == 1 ? " pin" : " pins");
  }
}
