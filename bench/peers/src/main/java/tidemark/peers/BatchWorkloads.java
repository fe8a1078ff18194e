package tidemark.peers;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.Order;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcCursorItemReaderBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcPagingItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.batch.infrastructure.item.file.transform.FieldSet;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.core.io.FileSystemResource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;

/** The benchmark's work for Spring Batch. Rows are mapped by hand, which is faster than its bean mappers. */
final class BatchWorkloads {
  private static final String COLUMNS = "id, name, quantity, price, active, created_at";
  private static final String INSERT = "insert into target (" + COLUMNS + ") values (?, ?, ?, ?, ?, ?)";
  private static final String UPSERT = INSERT + " on conflict (id) do update set name = excluded.name,"
      + " quantity = excluded.quantity, price = excluded.price, active = excluded.active,"
      + " created_at = excluded.created_at";

  /** Copies the table "source" or a CSV file to the table "target" or a CSV file, and times the step. */
  static Map<String, ?> copy(Message command) throws Exception {
    var pool = Database.pool(command.flag("rewrite"));
    var batch = Batch.on(pool, command);
    var step = batch.<Row>chunkStep("copy", command.number("size"))
        .reader(reader(command, pool))
        .processor(Row::transformed)
        .writer(writer(command, pool));
    if (command.has("skipLimit")) {
      step.faultTolerant().skip(DataIntegrityViolationException.class).skipLimit(command.number("skipLimit"));
    }
    var done = complete(batch, batch.job("copy").start(step.build()).build()).getStepExecutions().iterator().next();
    return Map.of("stepMs", Duration.between(done.getStartTime(), done.getEndTime()).toNanos() / 1e6);
  }

  /** Launches a job of one transaction many times, and times them all to their end. */
  static Map<String, ?> launches(Message command) throws Exception {
    var batch = Batch.on(Database.pool(), command);
    var jdbc = new JdbcTemplate(Database.pool());
    var job = batch.job("one-step").start(batch.taskletStep("commit", (contribution, context) -> {
      jdbc.execute("select pg_current_xact_id()");
      return RepeatStatus.FINISHED;
    })).build();
    Callable<JobExecution> launch = () -> complete(batch, job);
    var threads = Executors.newFixedThreadPool(command.number("threads", 1));
    try {
      long start = System.nanoTime();
      for (var execution : threads.invokeAll(Collections.nCopies(command.number("jobs"), launch))) execution.get();
      return Map.of("ms", (System.nanoTime() - start) / 1e6);
    } finally {
      threads.shutdown();
    }
  }

  private static JobExecution complete(Batch batch, Job job) throws Exception {
    var parameters = new JobParametersBuilder().addString("run", UUID.randomUUID().toString()).toJobParameters();
    var execution = batch.operator().start(job, parameters);
    if (execution.getStatus() == BatchStatus.COMPLETED) return execution;
    throw new IllegalStateException("The job failed: " + execution.getAllFailureExceptions());
  }

  private static ItemReader<Row> reader(Message command, DataSource pool) throws Exception {
    if (command.has("file")) {
      return new FlatFileItemReaderBuilder<Row>().name("source").resource(new FileSystemResource(command.text("file")))
          .linesToSkip(1).delimited().names(COLUMNS.split(", ")).fieldSetMapper(Row::parse).build();
    }
    if (command.flag("cursor")) {
      // With auto-commit on, the driver would fetch the whole table at once.
      return new JdbcCursorItemReaderBuilder<Row>().name("source").dataSource(pool).connectionAutoCommit(false)
          .fetchSize(1000).sql("select " + COLUMNS + " from source order by id").rowMapper(Row::read).build();
    }
    return new JdbcPagingItemReaderBuilder<Row>().name("source").dataSource(pool).pageSize(command.number("size"))
        .selectClause(COLUMNS).fromClause("source").sortKeys(Map.of("id", Order.ASCENDING)).rowMapper(Row::read)
        .build();
  }

  private static ItemWriter<Row> writer(Message command, DataSource pool) {
    if (command.has("to")) {
      return new FlatFileItemWriterBuilder<Row>().name("target").resource(new FileSystemResource(command.text("to")))
          .forceSync(command.flag("forceSync")).headerCallback(header -> header.write(COLUMNS.replace(" ", "")))
          .lineAggregator(Row::line).build();
    }
    var writer = new JdbcBatchItemWriterBuilder<Row>().dataSource(pool).sql(command.flag("upsert") ? UPSERT : INSERT)
        .itemPreparedStatementSetter(Row::bind).build();
    writer.afterPropertiesSet();
    return writer;
  }

  private record Row(long id, String name, int quantity, BigDecimal price, boolean active, OffsetDateTime createdAt) {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss[xxx][x]");

    static Row read(ResultSet row, int number) throws SQLException {
      return new Row(row.getLong(1), row.getString(2), row.getInt(3), row.getBigDecimal(4), row.getBoolean(5),
          row.getObject(6, OffsetDateTime.class));
    }

    // FieldSet's own number readers go through NumberFormat, which is slower.
    static Row parse(FieldSet fields) {
      return new Row(Long.parseLong(fields.readRawString(0)), fields.readRawString(1),
          Integer.parseInt(fields.readRawString(2)), new BigDecimal(fields.readRawString(3)),
          fields.readBoolean(4, "t"), OffsetDateTime.parse(fields.readRawString(5), TIMESTAMP));
    }

    Row transformed() {
      return new Row(id, name.toUpperCase(Locale.ROOT), quantity + 1, price, active, createdAt);
    }

    void bind(PreparedStatement insert) throws SQLException {
      insert.setLong(1, id);
      insert.setString(2, name);
      insert.setInt(3, quantity);
      insert.setBigDecimal(4, price);
      insert.setBoolean(5, active);
      insert.setObject(6, createdAt);
    }

    String line() {
      return id + "," + name + "," + quantity + "," + price + "," + active + "," + createdAt.toInstant();
    }
  }
}
