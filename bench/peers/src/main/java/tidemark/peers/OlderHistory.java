package tidemark.peers;

import org.springframework.batch.core.Job;
import org.springframework.batch.core.Step;
import org.springframework.batch.core.converter.DefaultJobParametersConverter;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.launch.JobLauncher;
import org.springframework.batch.core.partition.support.SimplePartitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JobRepositoryFactoryBean;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.item.ItemProcessor;
import org.springframework.batch.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.support.JdbcTransactionManager;

/**
 * The failing, partitioned and context-filling jobs of ScenarioJobs, in the API that Spring Batch 4 and 5 share.
 * Creates the tables, then launches each argument, a {@code batch.launch} command.
 */
@SuppressWarnings("removal")
public final class OlderHistory {
  private static final JdbcTransactionManager TRANSACTIONS = new JdbcTransactionManager(Database.pool());
  private static JobRepository repository;

  public static void main(String[] launches) throws Exception {
    Database.runScript("org/springframework/batch/core/schema-postgresql.sql");
    var factory = new JobRepositoryFactoryBean();
    factory.setDataSource(Database.pool());
    factory.setTransactionManager(TRANSACTIONS);
    factory.afterPropertiesSet();
    repository = factory.getObject();
    var launcher = launcher();
    for (var launch : launches) {
      var command = Message.parse(launch);
      launcher.run(job(command), new DefaultJobParametersConverter().getJobParameters(command.under("param.")));
    }
  }

  /** The one class whose name differs between the two versions. */
  private static JobLauncher launcher() throws Exception {
    var api = JobLauncher.class.getPackage();
    var name = api.getImplementationVersion().startsWith("4.") ? "SimpleJobLauncher" : "TaskExecutorJobLauncher";
    var launcher = new BeanWrapperImpl(Class.forName(api.getName() + ".support." + name));
    launcher.setPropertyValue("jobRepository", repository);
    ((InitializingBean) launcher.getWrappedInstance()).afterPropertiesSet();
    return (JobLauncher) launcher.getWrappedInstance();
  }

  private static Job job(Message command) {
    var name = command.text("job");
    return new JobBuilder(name).repository(repository).start(switch (name) {
      case "copyWindow" -> copyRows(command);
      case "partitioned" -> step("load").partitioner("part", new SimplePartitioner()).gridSize(3)
          .step(task("part", (contribution, context) -> null)).build();
      default -> task("remember", (contribution, context) -> {
        Samples.common().forEach(contribution.getStepExecution().getExecutionContext()::put);
        return null;
      });
    }).build();
  }

  private static StepBuilder step(String name) {
    return new StepBuilder(name).repository(repository);
  }

  private static Step task(String name, Tasklet tasklet) {
    var step = step(name).tasklet(tasklet);
    step.transactionManager(TRANSACTIONS);
    return step.build();
  }

  private static Step copyRows(Message switches) {
    var reader = new AbstractItemCountingItemStreamItemReader<Integer>() {
      private int last;

      protected Integer doRead() {
        return last < switches.number("items") ? ++last : null;
      }

      protected void doOpen() {}

      protected void doClose() {}
    };
    reader.setName("numbers");
    ItemProcessor<Integer, Integer> processor = item -> {
      if (item == switches.number("failProcess", 0)) throw new IllegalStateException("Told to fail");
      return item;
    };
    var step = step("copyRows").<Integer, Integer>chunk(switches.number("chunk"))
        .reader(reader).processor(processor).writer(items -> {});
    step.transactionManager(TRANSACTIONS);
    return step.build();
  }
}
