package tidemark.peers;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * Reads commands from stdin, one a line, and runs each on its own thread. The event "ended" carries a
 * command's result or error. The process ends with its stdin, so it cannot outlive what started it.
 */
public final class Main {
  public static void main(String[] args) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      var command = Message.parse(line);
      new Thread(() -> answer(command)).start();
    }
    System.exit(0);
  }

  private static void answer(Message command) {
    var id = command.text("call");
    try {
      Message.of("ended", run(command)).with("call", id).print();
    } catch (Throwable error) {
      error.printStackTrace();
      Message.of("ended", Map.of("error", error)).with("call", id).print();
    }
  }

  private static Map<String, ?> run(Message command) throws Exception {
    return switch (command.name()) {
      case "batch.schema" -> Database.runScript("org/springframework/batch/core/schema-postgresql.sql");
      case "batch.launch" -> ScenarioJobs.launch(command);
      case "batch.release" -> ScenarioJobs.release();
      case "batch.stop" -> ScenarioJobs.stop(command);
      case "batch.copy" -> BatchWorkloads.copy(command);
      case "batch.launches" -> BatchWorkloads.launches(command);
      case "quartz.schema" -> Database.runScript("org/quartz/impl/jdbcjobstore/tables_postgres.sql");
      case "quartz.sample" -> QuartzSample.store(command);
      case "quartz.start" -> QuartzNode.start(command);
      case "quartz.backlog" -> QuartzWorkloads.backlog(command);
      case "quartz.drain" -> QuartzWorkloads.drain(command);
      case "quartz.lateness" -> QuartzWorkloads.lateness(command);
      case "quartz.hold" -> QuartzWorkloads.hold(command);
      default -> throw new IllegalArgumentException("Unknown command " + command.name());
    };
  }
}
