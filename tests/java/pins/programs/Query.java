package programs;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** One long SQLite query on a virtual thread. */
public final class Query {
  private static final String COUNT =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000000) "
      + "SELECT count(*) FROM n";

  private Query() {}

  public static void main(String[] arguments) throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
      Thread.ofVirtual().name("query").start(() -> count(connection)).join();
    }
  }

  private static void count(Connection connection) {
    try (Statement statement = connection.createStatement()) {
      ResultSet rows = statement.executeQuery(COUNT); // The line to change.
      rows.next();
      System.out.println(rows.getLong(1));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
