package tidemark.peers;

import java.util.Map;
import java.util.concurrent.Semaphore;
import org.springframework.batch.core.converter.DefaultJobParametersConverter;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.partition.support.SimplePartitioner;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.jdbc.core.JdbcTemplate;

/** Jobs that fail, wait and skip where the launching command says. Those switches are no job parameters. */
final class ScenarioJobs {
  private static final Semaphore RELEASES = new Semaphore(0);

  private final Message switches;
  private final Batch batch;
  private final JdbcTemplate jdbc = new JdbcTemplate(Database.pool());

  private ScenarioJobs(Message switches) throws Exception {
    this.switches = switches;
    this.batch = Batch.on(Database.pool(), switches);
  }

  /** Runs a job to its end. A restart is a launch with the same identifying parameters. */
  static Map<String, ?> launch(Message command) throws Exception {
    var jobs = new ScenarioJobs(command);
    var parameters = new DefaultJobParametersConverter().getJobParameters(command.under("param."));
    try {
      var execution = jobs.batch.operator().start(jobs.job(command.text("job")), parameters);
      return Map.of("execution", execution.getId(), "status", execution.getStatus());
    } catch (JobExecutionException refusal) {
      return Map.of("refused", refusal.getClass().getSimpleName());
    }
  }

  static Map<String, ?> release() {
    RELEASES.release();
    return Map.of();
  }

  static Map<String, ?> stop(Message command) throws Exception {
    var batch = Batch.on(Database.pool(), command);
    batch.operator().stop(batch.repository().getJobExecution(command.number("execution")));
    return Map.of();
  }

  private Job job(String name) {
    var job = batch.job(name);
    return switch (name) {
      case "copyWindow" -> job.start(copyRows()).build();
      case "twoSteps" -> job.start(task("first")).next(task("second")).build();
      case "partitioned" -> job.start(partitioned()).build();
      case "samples" -> job.start(samples()).build();
      default -> throw new IllegalArgumentException("Unknown job " + name);
    };
  }

  private Step copyRows() {
    var step = batch.<Integer>chunkStep("copyRows", switches.number("chunk"))
        .reader(new Numbers(switches.number("items")))
        .processor(this::process)
        .writer(this::write);
    if (switches.has("skipLimit")) step.faultTolerant().skip(BadItem.class).skipLimit(switches.number("skipLimit"));
    return step.build();
  }

  private Integer process(Integer item) throws InterruptedException {
    if (item == switches.number("failProcess", 0)) throw new BadItem();
    if (item == switches.number("holdAt", 0)) {
      Message.of("held", Map.of("execution", currentStep().getJobExecutionId(), "item", item)).print();
      RELEASES.acquire();
    }
    return item;
  }

  private void write(Chunk<? extends Integer> items) {
    for (int item : items) {
      jdbc.update("insert into output (step, item) values (?, ?)", currentStep().getStepName(), item);
      if (item == switches.number("failWrite", 0)) throw new BadItem();
    }
  }

  private Step task(String name) {
    return batch.taskletStep(name, (contribution, context) -> {
      var step = currentStep().getStepName();
      jdbc.update("insert into output (step, item) values (?, 1)", step);
      if (step.equals(switches.values().get("failStep"))) throw new IllegalStateException("Told to fail");
      return RepeatStatus.FINISHED;
    });
  }

  private Step partitioned() {
    return batch.step("load").partitioner("part", new SimplePartitioner()).gridSize(3).step(task("part")).build();
  }

  private Step samples() {
    return batch.taskletStep("remember", (contribution, context) -> {
      var values = switches.flag("json") ? Samples.common() : Samples.all();
      values.forEach(currentStep().getExecutionContext()::put);
      return RepeatStatus.FINISHED;
    });
  }

  private static StepExecution currentStep() {
    return StepSynchronizationManager.getContext().getStepExecution();
  }

  private static final class BadItem extends RuntimeException {}

  /** 1 to count. Like the stock readers, it saves the number of items read and reads past them on a restart. */
  private static final class Numbers extends AbstractItemCountingItemStreamItemReader<Integer> {
    private final int count;
    private int last;

    Numbers(int count) {
      this.count = count;
      setName("numbers");
    }

    @Override
    protected Integer doRead() {
      return last < count ? ++last : null;
    }

    @Override
    protected void doOpen() {}

    @Override
    protected void doClose() {}
  }
}
