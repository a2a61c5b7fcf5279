package shop;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** SQLite, behind HikariCP. */
@Repository
class Sales {
  private static final String BESTSELLER =
      "SELECT product FROM sale GROUP BY product ORDER BY sum(cents) DESC LIMIT 1";

  private final JdbcClient database;

  Sales(JdbcClient database) {
    this.database = database;
  }

  String bestseller() {
    return database.sql(BESTSELLER).query(String.class).single();
  }
}
