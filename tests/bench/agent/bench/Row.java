package bench;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/** One load's readings. Each round has one of each set-up, and is compared within itself. */
final class Row {
  interface Reading {
    double of(Setup setup) throws Exception;
  }

  private final List<Map<Setup, Double>> rounds = new ArrayList<>();

  static void printHead() {
    StringBuilder head = new StringBuilder("| JDK " + Runtime.version().feature() + " |");
    for (Setup setup : Setup.values()) head.append(' ').append(setup.title).append(" |");
    System.out.println(head + "\n|"
        + " --- |".repeat(Setup.values().length + 1));
  }

  /** Each round begins with another set-up, so that none always follows the same one. */
  Row measure(int count, Reading reading) throws Exception {
    Setup[] setups = Setup.values();
    for (int done = 0; done < count; done++) {
      Map<Setup, Double> round = new EnumMap<>(Setup.class);
      for (int i = 0; i < setups.length; i++) {
        Setup setup =
            setups[Math.floorMod(rounds.size() + (done % 2 == 0 ? i : -i), setups.length)];
        round.put(setup, reading.of(setup));
      }
      rounds.add(round);
    }
    return this;
  }

  void printRatios(String title, String unit, Setup base) {
    print(title, unit, base, "%.3f", (value, of) -> value / of);
  }

  void printDifferences(String title, String unit) {
    print(title, unit, Setup.NONE, "%+.2f", (value, of) -> value - of);
  }

  /** The base's own median; for the others, the median comparison and its 95% interval. */
  private void print(
      String title, String unit, Setup base, String format, DoubleBinaryOperator by) {
    StringBuilder line = new StringBuilder("| " + title + " |");
    for (Setup setup : Setup.values()) {
      double[] values =
          rounds.stream()
              .mapToDouble(
                  r -> setup == base ? r.get(base) : by.applyAsDouble(r.get(setup), r.get(base)))
              .sorted()
              .toArray();
      int last = values.length - 1;
      double median = (values[last / 2] + values[(last + 1) / 2]) / 2;
      int low = (int) Math.max(0, values.length / 2.0 - 0.98 * Math.sqrt(values.length));
      if (setup == base) {
        line.append(
            String.format(Locale.ROOT, median < 100 ? " %.2f %s |" : " %,.0f %s |", median, unit));
      } else {
        line.append(String.format(Locale.ROOT, " %s (%s to %s) |".formatted(format, format, format),
            median, values[low], values[last - low]));
      }
    }
    System.out.println(line);
  }
}
