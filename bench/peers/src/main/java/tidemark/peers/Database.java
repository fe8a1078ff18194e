package tidemark.peers;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The database that JDBC_URL names, behind HikariCP at its defaults, as under Spring Boot. */
final class Database {
  private static final Map<Boolean, DataSource> POOLS = new ConcurrentHashMap<>();

  static DataSource pool() {
    return pool(false);
  }

  static DataSource pool(boolean rewriteBatches) {
    return POOLS.computeIfAbsent(rewriteBatches, rewrite -> {
      var pool = new HikariDataSource();
      pool.setJdbcUrl(System.getenv("JDBC_URL"));
      pool.addDataSourceProperty("reWriteBatchedInserts", rewrite.toString());
      return pool;
    });
  }

  /** Runs one of the DDL scripts that the libraries ship. */
  static Map<String, ?> runScript(String resource) {
    new ResourceDatabasePopulator(new ClassPathResource(resource)).execute(pool());
    return Map.of();
  }
}
