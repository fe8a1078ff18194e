package tidemark.peers;

import javax.sql.DataSource;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.dao.JacksonExecutionContextStringSerializer;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;

/** Spring Batch on its JDBC repository, with no application context. Steps share the repository's transactions. */
record Batch(PlatformTransactionManager transactions, JobRepository repository, JobOperator operator) {
  static Batch on(DataSource pool, Message settings) throws Exception {
    var transactions = new JdbcTransactionManager(pool);
    var factory = new JdbcJobRepositoryFactoryBean();
    factory.setDataSource(pool);
    factory.setTransactionManager(transactions);
    if (settings.flag("json")) factory.setSerializer(new JacksonExecutionContextStringSerializer());
    // At the default, SERIALIZABLE, simultaneous launches fail each other.
    if (settings.has("threads")) factory.setIsolationLevelForCreateEnum(Isolation.READ_COMMITTED);
    factory.afterPropertiesSet();
    var repository = factory.getObject();

    var operator = new TaskExecutorJobOperator();
    operator.setJobRepository(repository);
    operator.setJobRegistry(new MapJobRegistry());
    operator.afterPropertiesSet();
    return new Batch(transactions, repository, operator);
  }

  JobBuilder job(String name) {
    return new JobBuilder(name, repository);
  }

  StepBuilder step(String name) {
    return new StepBuilder(name, repository);
  }

  <T> ChunkOrientedStepBuilder<T, T> chunkStep(String name, int size) {
    return step(name).<T, T>chunk(size).transactionManager(transactions);
  }

  Step taskletStep(String name, Tasklet tasklet) {
    return step(name).tasklet(tasklet, transactions).build();
  }
}
