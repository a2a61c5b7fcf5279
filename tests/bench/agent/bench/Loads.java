package bench;

import java.util.concurrent.Callable;

/**
 * Runs one turn of the named load for each line of input, and prints its figure. At the end it
 * prints how many short pins it has made.
 */
public final class Loads {
  private Loads() {}

  public static void main(String[] arguments) throws Exception {
    Callable<Double> turn = switch (arguments[0]) {
      case "service" -> new Service(0)::turn;
      case "pins" -> new Service(10_000)::turn;
      case "http" -> new Http()::turn;
      case "start" -> () -> Crowds.park(1);
      case "threads" -> () -> Crowds.park(1_000_000);
      case "stacks" -> () -> Crowds.pinInDistinctStacks(100_000);
      default -> throw new IllegalArgumentException(arguments[0]);
    };
    answer(turn);
  }

  public static void answer(Callable<Double> turn) throws Exception {
    while (System.in.read() >= 0) System.out.println(turn.call());
    System.out.println(Service.PINS.sum());
    System.exit(0);
  }
}
