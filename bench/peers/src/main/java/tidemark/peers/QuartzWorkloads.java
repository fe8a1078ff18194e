package tidemark.peers;

import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.springframework.jdbc.core.JdbcTemplate;

/** The benchmark's work for Quartz. One measurement runs at a time. */
public final class QuartzWorkloads {
  private static final int JOBS = 100;
  private static final Semaphore FIRES = new Semaphore(0);
  private static final Queue<Duration> LATENESS = new ConcurrentLinkedQueue<>();

  /** Stores triggers that are each due once. */
  static Map<String, ?> backlog(Message command) throws Exception {
    var due = Instant.now().minusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
    var yearly = DateTimeFormatter.ofPattern("s m H d M ?").format(due.atZone(ZoneOffset.UTC));
    // However long the backlog takes, no trigger goes through the slower misfire handling.
    var schedule = command.flag("cron")
        ? cronSchedule(yearly).inTimeZone(TimeZone.getTimeZone("UTC")).withMisfireHandlingInstructionIgnoreMisfires()
        : simpleSchedule().withMisfireHandlingInstructionIgnoreMisfires();
    store(command, index -> newTrigger().startAt(Date.from(due)).withSchedule(schedule));
    return Map.of();
  }

  /** Times a backlog from the start of firing until the last completion is stored. */
  static Map<String, ?> drain(Message command) throws Exception {
    var elapsed = fireAll(command);
    return Map.of("ms", milliseconds(elapsed), "fires", LATENESS.size());
  }

  /** Gives the lateness of each of a row of one-shot triggers, the first of them due after leadMs. */
  static Map<String, ?> lateness(Message command) throws Exception {
    long first = System.currentTimeMillis() + command.number("leadMs");
    store(command, index -> newTrigger().startAt(new Date(first + (long) index * command.number("everyMs"))));
    fireAll(command);
    return Map.of("latenessMs", LATENESS.stream().map(QuartzWorkloads::milliseconds).collect(Collectors.joining(",")));
  }

  /** Starts a node that runs a recoverable job until it is killed. */
  static Map<String, ?> hold(Message command) throws SchedulerException {
    var scheduler = QuartzNode.open(command);
    var job = newJob(QuartzNode.Hold.class).withIdentity("hold").requestRecovery().storeDurably().build();
    scheduler.scheduleJob(job, Set.of(newTrigger().withIdentity("held").build()), true);
    scheduler.start();
    return Map.of();
  }

  private static Duration fireAll(Message command) throws Exception {
    var scheduler = QuartzNode.open(command);
    try {
      LATENESS.clear();
      var jdbc = new JdbcTemplate(Database.pool());
      // Firing begins as this returns. Joining the cluster, which comes first, is not timed.
      scheduler.start();
      long start = System.nanoTime();
      FIRES.acquire(command.number("triggers"));
      var unfinished = "select exists (select from qrtz_fired_triggers where sched_name = ?)";
      while (jdbc.queryForObject(unfinished, Boolean.class, command.text("scheduler"))) Thread.sleep(1);
      return Duration.ofNanos(System.nanoTime() - start);
    } finally {
      scheduler.shutdown(true);
    }
  }

  private static void store(Message command, IntFunction<TriggerBuilder<?>> trigger) throws SchedulerException {
    int count = command.number("triggers");
    var schedule = new HashMap<JobDetail, Set<? extends Trigger>>();
    for (int job = 0; job < JOBS; job++) {
      var triggers = new HashSet<Trigger>();
      for (int i = job; i < count; i += JOBS) triggers.add(trigger.apply(i).withIdentity("trigger-" + i).build());
      schedule.put(newJob(Count.class).withIdentity("job-" + job).storeDurably().build(), triggers);
    }
    var scheduler = QuartzNode.open(command);
    scheduler.scheduleJobs(schedule, false);
    scheduler.shutdown();
    new JdbcTemplate(Database.pool())
        .execute("analyze qrtz_triggers, qrtz_simple_triggers, qrtz_cron_triggers, qrtz_job_details");
  }

  private static String milliseconds(Duration duration) {
    return Double.toString(duration.toNanos() / 1e6);
  }

  public static final class Count implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      LATENESS.add(Duration.between(context.getScheduledFireTime().toInstant(), Instant.now()));
      FIRES.release();
    }
  }
}
