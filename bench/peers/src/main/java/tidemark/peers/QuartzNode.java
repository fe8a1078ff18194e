package tidemark.peers;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.utils.ConnectionProvider;

/** A clustered scheduler on the JDBC store. */
public final class QuartzNode {
  /** The node is in standby. A value {@code org.quartz.…} in the command overrides Quartz's default. */
  static Scheduler open(Message command) throws SchedulerException {
    var settings = new Properties();
    settings.put("org.quartz.scheduler.instanceName", command.text("scheduler"));
    settings.put("org.quartz.scheduler.instanceId", command.text("node"));
    // The count in Quartz's own quartz.properties, which is not read when settings are given.
    settings.put("org.quartz.threadPool.threadCount", "10");
    settings.put("org.quartz.jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX");
    settings.put("org.quartz.jobStore.driverDelegateClass", "org.quartz.impl.jdbcjobstore.PostgreSQLDelegate");
    settings.put("org.quartz.jobStore.isClustered", "true");
    settings.put("org.quartz.jobStore.dataSource", "main");
    settings.put("org.quartz.dataSource.main.connectionProvider.class", SharedPool.class.getName());
    command.under("org.quartz.").forEach((key, value) -> settings.put("org.quartz." + key, value));
    return new StdSchedulerFactory(settings).getScheduler();
  }

  /** Joins the cluster and fires until the process ends. */
  static Map<String, ?> start(Message command) throws SchedulerException {
    open(command).start();
    return Map.of();
  }

  public static class Report implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      Message.of("fired", Map.of(
          "job", context.getJobDetail().getKey().getName(),
          "trigger", context.getTrigger().getKey().getName(),
          "scheduledAt", context.getScheduledFireTime().getTime(),
          "recovering", context.isRecovering())).print();
    }
  }

  /** Reports its fire and never ends, unless it is the recovery of such a run. */
  @DisallowConcurrentExecution
  public static final class Hold extends Report {
    @Override
    public void execute(JobExecutionContext context) {
      super.execute(context);
      while (!context.isRecovering()) LockSupport.park();
    }
  }

  public static final class SharedPool implements ConnectionProvider {
    @Override
    public Connection getConnection() throws SQLException {
      return Database.pool().getConnection();
    }

    @Override
    public void initialize() {}

    @Override
    public void shutdown() {}
  }
}
