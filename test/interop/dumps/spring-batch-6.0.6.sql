CREATE TABLE batch_job_execution (
    job_execution_id bigint NOT NULL,
    version bigint,
    job_instance_id bigint NOT NULL,
    create_time timestamp without time zone NOT NULL,
    start_time timestamp without time zone,
    end_time timestamp without time zone,
    status character varying(10),
    exit_code character varying(2500),
    exit_message character varying(2500),
    last_updated timestamp without time zone
);

CREATE TABLE batch_job_execution_context (
    job_execution_id bigint NOT NULL,
    short_context character varying(2500) NOT NULL,
    serialized_context text
);

CREATE TABLE batch_job_execution_params (
    job_execution_id bigint NOT NULL,
    parameter_name character varying(100) NOT NULL,
    parameter_type character varying(100) NOT NULL,
    parameter_value character varying(2500),
    identifying character(1) NOT NULL
);

CREATE SEQUENCE batch_job_execution_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE batch_job_instance (
    job_instance_id bigint NOT NULL,
    version bigint,
    job_name character varying(100) NOT NULL,
    job_key character varying(32) NOT NULL
);

CREATE SEQUENCE batch_job_instance_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE batch_step_execution (
    step_execution_id bigint NOT NULL,
    version bigint NOT NULL,
    step_name character varying(100) NOT NULL,
    job_execution_id bigint NOT NULL,
    create_time timestamp without time zone NOT NULL,
    start_time timestamp without time zone,
    end_time timestamp without time zone,
    status character varying(10),
    commit_count bigint,
    read_count bigint,
    filter_count bigint,
    write_count bigint,
    read_skip_count bigint,
    write_skip_count bigint,
    process_skip_count bigint,
    rollback_count bigint,
    exit_code character varying(2500),
    exit_message character varying(2500),
    last_updated timestamp without time zone
);

CREATE TABLE batch_step_execution_context (
    step_execution_id bigint NOT NULL,
    short_context character varying(2500) NOT NULL,
    serialized_context text
);

CREATE SEQUENCE batch_step_execution_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

INSERT INTO batch_job_execution (job_execution_id, version, job_instance_id, create_time, start_time, end_time, status, exit_code, exit_message, last_updated) VALUES (1, 3, 1, '2027-01-03 04:09:04.90029', '2027-01-03 04:09:04.912884', '2027-01-03 04:09:04.983307', 'FAILED', 'FAILED', 'org.springframework.batch.core.step.FatalStepExecutionException: Unable to process chunk
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processChunkSequentially(ChunkOrientedStep.java:791)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processNextChunk(ChunkOrientedStep.java:608)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.lambda$doExecute$0(ChunkOrientedStep.java:458)
	at org.springframework.transaction.support.TransactionOperations.lambda$executeWithoutResult$0(TransactionOperations.java:68)
	at org.springframework.transaction.support.TransactionTemplate.execute(TransactionTemplate.java:137)
	at org.springframework.transaction.support.TransactionOperations.executeWithoutResult(TransactionOperations.java:67)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.doExecute(ChunkOrientedStep.java:449)
	at org.springframework.batch.core.step.AbstractStep.execute(AbstractStep.java:254)
	at org.springframework.batch.core.job.SimpleStepHandler.handleStep(SimpleStepHandler.java:136)
	at org.springframework.batch.core.job.AbstractJob.handleStep(AbstractJob.java:399)
	at org.springframework.batch.core.job.SimpleJob.doExecute(SimpleJob.java:131)
	at org.springframework.batch.core.job.AbstractJob.execute(AbstractJob.java:295)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher$1.run(TaskExecutorJobLauncher.java:207)
	at org.springframework.core.task.SyncTaskExecutor.execute(SyncTaskExecutor.java:88)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher.launchJobExecution(TaskExecutorJobLauncher.java:198)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher.run(TaskExecutorJobLauncher.java:108)
	at org.springframework.batch.core.launch.support.SimpleJobOperator.start(SimpleJobOperator.java:201)
	at org.springframework.batch.core.launch.support.TaskExecutorJobOperator.start(TaskExecutorJobOperator.java:117)
	at tidemark.peers.ScenarioJobs.launch(ScenarioJobs.java:35)
	at tidemark.peers.Main.run(Main.java:36)
	at tidemark.peers.Main.answer(Main.java:26)
	at tidemark.peers.Main.lambda$main$0(Main.java:18)
	at java.base/java.lang.Thread.run(Thread.java:840)
Caused by: tidemark.peers.ScenarioJobs$BadItem
	at tidemark.peers.ScenarioJobs.process(ScenarioJobs.java:74)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.doProcess(ChunkOrientedStep.java:1012)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processItem(ChunkOriented', '2027-01-03 04:09:04.984352');
INSERT INTO batch_job_execution (job_execution_id, version, job_instance_id, create_time, start_time, end_time, status, exit_code, exit_message, last_updated) VALUES (2, 3, 1, '2027-01-03 04:09:05.003721', '2027-01-03 04:09:05.005184', '2027-01-03 04:09:05.026196', 'COMPLETED', 'COMPLETED', '', '2027-01-03 04:09:05.027143');
INSERT INTO batch_job_execution (job_execution_id, version, job_instance_id, create_time, start_time, end_time, status, exit_code, exit_message, last_updated) VALUES (3, 3, 2, '2027-01-03 04:09:05.033553', '2027-01-03 04:09:05.037658', '2027-01-03 04:09:05.07778', 'FAILED', 'FAILED', 'org.springframework.batch.core.step.FatalStepExecutionException: Unable to process chunk
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processChunkSequentially(ChunkOrientedStep.java:791)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processNextChunk(ChunkOrientedStep.java:608)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.lambda$doExecute$0(ChunkOrientedStep.java:458)
	at org.springframework.transaction.support.TransactionOperations.lambda$executeWithoutResult$0(TransactionOperations.java:68)
	at org.springframework.transaction.support.TransactionTemplate.execute(TransactionTemplate.java:137)
	at org.springframework.transaction.support.TransactionOperations.executeWithoutResult(TransactionOperations.java:67)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.doExecute(ChunkOrientedStep.java:449)
	at org.springframework.batch.core.step.AbstractStep.execute(AbstractStep.java:254)
	at org.springframework.batch.core.job.SimpleStepHandler.handleStep(SimpleStepHandler.java:136)
	at org.springframework.batch.core.job.AbstractJob.handleStep(AbstractJob.java:399)
	at org.springframework.batch.core.job.SimpleJob.doExecute(SimpleJob.java:131)
	at org.springframework.batch.core.job.AbstractJob.execute(AbstractJob.java:295)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher$1.run(TaskExecutorJobLauncher.java:207)
	at org.springframework.core.task.SyncTaskExecutor.execute(SyncTaskExecutor.java:88)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher.launchJobExecution(TaskExecutorJobLauncher.java:198)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher.run(TaskExecutorJobLauncher.java:108)
	at org.springframework.batch.core.launch.support.SimpleJobOperator.start(SimpleJobOperator.java:201)
	at org.springframework.batch.core.launch.support.TaskExecutorJobOperator.start(TaskExecutorJobOperator.java:117)
	at tidemark.peers.ScenarioJobs.launch(ScenarioJobs.java:35)
	at tidemark.peers.Main.run(Main.java:36)
	at tidemark.peers.Main.answer(Main.java:26)
	at tidemark.peers.Main.lambda$main$0(Main.java:18)
	at java.base/java.lang.Thread.run(Thread.java:840)
Caused by: tidemark.peers.ScenarioJobs$BadItem
	at tidemark.peers.ScenarioJobs.process(ScenarioJobs.java:74)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.doProcess(ChunkOrientedStep.java:1012)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processItem(ChunkOriented', '2027-01-03 04:09:05.079327');
INSERT INTO batch_job_execution (job_execution_id, version, job_instance_id, create_time, start_time, end_time, status, exit_code, exit_message, last_updated) VALUES (4, 3, 3, '2027-01-03 04:09:05.101333', '2027-01-03 04:09:05.104732', '2027-01-03 04:09:05.134708', 'COMPLETED', 'COMPLETED', '', '2027-01-03 04:09:05.135281');
INSERT INTO batch_job_execution (job_execution_id, version, job_instance_id, create_time, start_time, end_time, status, exit_code, exit_message, last_updated) VALUES (5, 3, 4, '2027-01-03 04:09:05.14297', '2027-01-03 04:09:05.14379', '2027-01-03 04:09:05.187416', 'COMPLETED', 'COMPLETED', '', '2027-01-03 04:09:05.188958');
INSERT INTO batch_job_execution (job_execution_id, version, job_instance_id, create_time, start_time, end_time, status, exit_code, exit_message, last_updated) VALUES (6, 3, 5, '2027-01-03 04:09:05.193609', '2027-01-03 04:09:05.194265', '2027-01-03 04:09:05.231025', 'COMPLETED', 'COMPLETED', '', '2027-01-03 04:09:05.232504');
INSERT INTO batch_job_execution (job_execution_id, version, job_instance_id, create_time, start_time, end_time, status, exit_code, exit_message, last_updated) VALUES (7, 3, 6, '2027-01-03 04:09:05.30972', '2027-01-03 04:09:05.321757', '2027-01-03 04:09:05.335988', 'COMPLETED', 'COMPLETED', '', '2027-01-03 04:09:05.337623');

INSERT INTO batch_job_execution_context (job_execution_id, short_context, serialized_context) VALUES (1, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAABdAANYmF0Y2gudmVyc2lvbnQABTYuMC42eA==', NULL);
INSERT INTO batch_job_execution_context (job_execution_id, short_context, serialized_context) VALUES (2, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAABdAANYmF0Y2gudmVyc2lvbnQABTYuMC42eA==', NULL);
INSERT INTO batch_job_execution_context (job_execution_id, short_context, serialized_context) VALUES (3, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAABdAANYmF0Y2gudmVyc2lvbnQABTYuMC42eA==', NULL);
INSERT INTO batch_job_execution_context (job_execution_id, short_context, serialized_context) VALUES (4, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAABdAANYmF0Y2gudmVyc2lvbnQABTYuMC42eA==', NULL);
INSERT INTO batch_job_execution_context (job_execution_id, short_context, serialized_context) VALUES (5, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAABdAANYmF0Y2gudmVyc2lvbnQABTYuMC42eA==', NULL);
INSERT INTO batch_job_execution_context (job_execution_id, short_context, serialized_context) VALUES (6, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAABdAANYmF0Y2gudmVyc2lvbnQABTYuMC42eA==', NULL);
INSERT INTO batch_job_execution_context (job_execution_id, short_context, serialized_context) VALUES (7, '{"batch.version":"6.0.6"}', NULL);

INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (1, 'window', 'java.lang.String', 'window-A', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (2, 'window', 'java.lang.String', 'window-A', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (3, 'window', 'java.lang.String', 'window-B', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (4, 'traceId', 'java.lang.String', 't-1', 'N');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (4, 'at', 'java.util.Date', '2026-10-31T02:00:00.123Z', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (4, 'dryRun', 'java.lang.Boolean', 'true', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (4, 'run.id', 'java.lang.Long', '7', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (4, 'rate', 'java.lang.Double', '0.25', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (4, 'from', 'java.time.LocalDateTime', '2026-10-31T02:00:00', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (4, 'window', 'java.lang.String', 'window-C', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (4, 'day', 'java.time.LocalDate', '2026-10-31', 'Y');
INSERT INTO batch_job_execution_params (job_execution_id, parameter_name, parameter_type, parameter_value, identifying) VALUES (7, 'format', 'java.lang.String', 'json', 'Y');

INSERT INTO batch_job_instance (job_instance_id, version, job_name, job_key) VALUES (1, 0, 'copyWindow', 'ad98c62659a25f9345e9f6549f4ecb36');
INSERT INTO batch_job_instance (job_instance_id, version, job_name, job_key) VALUES (2, 0, 'copyWindow', '93cba3263952200e5122edac180a5a3c');
INSERT INTO batch_job_instance (job_instance_id, version, job_name, job_key) VALUES (3, 0, 'copyWindow', 'a7b625dcaf8cc3297cf4eb908bbd5251');
INSERT INTO batch_job_instance (job_instance_id, version, job_name, job_key) VALUES (4, 0, 'partitioned', 'd41d8cd98f00b204e9800998ecf8427e');
INSERT INTO batch_job_instance (job_instance_id, version, job_name, job_key) VALUES (5, 0, 'samples', 'd41d8cd98f00b204e9800998ecf8427e');
INSERT INTO batch_job_instance (job_instance_id, version, job_name, job_key) VALUES (6, 0, 'samples', 'a18975a61399a84636c394c9e5d85a7f');

INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (9, 4, 'remember', 6, '2027-01-03 04:09:05.1968', '2027-01-03 04:09:05.197358', '2027-01-03 04:09:05.224951', 'COMPLETED', 1, 0, 0, 0, 0, 0, 0, 0, 'COMPLETED', '', '2027-01-03 04:09:05.228108');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (1, 6, 'copyRows', 1, '2027-01-03 04:09:04.935808', '2027-01-03 04:09:04.93894', '2027-01-03 04:09:04.976443', 'FAILED', 3, 80, 0, 60, 0, 0, 0, 1, 'FAILED', 'org.springframework.batch.core.step.FatalStepExecutionException: Unable to process chunk
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processChunkSequentially(ChunkOrientedStep.java:791)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processNextChunk(ChunkOrientedStep.java:608)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.lambda$doExecute$0(ChunkOrientedStep.java:458)
	at org.springframework.transaction.support.TransactionOperations.lambda$executeWithoutResult$0(TransactionOperations.java:68)
	at org.springframework.transaction.support.TransactionTemplate.execute(TransactionTemplate.java:137)
	at org.springframework.transaction.support.TransactionOperations.executeWithoutResult(TransactionOperations.java:67)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.doExecute(ChunkOrientedStep.java:449)
	at org.springframework.batch.core.step.AbstractStep.execute(AbstractStep.java:254)
	at org.springframework.batch.core.job.SimpleStepHandler.handleStep(SimpleStepHandler.java:136)
	at org.springframework.batch.core.job.AbstractJob.handleStep(AbstractJob.java:399)
	at org.springframework.batch.core.job.SimpleJob.doExecute(SimpleJob.java:131)
	at org.springframework.batch.core.job.AbstractJob.execute(AbstractJob.java:295)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher$1.run(TaskExecutorJobLauncher.java:207)
	at org.springframework.core.task.SyncTaskExecutor.execute(SyncTaskExecutor.java:88)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher.launchJobExecution(TaskExecutorJobLauncher.java:198)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher.run(TaskExecutorJobLauncher.java:108)
	at org.springframework.batch.core.launch.support.SimpleJobOperator.start(SimpleJobOperator.java:201)
	at org.springframework.batch.core.launch.support.TaskExecutorJobOperator.start(TaskExecutorJobOperator.java:117)
	at tidemark.peers.ScenarioJobs.launch(ScenarioJobs.java:35)
	at tidemark.peers.Main.run(Main.java:36)
	at tidemark.peers.Main.answer(Main.java:26)
	at tidemark.peers.Main.lambda$main$0(Main.java:18)
	at java.base/java.lang.Thread.run(Thread.java:840)
Caused by: tidemark.peers.ScenarioJobs$BadItem
	at tidemark.peers.ScenarioJobs.process(ScenarioJobs.java:74)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.doProcess(ChunkOrientedStep.java:1012)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processItem(ChunkOriented', '2027-01-03 04:09:04.980206');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (4, 9, 'copyRows', 4, '2027-01-03 04:09:05.107698', '2027-01-03 04:09:05.108564', '2027-01-03 04:09:05.132356', 'COMPLETED', 5, 100, 0, 100, 0, 0, 0, 0, 'COMPLETED', '', '2027-01-03 04:09:05.133338');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (2, 6, 'copyRows', 2, '2027-01-03 04:09:05.010582', '2027-01-03 04:09:05.013594', '2027-01-03 04:09:05.022268', 'COMPLETED', 2, 40, 0, 40, 0, 0, 0, 0, 'COMPLETED', '', '2027-01-03 04:09:05.024069');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (10, 4, 'remember', 7, '2027-01-03 04:09:05.323499', '2027-01-03 04:09:05.324514', '2027-01-03 04:09:05.332318', 'COMPLETED', 1, 0, 0, 0, 0, 0, 0, 0, 'COMPLETED', '', '2027-01-03 04:09:05.33401');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (3, 6, 'copyRows', 3, '2027-01-03 04:09:05.040726', '2027-01-03 04:09:05.044109', '2027-01-03 04:09:05.072407', 'FAILED', 3, 80, 0, 60, 0, 0, 0, 1, 'FAILED', 'org.springframework.batch.core.step.FatalStepExecutionException: Unable to process chunk
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processChunkSequentially(ChunkOrientedStep.java:791)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processNextChunk(ChunkOrientedStep.java:608)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.lambda$doExecute$0(ChunkOrientedStep.java:458)
	at org.springframework.transaction.support.TransactionOperations.lambda$executeWithoutResult$0(TransactionOperations.java:68)
	at org.springframework.transaction.support.TransactionTemplate.execute(TransactionTemplate.java:137)
	at org.springframework.transaction.support.TransactionOperations.executeWithoutResult(TransactionOperations.java:67)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.doExecute(ChunkOrientedStep.java:449)
	at org.springframework.batch.core.step.AbstractStep.execute(AbstractStep.java:254)
	at org.springframework.batch.core.job.SimpleStepHandler.handleStep(SimpleStepHandler.java:136)
	at org.springframework.batch.core.job.AbstractJob.handleStep(AbstractJob.java:399)
	at org.springframework.batch.core.job.SimpleJob.doExecute(SimpleJob.java:131)
	at org.springframework.batch.core.job.AbstractJob.execute(AbstractJob.java:295)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher$1.run(TaskExecutorJobLauncher.java:207)
	at org.springframework.core.task.SyncTaskExecutor.execute(SyncTaskExecutor.java:88)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher.launchJobExecution(TaskExecutorJobLauncher.java:198)
	at org.springframework.batch.core.launch.support.TaskExecutorJobLauncher.run(TaskExecutorJobLauncher.java:108)
	at org.springframework.batch.core.launch.support.SimpleJobOperator.start(SimpleJobOperator.java:201)
	at org.springframework.batch.core.launch.support.TaskExecutorJobOperator.start(TaskExecutorJobOperator.java:117)
	at tidemark.peers.ScenarioJobs.launch(ScenarioJobs.java:35)
	at tidemark.peers.Main.run(Main.java:36)
	at tidemark.peers.Main.answer(Main.java:26)
	at tidemark.peers.Main.lambda$main$0(Main.java:18)
	at java.base/java.lang.Thread.run(Thread.java:840)
Caused by: tidemark.peers.ScenarioJobs$BadItem
	at tidemark.peers.ScenarioJobs.process(ScenarioJobs.java:74)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.doProcess(ChunkOrientedStep.java:1012)
	at org.springframework.batch.core.step.item.ChunkOrientedStep.processItem(ChunkOriented', '2027-01-03 04:09:05.075003');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (8, 4, 'part:partition0', 5, '2027-01-03 04:09:05.159229', '2027-01-03 04:09:05.161317', '2027-01-03 04:09:05.167745', 'COMPLETED', 1, 0, 0, 0, 0, 0, 0, 0, 'COMPLETED', '', '2027-01-03 04:09:05.168735');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (6, 4, 'part:partition2', 5, '2027-01-03 04:09:05.154809', '2027-01-03 04:09:05.169893', '2027-01-03 04:09:05.17178', 'COMPLETED', 1, 0, 0, 0, 0, 0, 0, 0, 'COMPLETED', '', '2027-01-03 04:09:05.173749');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (7, 4, 'part:partition1', 5, '2027-01-03 04:09:05.15747', '2027-01-03 04:09:05.174961', '2027-01-03 04:09:05.177122', 'COMPLETED', 1, 0, 0, 0, 0, 0, 0, 0, 'COMPLETED', '', '2027-01-03 04:09:05.179533');
INSERT INTO batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, start_time, end_time, status, commit_count, read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count, exit_code, exit_message, last_updated) VALUES (5, 3, 'load', 5, '2027-01-03 04:09:05.145257', '2027-01-03 04:09:05.14646', '2027-01-03 04:09:05.182356', 'COMPLETED', 3, 0, 0, 0, 0, 0, 0, 0, 'COMPLETED', '', '2027-01-03 04:09:05.184964');

INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (6, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAADdAARYmF0Y2gudGFza2xldFR5cGV0ADp0aWRlbWFyay5wZWVycy5TY2VuYXJpb0pvYnMkJExhbWJkYSQxODEvMHgwMDAwN2Y3NmY4MTNmOTEwdAANYmF0Y2gudmVyc2lvbnQABTYuMC42dAAOYmF0Y2guc3RlcFR5cGV0ADdvcmcuc3ByaW5nZnJhbWV3b3JrLmJhdGNoLmNvcmUuc3RlcC50YXNrbGV0LlRhc2tsZXRTdGVweA==', NULL);
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (9, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAABh3CAAAACAAAAAWdAAEZGF0ZXNyAA5qYXZhLnV0aWwuRGF0ZWhqgQFLWXQZAwAAeHB3CAAAAaGPr2l7eHQAB3NjYWxhcnNzcgATamF2YS51dGlsLkFycmF5TGlzdHiB0h2Zx2GdAwABSQAEc2l6ZXhwAAAACHcEAAAACHNyAA5qYXZhLmxhbmcuQnl0ZZxOYITuUPUcAgABQgAFdmFsdWV4cgAQamF2YS5sYW5nLk51bWJlcoaslR0LlOCLAgAAeHD/c3IAD2phdmEubGFuZy5TaG9ydGhNNxM0YNpSAgABUwAFdmFsdWV4cQB+AAn//nNyABNqYXZhLmxhbmcuQ2hhcmFjdGVyNItH2WsaJngCAAFDAAV2YWx1ZXhwAGNzcgAPamF2YS5sYW5nLkZsb2F02u3Jots88OwCAAFGAAV2YWx1ZXhxAH4ACT3MzM1zcgAQamF2YS5sYW5nLkRvdWJsZYCzwkopa/sEAgABRAAFdmFsdWV4cQB+AAl/+AAAAAAAAHNyAA5qYXZhLmxhbmcuTG9uZzuL5JDMjyPfAgABSgAFdmFsdWV4cQB+AAmAAAAAAAAAAHQABGHAgGJweHQABG1hcHNzcQB+AAYAAAAGdwQAAAAGc3IAEWphdmEudXRpbC5Db2xsU2VyV46rtjobqBEDAAFJAAN0YWd4cAAAAAN3BAAAAAJ0AAFhc3IAEWphdmEubGFuZy5JbnRlZ2VyEuKgpPeBhzgCAAFJAAV2YWx1ZXhxAH4ACQAAAAF4c3IAEWphdmEudXRpbC5UcmVlTWFwDMH2Pi0lauYDAAFMAApjb21wYXJhdG9ydAAWTGphdmEvdXRpbC9Db21wYXJhdG9yO3hwcHcEAAAAAXEAfgAacQB+ABx4c3IAE2phdmEudXRpbC5IYXNodGFibGUTuw8lIUrkuAMAAkYACmxvYWRGYWN0b3JJAAl0aHJlc2hvbGR4cD9AAAAAAAAIdwgAAAALAAAAAXEAfgAacQB+ABx4c3IAJmphdmEudXRpbC5jb25jdXJyZW50LkNvbmN1cnJlbnRIYXNoTWFwZJneEp2HKT0DAANJAAtzZWdtZW50TWFza0kADHNlZ21lbnRTaGlmdFsACHNlZ21lbnRzdAAxW0xqYXZhL3V0aWwvY29uY3VycmVudC9Db25jdXJyZW50SGFzaE1hcCRTZWdtZW50O3hwAAAADwAAABx1cgAxW0xqYXZhLnV0aWwuY29uY3VycmVudC5Db25jdXJyZW50SGFzaE1hcCRTZWdtZW50O1J3P0Eymzl0AgAAeHAAAAAQc3IALmphdmEudXRpbC5jb25jdXJyZW50LkNvbmN1cnJlbnRIYXNoTWFwJFNlZ21lbnQfNkyQWJMpPQIAAUYACmxvYWRGYWN0b3J4cgAoamF2YS51dGlsLmNvbmN1cnJlbnQubG9ja3MuUmVlbnRyYW50TG9ja2ZVqCwsyGrrAgABTAAEc3luY3QAL0xqYXZhL3V0aWwvY29uY3VycmVudC9sb2Nrcy9SZWVudHJhbnRMb2NrJFN5bmM7eHBzcgA0amF2YS51dGlsLmNvbmN1cnJlbnQubG9ja3MuUmVlbnRyYW50TG9jayROb25mYWlyU3luY2WIMudTe78LAgAAeHIALWphdmEudXRpbC5jb25jdXJyZW50LmxvY2tzLlJlZW50cmFudExvY2skU3luY7geopSqRFp8AgAAeHIANWphdmEudXRpbC5jb25jdXJyZW50LmxvY2tzLkFic3RyYWN0UXVldWVkU3luY2hyb25pemVyZlWoQ3U/UuMCAAFJAAVzdGF0ZXhyADZqYXZhLnV0aWwuY29uY3VycmVudC5sb2Nrcy5BYnN0cmFjdE93bmFibGVTeW5jaHJvbml6ZXIz36+5rW1vqQIAAHhwAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABxAH4AGnEAfgAccHB4c3IAJWphdmEudXRpbC5Db2xsZWN0aW9ucyRVbm1vZGlmaWFi ...', 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAABh3CAAAACAAAAAWdAAEZGF0ZXNyAA5qYXZhLnV0aWwuRGF0ZWhqgQFLWXQZAwAAeHB3CAAAAaGPr2l7eHQAB3NjYWxhcnNzcgATamF2YS51dGlsLkFycmF5TGlzdHiB0h2Zx2GdAwABSQAEc2l6ZXhwAAAACHcEAAAACHNyAA5qYXZhLmxhbmcuQnl0ZZxOYITuUPUcAgABQgAFdmFsdWV4cgAQamF2YS5sYW5nLk51bWJlcoaslR0LlOCLAgAAeHD/c3IAD2phdmEubGFuZy5TaG9ydGhNNxM0YNpSAgABUwAFdmFsdWV4cQB+AAn//nNyABNqYXZhLmxhbmcuQ2hhcmFjdGVyNItH2WsaJngCAAFDAAV2YWx1ZXhwAGNzcgAPamF2YS5sYW5nLkZsb2F02u3Jots88OwCAAFGAAV2YWx1ZXhxAH4ACT3MzM1zcgAQamF2YS5sYW5nLkRvdWJsZYCzwkopa/sEAgABRAAFdmFsdWV4cQB+AAl/+AAAAAAAAHNyAA5qYXZhLmxhbmcuTG9uZzuL5JDMjyPfAgABSgAFdmFsdWV4cQB+AAmAAAAAAAAAAHQABGHAgGJweHQABG1hcHNzcQB+AAYAAAAGdwQAAAAGc3IAEWphdmEudXRpbC5Db2xsU2VyV46rtjobqBEDAAFJAAN0YWd4cAAAAAN3BAAAAAJ0AAFhc3IAEWphdmEubGFuZy5JbnRlZ2VyEuKgpPeBhzgCAAFJAAV2YWx1ZXhxAH4ACQAAAAF4c3IAEWphdmEudXRpbC5UcmVlTWFwDMH2Pi0lauYDAAFMAApjb21wYXJhdG9ydAAWTGphdmEvdXRpbC9Db21wYXJhdG9yO3hwcHcEAAAAAXEAfgAacQB+ABx4c3IAE2phdmEudXRpbC5IYXNodGFibGUTuw8lIUrkuAMAAkYACmxvYWRGYWN0b3JJAAl0aHJlc2hvbGR4cD9AAAAAAAAIdwgAAAALAAAAAXEAfgAacQB+ABx4c3IAJmphdmEudXRpbC5jb25jdXJyZW50LkNvbmN1cnJlbnRIYXNoTWFwZJneEp2HKT0DAANJAAtzZWdtZW50TWFza0kADHNlZ21lbnRTaGlmdFsACHNlZ21lbnRzdAAxW0xqYXZhL3V0aWwvY29uY3VycmVudC9Db25jdXJyZW50SGFzaE1hcCRTZWdtZW50O3hwAAAADwAAABx1cgAxW0xqYXZhLnV0aWwuY29uY3VycmVudC5Db25jdXJyZW50SGFzaE1hcCRTZWdtZW50O1J3P0Eymzl0AgAAeHAAAAAQc3IALmphdmEudXRpbC5jb25jdXJyZW50LkNvbmN1cnJlbnRIYXNoTWFwJFNlZ21lbnQfNkyQWJMpPQIAAUYACmxvYWRGYWN0b3J4cgAoamF2YS51dGlsLmNvbmN1cnJlbnQubG9ja3MuUmVlbnRyYW50TG9ja2ZVqCwsyGrrAgABTAAEc3luY3QAL0xqYXZhL3V0aWwvY29uY3VycmVudC9sb2Nrcy9SZWVudHJhbnRMb2NrJFN5bmM7eHBzcgA0amF2YS51dGlsLmNvbmN1cnJlbnQubG9ja3MuUmVlbnRyYW50TG9jayROb25mYWlyU3luY2WIMudTe78LAgAAeHIALWphdmEudXRpbC5jb25jdXJyZW50LmxvY2tzLlJlZW50cmFudExvY2skU3luY7geopSqRFp8AgAAeHIANWphdmEudXRpbC5jb25jdXJyZW50LmxvY2tzLkFic3RyYWN0UXVldWVkU3luY2hyb25pemVyZlWoQ3U/UuMCAAFJAAVzdGF0ZXhyADZqYXZhLnV0aWwuY29uY3VycmVudC5sb2Nrcy5BYnN0cmFjdE93bmFibGVTeW5jaHJvbml6ZXIz36+5rW1vqQIAAHhwAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABzcQB+ACdzcQB+ACsAAAAAP0AAAHNxAH4AJ3NxAH4AKwAAAAA/QAAAc3EAfgAnc3EAfgArAAAAAD9AAABxAH4AGnEAfgAccHB4c3IAJWphdmEudXRpbC5Db2xsZWN0aW9ucyRVbm1vZGlmaWFibGVNYXDxpaj+dPUHQgIAAUwAAW10AA9MamF2YS91dGlsL01hcDt4cHEAfgAZc3IAImphdmEudXRpbC5Db2xsZWN0aW9ucyRTaW5nbGV0b25NYXCfIwmRcX9rkQIAAkwAAWt0ABJMamF2YS9sYW5nL09iamVjdDtMAAF2cQB+AFJ4cHEAfgAacQB+ABx4dAARYmF0Y2gudGFza2xldFR5cGV0ADp0aWRlbWFyay5wZWVycy5TY2VuYXJpb0pvYnMkJExhbWJkYSQxODMvMHgwMDAwN2Y3NmY4MTQ4YWU4dAAGZG91Ymxlc3EAfgARP+AAAAAAAAB0AAZjdXN0b21zcgAedGlkZW1hcmsucGVlcnMuU2FtcGxlcyRBY2NvdW50XEufsIZ7B4sCAAJMAAVvd25lcnQAEkxqYXZhL2xhbmcvU3RyaW5nO0wABnBhcmVudHQAIEx0aWRlbWFyay9wZWVycy9TYW1wbGVzJEFjY291bnQ7eHIAHXRpZGVtYXJrLnBlZXJzLlNhbXBsZXMkRW50aXR5QJhtefnBLQYCAAFKAAJpZHhwAAAAAAAAACp0AAVub3J0aHEAfgBddAAHbnVtYmVyc3NxAH4ABgAAAAV3BAAAAAVzcgAUamF2YS5tYXRoLkJpZ0ludGVnZXKM/J8fqTv7HQMABkkACGJpdENvdW50SQAJYml0TGVuZ3RoSQATZmlyc3ROb256ZXJvQnl0ZU51bUkADGxvd2VzdFNldEJpdEkABnNpZ251bVsACW1hZ25pdHVkZXQAAltCeHEAfgAJ///////////////+/////gAAAAF1cgACW0Ks8xf4BghU4AIAAHhwAAAACUAAAAAAAAAAAHhzcQB+AGH///////////////7////+AAAAAHVxAH4AZAAAAAB4c3IAFGphdmEubWF0aC5CaWdEZWNpbWFsVMcVV/mBKE8DAAJJAAVzY2FsZUwABmludFZhbHQAFkxqYXZhL21hdGgvQmlnSW50ZWdlcjt4cQB+AAkAAAADc3EAfgBh///////////////+/////gAAAAF1cQB+AGQAAAABBXh4c3EAfgBo/////XNxAH4AYf///////////////v////4AAAABdXEAfgBkAAAAAQF4eHNyACZqYXZhLnV0aWwuY29uY3VycmVudC5hdG9taWMuQXRvbWljTG9uZxrA+rR3ABcYAgABSgAFdmFsdWV4cQB+AAkAAAAAAAAAA3h0AARsaXN0c3EAfgAGAAAAAncEAAAAAnQADmphdmEubGFuZy5Mb25nc3EAfgATAAAAAAAAAAJ4dAADaW50c3EAfgAbAAAAB3QABGxvbmdzcQB+ABMAAAAAAAAABXQACGh1Z2VMb25nc3EAfgATACAAAAAAAAF0AAV0aW1lc3NxAH4ABgAAABJ3BAAAABJzcgANamF2YS50aW1lLlNlcpVdhLobIkiyDAAAeHB3DQIAAAAAauVLoAdbzRV4c3IAEmphdmEuc3FsLlRpbWVzdGFtcCYY1cgBU79lAgABSQAFbmFub3N4cQB+AAN3CAAAAaGPr2kAeAdbzRVzcQB+AAN3CP//////////eHNxAH4AfncHAwAAB+oKH3hzcQB+AH53AgT9eHNxAH4AfncDBALheHNxAH4AfncEBAAA+nhzcQB+AH53DgUAAAfqCh8DAAAHW80VeHNxAH4AfncfBgAAB+oKHwMAAAdbzRUEBwANRXVyb3BlL0JlcmxpbnhzcQB+AH53EQYAAAfqCh8CAAAHW80VAAgAeHNxAH4AfncTCgAAB+oKHhYoAAdbzRV////RIHhzcQB+AH53CQkDAAAHW80VBHhzcQB+AH53EAcADUV1cm9wZS9CZXJsaW54c3EAfgB+dwULAAAH6nhzcQB+AH53BgwAAAfqCnhzcQB+AH53Aw0MGXhzcQB+AH53DQ4AAAABAAAAAgAAAAN4c3EAfgB+dw0B//////////4dzWUAeHh0AAhsb25nVGV4dHQKKHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4dAAHYm9vbGVhbnNyABFqYXZhLmxhbmcuQm9vbGVhbs0gcoDVnPruAgABWgAFdmFsdWV4cAF0AAVuYW1lc3NxAH4ABgAAAAV3BAAAAAVzcgAOamF2YS51dGlsLlVVSUS8mQP3mG2FLwIAAkoADGxlYXN0U2lnQml0c0oAC21vc3RTaWdCaXRzeHCnZQCgyR5r9vgdT6597BHQc3IADGphdmEubmV0LlVSSawBeC5DnkmrAwABTAAGc3RyaW5ncQB+AFp4cHQABXVybjpheH5yABNqYXZhLnRpbWUuRGF5T2ZXZWVrAAAAAAAAAAASAAB4cgAOamF2YS5sYW5nLkVudW0AAAAAAAAAABIAAHhwdAAGTU9OREFZdnIAEGphdmEubGFuZy5TdHJpbmeg8KQ4ejuzQgIAAHhwc3IAGnN1bi51dGlsLmNhbGVuZGFyLlpvbmVJbmZvJNHTzgAdcZsCAAhJAAhjaGVja3N1bUkACmRzdFNhdmluZ3NJAAlyYXdPZmZzZXRJAA1yYXdPZmZzZXREaWZmWgATd2lsbEdNVE9mZnNldENoYW5nZVsAB29mZnNldHN0AAJbSVsAFHNpbXBsZVRpbWVab25lUGFyYW1zcQB+AKVbAAt0cmFuc2l0aW9uc3QAAltKeHIAEmphdmEudXRpbC5UaW1lWm9uZTGz6fV3RKyhAgABTAACSURxAH4AWnhwdAANRXVyb3BlL0JlcmxpbpvgvgcANu6AADbugAAAAAAAdXIAAltJTbpgJnbqsqUCAAB4cAAAAAQANu6AAG3dAAA27oAApMuAdXEAfgCqAAAACgAAAAL/////AAAAAQA27oAAAAACAAAACf////8AAAABADbugAAAAAJ1cgACW0p4IAS1ErF1kwIAAHhwAAAAj//f2uAdwAAA/+dac7TwACH/54u185gAAP/nyyUeKAAh/+f8tlOoAAD/6EBNyygAIf/ocd8AqAAA//JWTjmoACH/84Z302gAAP/ztchAqAAh//PynV9oAAD/9C0xtegAIf/0Z8YMaAAA//SiWmLoACH/9LMTnwAAE//02qqCQAAh//TsYc1oAAD/9RuyOqgAIf/1VFguqAAA//WOnY5QACH/9ZneCKgAE//1qaATgAAh//XJLnXoAAD/9ghEXOgAIf/2Plci6AAA//Z7LEGoACH/9rN/z+gAAAAEtl0d6AAhAATusKwoAAAABSlFAqgAIQAFY9lZKAAAAAWeba+oACEABdkCBigAAAAGE5ZcqAAhAAZOKrMoAAAABoi/CagAIQAGxZQoaAAAAAcAKH7oACEABzq81WgAAAAHdVEr6AAhAAev5YJoAAAAB+p52OgAIQAIJQ4vaAAAAAhfooXoACEACJo23GgAAAAI1Msy6AAhAAkPX4loAAAACUnz3+gAIQAJhsj+qAAAAAnBXVUoACEACfvxq6gAAAAKNoYCKAAhAApxGlioAAAACquurygAIQAK5kMFqAAAAAsg11woACEAC1trsqgAAAALlgAJKAAhAAvQlF+oAAAADA1pfmgAIQAMUQD16AAAAAyCkitoACEADMYpougAAAAM97rYaAAhAA07Uk/oAAAADWzjhWgAIQANsrvFKAAAAA3iDDJoACEADifkcigAAAAOVzTfaAAhAA6dDR8oAAAADs6eVKgAIQAPEjXMKAAAAA9DxwGoACEAD4deeSgAAAAPuO+uqAAhAA/+x+5oAAAAEC4YW6gAIQAQc/CbaAAAABCjQQioACEAEOkZSGgAAAARGGm1qAAhABFeQfVoAAAAEY/TKugAIQAR02qiaAAAABIE+9foACEAEkiTT2gAAAASeiSE6AAhABK//MSoAAAAEu9NMegAIQATNSVxqAAAABNkdd7oACEAE6pOHqgAAAAT299UKAAhABQfdsuoAAAAFFEIASgAIQAUlJ94qAAAABTGMK4oACEAFQnIJagAAAAVO1lbKAAhABWBMZroAAAAFbCCCCgAIQAV9lpH6AAAABYlqrUoACEAFmuC9OgAAAAWnRQqaAAhABbgq6HoAAAAFxI812gAIQAXVdRO6AAAABeHZYRoACEAF809xCgAAAAX/I4xaAAhABhCZnEoAAAAGHG23mgAIQAYt48eKAAAABjpIFOoACEAGSy3yygAAAAZXkkAqAAhABmh4HgoAAAAGdNxragAIQAaFwklKAAAABpImlqoACEAGo5ymmgAAAAavcMHqAAhABsDm0doAAAAGzLrtKgAIQAbeMP0aAAAABuqVSnoACEAG+3soWgAAAAcH33W6AAhABxjFU5oAAAAHJSmg+gAIQAc2n7DqAAAAB0JzzDoACEAHU+ncKgAAAAdfvfd6AAhAB3E0B2oAAAAHfQgiugAIQAeOfjKqAAAAB5rigAoACEAHq8hd6gAAAAe4LKtKAAhAB8kSiSoAAB4dAAFbGlzdHNzcQB+AAYAAAANdwQAAAANc3EAfgAYAAAAAXcEAAAAAnEAfgAcc3EAfgAbAAAAAnhzcgAaamF2YS51dGlsLkFycmF5cyRBcnJheUxpc3TZpDy+zYgG0gIAAVsAAWF0ABNbTGphdmEvbGFuZy9PYmplY3Q7eHB1cgAUW0xqYXZhLmxhbmcuSW50ZWdlcjv+l62gAYPiGwIAAHhwAAAAAnEAfgAccQB+ALJzcgAUamF2YS51dGlsLkxpbmtlZExpc3QMKVNdSmCIIgMAAHhwdwQAAAACcQB+ABxxAH4AsnhzcgAUamF2YS51dGlsLkFycmF5RGVxdWUgfNouJA2giwMAAHhwdwQAAAACcQB+ABxxAH4AsnhzcgAQamF2YS51dGlsLlZlY3RvctmXfVuAO68BAwADSQARY2FwYWNpdHlJbmNyZW1lbnRJAAxlbGVtZW50Q291bnRbAAtlbGVtZW50RGF0YXEAfgC0eHAAAAAAAAAAAnVyABNbTGphdmEubGFuZy5PYmplY3Q7kM5YnxBzKWwCAAB4cAAAAAJxAH4AHHEAfgCyeHNyABdqYXZhLnV0aWwuTGlua2VkSGFzaFNldNhs11qV3SoeAgAAeHIAEWphdmEudXRpbC5IYXNoU2V0ukSFlZa4tzQDAAB4cHcMAAAAED9AAAAAAAACcQB+ABxxAH4AsnhzcgARamF2YS51dGlsLlRyZWVTZXTdmFCTle2HWwMAAHhwcHcEAAAAAnEAfgAccQB+ALJ4c3IAF2phdmEudXRpbC5Qcmlvcml0eVF1ZXVllNowtPs/grEDAAJJAARzaXplTAAKY29tcGFyYXRvcnEAfgAeeHAAAAACcHcEAAAAA3EAfgAccQB+ALJ4c3IAKWphdmEudXRpbC5jb25jdXJyZW50LkNvcHlPbldyaXRlQXJyYXlMaXN0eF2f1UarkMMDAAB4cHcEAAAAAnEAfgAccQB+ALJ4c3IAJmphdmEudXRpbC5Db2xsZWN0aW9ucyRVbm1vZGlmaWFibGVMaXN0/A8lMbXsjhACAAFMAARsaXN0dAAQTGphdmEvdXRpbC9MaXN0O3hyACxqYXZhLnV0aWwuQ29sbGVjdGlvbnMkVW5tb2RpZmlhYmxlQ29sbGVjdGlvbhlCAIDLXvceAgABTAABY3QAFkxqYXZhL3V0aWwvQ29sbGVjdGlvbjt4cHNxAH4ABgAAAAJ3BAAAAAJxAH4AHHEAfgCyeHEAfgDOc3IAJWphdmEudXRpbC5Db2xsZWN0aW9ucyRTeW5jaHJvbml6ZWRTZXQGw8J5Au7fPAIAAHhyACxqYXZhLnV0aWwuQ29sbGVjdGlvbnMkU3luY2hyb25pemVkQ29sbGVjdGlvbiph+E0JnJm1AwACTAABY3EAfgDMTAAFbXV0ZXhxAH4AUnhwc3EAfgDDcHcEAAAAAnEAfgAccQB+ALJ4cQB+ANF4dXEAfgCqAAAAAgAAAAEAAAACdXIAEVtMamF2YS5sYW5nLkxvbmc7feEKsru8YysCAAB4cAAAAAJzcQB+ABMAAAAAAAAAAXEAfgB1eHQABHRleHR0ACpaw7xyaWNoIOWNjuS4nCDtoLztvIogIjkwMDcxOTkyNTQ3NDA5OTMiIFx0AA1iYXRjaC52ZXJzaW9udAAFNi4wLjZ0AAdkZWNpbWFsc3EAfgBoAAAAAnNxAH4AYf///////////////v////7/////dXEAfgBkAAAACULtEjsL2CA6Enh4dAADbWFwc3IAF2phdmEudXRpbC5MaW5rZWRIYXNoTWFwNMBOXBBswPsCAAFaAAthY2Nlc3NPcmRlcnhxAH4AAD9AAAAAAAABdwgAAAACAAAAAXQAAmlkc3EAfgATAAAAAAAAADx4AHQADmJhdGNoLnN0ZXBUeXBldAA3b3JnLnNwcmluZ2ZyYW1ld29yay5iYXRjaC5jb3JlLnN0ZXAudGFza2xldC5UYXNrbGV0U3RlcHQABm90aGVyc3NxAH4ABgAAAAh3BAAAAAhzcgAfamF2YS51dGlsLkNvbGxlY3Rpb25zJEVtcHR5TGlzdHq4F7Q8p57eAgAAeHBzcgAeamF2YS51dGlsLkNvbGxlY3Rpb25zJEVtcHR5TWFwWTYUhVrc59ACAAB4cHNyACJqYXZhLnV0aWwuQ29sbGVjdGlvbnMkU2luZ2xldG9uU2V0LFJBmCnAsb8CAAFMAAdlbGVtZW50cQB+AFJ4cHEAfgAcc3IAJGphdmEudXRpbC5FbnVtU2V0JFNlcmlhbGl6YXRpb25Qcm94eQUH09t2VMrRAgACTAALZWxlbWVudFR5cGV0ABFMamF2YS9sYW5nL0NsYXNzO1sACGVsZW1lbnRzdAARW0xqYXZhL2xhbmcvRW51bTt4cHZyAA9qYXZhLnRpbWUuTW9udGgAAAAAAAAAABIAAHhxAH4An3VyABFbTGphdmEubGFuZy5FbnVtO6iN6i0z0i+YAgAAeHAAAAABfnEAfgDydAADTUFZc3IAEWphdmEudXRpbC5FbnVtTWFwBl19976QfKEDAAFMAAdrZXlUeXBlcQB+AO94cHEAfgDzdwQAAAABcQB+APZzcQB+ABsAAAAFeHNxAH4AGAAAAAN3BAAAAAJxAH4AsXQAA2tleXhzcQB+ABgAAAADdwQAAAACdAAJX19wcm90b19fcQB+ABx4dXEAfgBkAAAAAwECA3h4');
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (7, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAADdAARYmF0Y2gudGFza2xldFR5cGV0ADp0aWRlbWFyay5wZWVycy5TY2VuYXJpb0pvYnMkJExhbWJkYSQxODEvMHgwMDAwN2Y3NmY4MTNmOTEwdAANYmF0Y2gudmVyc2lvbnQABTYuMC42dAAOYmF0Y2guc3RlcFR5cGV0ADdvcmcuc3ByaW5nZnJhbWV3b3JrLmJhdGNoLmNvcmUuc3RlcC50YXNrbGV0LlRhc2tsZXRTdGVweA==', NULL);
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (1, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAADdAANYmF0Y2gudmVyc2lvbnQABTYuMC42dAASbnVtYmVycy5yZWFkLmNvdW50c3IAEWphdmEubGFuZy5JbnRlZ2VyEuKgpPeBhzgCAAFJAAV2YWx1ZXhyABBqYXZhLmxhbmcuTnVtYmVyhqyVHQuU4IsCAAB4cAAAADx0AA5iYXRjaC5zdGVwVHlwZXQAOm9yZy5zcHJpbmdmcmFtZXdvcmsuYmF0Y2guY29yZS5zdGVwLml0ZW0uQ2h1bmtPcmllbnRlZFN0ZXB4', NULL);
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (4, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAADdAANYmF0Y2gudmVyc2lvbnQABTYuMC42dAASbnVtYmVycy5yZWFkLmNvdW50c3IAEWphdmEubGFuZy5JbnRlZ2VyEuKgpPeBhzgCAAFJAAV2YWx1ZXhyABBqYXZhLmxhbmcuTnVtYmVyhqyVHQuU4IsCAAB4cAAAAGV0AA5iYXRjaC5zdGVwVHlwZXQAOm9yZy5zcHJpbmdmcmFtZXdvcmsuYmF0Y2guY29yZS5zdGVwLml0ZW0uQ2h1bmtPcmllbnRlZFN0ZXB4', NULL);
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (2, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAADdAANYmF0Y2gudmVyc2lvbnQABTYuMC42dAASbnVtYmVycy5yZWFkLmNvdW50c3IAEWphdmEubGFuZy5JbnRlZ2VyEuKgpPeBhzgCAAFJAAV2YWx1ZXhyABBqYXZhLmxhbmcuTnVtYmVyhqyVHQuU4IsCAAB4cAAAAGV0AA5iYXRjaC5zdGVwVHlwZXQAOm9yZy5zcHJpbmdmcmFtZXdvcmsuYmF0Y2guY29yZS5zdGVwLml0ZW0uQ2h1bmtPcmllbnRlZFN0ZXB4', NULL);
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (5, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAADdAAlU2ltcGxlU3RlcEV4ZWN1dGlvblNwbGl0dGVyLkdSSURfU0laRXNyAA5qYXZhLmxhbmcuTG9uZzuL5JDMjyPfAgABSgAFdmFsdWV4cgAQamF2YS5sYW5nLk51bWJlcoaslR0LlOCLAgAAeHAAAAAAAAAAA3QADWJhdGNoLnZlcnNpb250AAU2LjAuNnQADmJhdGNoLnN0ZXBUeXBldAA2b3JnLnNwcmluZ2ZyYW1ld29yay5iYXRjaC5jb3JlLnBhcnRpdGlvbi5QYXJ0aXRpb25TdGVweA==', NULL);
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (3, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAADdAANYmF0Y2gudmVyc2lvbnQABTYuMC42dAASbnVtYmVycy5yZWFkLmNvdW50c3IAEWphdmEubGFuZy5JbnRlZ2VyEuKgpPeBhzgCAAFJAAV2YWx1ZXhyABBqYXZhLmxhbmcuTnVtYmVyhqyVHQuU4IsCAAB4cAAAADx0AA5iYXRjaC5zdGVwVHlwZXQAOm9yZy5zcHJpbmdmcmFtZXdvcmsuYmF0Y2guY29yZS5zdGVwLml0ZW0uQ2h1bmtPcmllbnRlZFN0ZXB4', NULL);
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (10, '{"date":["java.util.Date","2026-10-31T02:00:00.123Z"],"batch.taskletType":"tidemark.peers.ScenarioJobs$$Lambda$183/0x00007f76f8148ae8","double":0.5,"list":["java.util.ArrayList",["java.lang.Long",["java.lang.Long",2]]],"int":7,"long":["java.lang.Long",5],"hugeLong":["java.lang.Long",9007199254740993],"longText":"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx ...', '{"date":["java.util.Date","2026-10-31T02:00:00.123Z"],"batch.taskletType":"tidemark.peers.ScenarioJobs$$Lambda$183/0x00007f76f8148ae8","double":0.5,"list":["java.util.ArrayList",["java.lang.Long",["java.lang.Long",2]]],"int":7,"long":["java.lang.Long",5],"hugeLong":["java.lang.Long",9007199254740993],"longText":"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx","boolean":true,"text":"Zürich 华东 🌊 \"9007199254740993\" \\","decimal":["java.math.BigDecimal",-12345678901234567890.10],"batch.version":"6.0.6","map":["java.util.LinkedHashMap",{"id":["java.lang.Long",60]}],"batch.stepType":"org.springframework.batch.core.step.tasklet.TaskletStep"}');
INSERT INTO batch_step_execution_context (step_execution_id, short_context, serialized_context) VALUES (8, 'rO0ABXNyABFqYXZhLnV0aWwuSGFzaE1hcAUH2sHDFmDRAwACRgAKbG9hZEZhY3RvckkACXRocmVzaG9sZHhwP0AAAAAAAAx3CAAAABAAAAADdAARYmF0Y2gudGFza2xldFR5cGV0ADp0aWRlbWFyay5wZWVycy5TY2VuYXJpb0pvYnMkJExhbWJkYSQxODEvMHgwMDAwN2Y3NmY4MTNmOTEwdAANYmF0Y2gudmVyc2lvbnQABTYuMC42dAAOYmF0Y2guc3RlcFR5cGV0ADdvcmcuc3ByaW5nZnJhbWV3b3JrLmJhdGNoLmNvcmUuc3RlcC50YXNrbGV0LlRhc2tsZXRTdGVweA==', NULL);

SELECT pg_catalog.setval('batch_job_execution_seq', 7, true);

SELECT pg_catalog.setval('batch_job_instance_seq', 6, true);

SELECT pg_catalog.setval('batch_step_execution_seq', 10, true);

ALTER TABLE ONLY batch_job_execution_context
    ADD CONSTRAINT batch_job_execution_context_pkey PRIMARY KEY (job_execution_id);

ALTER TABLE ONLY batch_job_execution
    ADD CONSTRAINT batch_job_execution_pkey PRIMARY KEY (job_execution_id);

ALTER TABLE ONLY batch_job_instance
    ADD CONSTRAINT batch_job_instance_pkey PRIMARY KEY (job_instance_id);

ALTER TABLE ONLY batch_step_execution_context
    ADD CONSTRAINT batch_step_execution_context_pkey PRIMARY KEY (step_execution_id);

ALTER TABLE ONLY batch_step_execution
    ADD CONSTRAINT batch_step_execution_pkey PRIMARY KEY (step_execution_id);

ALTER TABLE ONLY batch_job_instance
    ADD CONSTRAINT job_inst_un UNIQUE (job_name, job_key);

ALTER TABLE ONLY batch_job_execution_context
    ADD CONSTRAINT job_exec_ctx_fk FOREIGN KEY (job_execution_id) REFERENCES batch_job_execution(job_execution_id);

ALTER TABLE ONLY batch_job_execution_params
    ADD CONSTRAINT job_exec_params_fk FOREIGN KEY (job_execution_id) REFERENCES batch_job_execution(job_execution_id);

ALTER TABLE ONLY batch_step_execution
    ADD CONSTRAINT job_exec_step_fk FOREIGN KEY (job_execution_id) REFERENCES batch_job_execution(job_execution_id);

ALTER TABLE ONLY batch_job_execution
    ADD CONSTRAINT job_inst_exec_fk FOREIGN KEY (job_instance_id) REFERENCES batch_job_instance(job_instance_id);

ALTER TABLE ONLY batch_step_execution_context
    ADD CONSTRAINT step_exec_ctx_fk FOREIGN KEY (step_execution_id) REFERENCES batch_step_execution(step_execution_id);
