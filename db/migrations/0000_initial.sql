CREATE SCHEMA "$schema";
--> statement-breakpoint
CREATE SEQUENCE "$schema"."batch_job_execution_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1;--> statement-breakpoint
CREATE SEQUENCE "$schema"."batch_job_instance_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1;--> statement-breakpoint
CREATE SEQUENCE "$schema"."batch_step_execution_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1;--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_login_attempt" (
	"key" text PRIMARY KEY NOT NULL,
	"attempts" integer NOT NULL,
	"resets_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_login_link" (
	"hash" text PRIMARY KEY NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_session" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "$schema"."tidemark_session_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"hash" text NOT NULL,
	"user_name" text,
	"user_agent" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"last_seen_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	CONSTRAINT "tidemark_session_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_token" (
	"name" text PRIMARY KEY NOT NULL,
	"role" text NOT NULL,
	"hash" text NOT NULL,
	"created_by" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone,
	"last_used_at" timestamp with time zone,
	CONSTRAINT "tidemark_token_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_user" (
	"name" text PRIMARY KEY NOT NULL,
	"role" text NOT NULL,
	"password_hash" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"last_login_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_alert" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "$schema"."tidemark_alert_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"channel" text NOT NULL,
	"incident" text NOT NULL,
	"alert" json NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"due_at" timestamp with time zone DEFAULT now() NOT NULL,
	"delivered_at" timestamp with time zone,
	"last_error" text
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_incident" (
	"key" text PRIMARY KEY NOT NULL,
	"topic" text NOT NULL,
	"alert" json NOT NULL,
	"opened_at" timestamp with time zone DEFAULT now() NOT NULL,
	"closed_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_audit" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "$schema"."tidemark_audit_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"at" timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
	"actor" text NOT NULL,
	"action" text NOT NULL,
	"target" text NOT NULL,
	"outcome" text NOT NULL,
	"reason" text,
	"state_before" text,
	"state_after" text,
	"result" json,
	"idempotency_key" text,
	"request_digest" text
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_execution" (
	"job_execution_id" bigint PRIMARY KEY NOT NULL,
	"job_name" text NOT NULL,
	"job_version" text NOT NULL,
	"policy" jsonb NOT NULL,
	"input" json NOT NULL,
	"started_by" text NOT NULL,
	"effect_scope" text NOT NULL,
	"queued" boolean DEFAULT true NOT NULL,
	"node_id" text,
	"owned" boolean DEFAULT false NOT NULL,
	"resumes" integer DEFAULT 0 NOT NULL,
	"stop_requested_at" timestamp with time zone,
	"wait_reason" text,
	"error" jsonb
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_instance" (
	"job_instance_id" bigint PRIMARY KEY NOT NULL,
	"redo_of" bigint,
	"redo_number" integer,
	"redo_reason" text,
	"result" json
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_log" (
	"job_execution_id" bigint NOT NULL,
	"id" bigint GENERATED ALWAYS AS IDENTITY (sequence name "$schema"."tidemark_log_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"at" timestamp with time zone NOT NULL,
	"level" text NOT NULL,
	"step_name" text,
	"message" text NOT NULL,
	"fields" json,
	CONSTRAINT "tidemark_log_pkey" PRIMARY KEY("job_execution_id","id")
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_send" (
	"job_instance_id" bigint NOT NULL,
	"step_name" text NOT NULL,
	"key" text NOT NULL,
	"done" boolean NOT NULL,
	"result" text,
	CONSTRAINT "tidemark_send_pkey" PRIMARY KEY("job_instance_id","step_name","key")
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_skip" (
	"step_execution_id" bigint NOT NULL,
	"position" bigint NOT NULL,
	"line" bigint,
	"chunk" bigint NOT NULL,
	"phase" text NOT NULL,
	"error_name" text NOT NULL,
	"error_code" text,
	"error_message" text NOT NULL,
	"item" text,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "tidemark_skip_pkey" PRIMARY KEY("step_execution_id","position")
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_step" (
	"step_execution_id" bigint PRIMARY KEY NOT NULL,
	"kind" text NOT NULL,
	"node_id" text,
	"parent_id" bigint,
	"resumes" integer DEFAULT 0 NOT NULL,
	"repeatable" boolean DEFAULT true NOT NULL,
	"rerun" boolean DEFAULT false NOT NULL,
	"run_digest" text,
	"policy" jsonb,
	"resumed_at" bigint DEFAULT 0 NOT NULL,
	"total" bigint,
	"total_estimated" boolean DEFAULT false NOT NULL,
	"backlog" bigint,
	"retries" integer DEFAULT 0 NOT NULL,
	"phase" text,
	"phase_since" timestamp with time zone,
	"last_commit_at" timestamp with time zone,
	"samples" jsonb,
	"error" jsonb
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_node" (
	"id" text PRIMARY KEY NOT NULL,
	"host" text NOT NULL,
	"pid" integer NOT NULL,
	"role" text NOT NULL,
	"version" text NOT NULL,
	"defines" jsonb NOT NULL,
	"slots" jsonb NOT NULL,
	"started_at" timestamp with time zone DEFAULT now() NOT NULL,
	"beat" bigint DEFAULT 0 NOT NULL,
	"beat_at" timestamp with time zone DEFAULT now() NOT NULL,
	"beat_interval_ms" integer NOT NULL,
	"clock_skew_ms" bigint DEFAULT 0 NOT NULL,
	"draining" boolean DEFAULT false NOT NULL,
	"ended_at" timestamp with time zone,
	"end_cause" text,
	"settled_at" timestamp with time zone,
	"takeover_problem" text
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_migration" (
	"version" integer PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"applied_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_blob_triggers" (
	"sched_name" varchar(120) NOT NULL,
	"trigger_name" varchar(200) NOT NULL,
	"trigger_group" varchar(200) NOT NULL,
	"blob_data" "bytea",
	CONSTRAINT "qrtz_blob_triggers_pkey" PRIMARY KEY("sched_name","trigger_name","trigger_group")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_calendars" (
	"sched_name" varchar(120) NOT NULL,
	"calendar_name" varchar(200) NOT NULL,
	"calendar" "bytea" NOT NULL,
	CONSTRAINT "qrtz_calendars_pkey" PRIMARY KEY("sched_name","calendar_name")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_cron_triggers" (
	"sched_name" varchar(120) NOT NULL,
	"trigger_name" varchar(200) NOT NULL,
	"trigger_group" varchar(200) NOT NULL,
	"cron_expression" varchar(120) NOT NULL,
	"time_zone_id" varchar(80),
	CONSTRAINT "qrtz_cron_triggers_pkey" PRIMARY KEY("sched_name","trigger_name","trigger_group")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_fired_triggers" (
	"sched_name" varchar(120) NOT NULL,
	"entry_id" varchar(95) NOT NULL,
	"trigger_name" varchar(200) NOT NULL,
	"trigger_group" varchar(200) NOT NULL,
	"instance_name" varchar(200) NOT NULL,
	"fired_time" bigint NOT NULL,
	"sched_time" bigint NOT NULL,
	"priority" integer NOT NULL,
	"state" varchar(16) NOT NULL,
	"job_name" varchar(200),
	"job_group" varchar(200),
	"is_nonconcurrent" boolean,
	"requests_recovery" boolean,
	CONSTRAINT "qrtz_fired_triggers_pkey" PRIMARY KEY("sched_name","entry_id")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_job_details" (
	"sched_name" varchar(120) NOT NULL,
	"job_name" varchar(200) NOT NULL,
	"job_group" varchar(200) NOT NULL,
	"description" varchar(250),
	"job_class_name" varchar(250) NOT NULL,
	"is_durable" boolean NOT NULL,
	"is_nonconcurrent" boolean NOT NULL,
	"is_update_data" boolean NOT NULL,
	"requests_recovery" boolean NOT NULL,
	"job_data" "bytea",
	CONSTRAINT "qrtz_job_details_pkey" PRIMARY KEY("sched_name","job_name","job_group")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_locks" (
	"sched_name" varchar(120) NOT NULL,
	"lock_name" varchar(40) NOT NULL,
	CONSTRAINT "qrtz_locks_pkey" PRIMARY KEY("sched_name","lock_name")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_paused_trigger_grps" (
	"sched_name" varchar(120) NOT NULL,
	"trigger_group" varchar(200) NOT NULL,
	CONSTRAINT "qrtz_paused_trigger_grps_pkey" PRIMARY KEY("sched_name","trigger_group")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_scheduler_state" (
	"sched_name" varchar(120) NOT NULL,
	"instance_name" varchar(200) NOT NULL,
	"last_checkin_time" bigint NOT NULL,
	"checkin_interval" bigint NOT NULL,
	CONSTRAINT "qrtz_scheduler_state_pkey" PRIMARY KEY("sched_name","instance_name")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_simple_triggers" (
	"sched_name" varchar(120) NOT NULL,
	"trigger_name" varchar(200) NOT NULL,
	"trigger_group" varchar(200) NOT NULL,
	"repeat_count" bigint NOT NULL,
	"repeat_interval" bigint NOT NULL,
	"times_triggered" bigint NOT NULL,
	CONSTRAINT "qrtz_simple_triggers_pkey" PRIMARY KEY("sched_name","trigger_name","trigger_group")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_simprop_triggers" (
	"sched_name" varchar(120) NOT NULL,
	"trigger_name" varchar(200) NOT NULL,
	"trigger_group" varchar(200) NOT NULL,
	"str_prop_1" varchar(512),
	"str_prop_2" varchar(512),
	"str_prop_3" varchar(512),
	"int_prop_1" integer,
	"int_prop_2" integer,
	"long_prop_1" bigint,
	"long_prop_2" bigint,
	"dec_prop_1" numeric(13, 4),
	"dec_prop_2" numeric(13, 4),
	"bool_prop_1" boolean,
	"bool_prop_2" boolean,
	CONSTRAINT "qrtz_simprop_triggers_pkey" PRIMARY KEY("sched_name","trigger_name","trigger_group")
);
--> statement-breakpoint
CREATE TABLE "$schema"."qrtz_triggers" (
	"sched_name" varchar(120) NOT NULL,
	"trigger_name" varchar(200) NOT NULL,
	"trigger_group" varchar(200) NOT NULL,
	"job_name" varchar(200) NOT NULL,
	"job_group" varchar(200) NOT NULL,
	"description" varchar(250),
	"next_fire_time" bigint,
	"prev_fire_time" bigint,
	"priority" integer,
	"trigger_state" varchar(16) NOT NULL,
	"trigger_type" varchar(8) NOT NULL,
	"start_time" bigint NOT NULL,
	"end_time" bigint,
	"calendar_name" varchar(200),
	"misfire_instr" smallint,
	"job_data" "bytea",
	CONSTRAINT "qrtz_triggers_pkey" PRIMARY KEY("sched_name","trigger_name","trigger_group")
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_fire" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "$schema"."tidemark_fire_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"trigger_group" text NOT NULL,
	"trigger_name" text NOT NULL,
	"job_group" text NOT NULL,
	"job_name" text NOT NULL,
	"cause" text NOT NULL,
	"outcome" text NOT NULL,
	"scheduled_at" timestamp with time zone NOT NULL,
	"fired_at" timestamp with time zone NOT NULL,
	"lag_ms" bigint,
	"duration_ms" integer,
	"node_id" text,
	"attempt" integer DEFAULT 1 NOT NULL,
	"job_execution_id" bigint,
	"missed_count" bigint,
	"missed_until" timestamp with time zone,
	"missed_reason" text,
	"error" jsonb,
	"input" json,
	"rerun_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_fired" (
	"entry_id" text PRIMARY KEY NOT NULL,
	"payload" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_group_pause" (
	"trigger_group" text PRIMARY KEY NOT NULL,
	"paused_at" timestamp with time zone DEFAULT now() NOT NULL,
	"paused_by" text NOT NULL,
	"reason" text
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_purged_slots" (
	"trigger_group" text NOT NULL,
	"trigger_name" text NOT NULL,
	"first_slot" timestamp with time zone NOT NULL,
	"last_slot" timestamp with time zone NOT NULL,
	CONSTRAINT "tidemark_purged_slots_pkey" PRIMARY KEY("trigger_group","trigger_name")
);
--> statement-breakpoint
CREATE TABLE "$schema"."tidemark_trigger" (
	"trigger_group" text NOT NULL,
	"trigger_name" text NOT NULL,
	"origin" text NOT NULL,
	"job_name" text NOT NULL,
	"definition" jsonb NOT NULL,
	"zone" text NOT NULL,
	"overlap" text NOT NULL,
	"max_lateness_ms" bigint,
	"pause_after_failures" integer,
	"params_in_code" boolean DEFAULT false NOT NULL,
	"job_instance_id" bigint,
	"freed_time" bigint,
	"paused_at" timestamp with time zone,
	"paused_by" text,
	"pause_reason" text,
	"resumed_at" timestamp with time zone,
	"error" jsonb,
	"retired_at" timestamp with time zone,
	"changed_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "tidemark_trigger_pkey" PRIMARY KEY("trigger_group","trigger_name")
);
--> statement-breakpoint
CREATE TABLE "$schema"."batch_job_execution" (
	"job_execution_id" bigint PRIMARY KEY NOT NULL,
	"version" bigint,
	"job_instance_id" bigint NOT NULL,
	"create_time" timestamp NOT NULL,
	"start_time" timestamp,
	"end_time" timestamp,
	"status" varchar(10),
	"exit_code" varchar(2500),
	"exit_message" varchar(2500),
	"last_updated" timestamp
);
--> statement-breakpoint
CREATE TABLE "$schema"."batch_job_execution_context" (
	"job_execution_id" bigint PRIMARY KEY NOT NULL,
	"short_context" varchar(2500) NOT NULL,
	"serialized_context" text
);
--> statement-breakpoint
CREATE TABLE "$schema"."batch_job_execution_params" (
	"job_execution_id" bigint NOT NULL,
	"parameter_name" varchar(100) NOT NULL,
	"parameter_type" varchar(100) NOT NULL,
	"parameter_value" varchar(2500),
	"identifying" char(1) NOT NULL
);
--> statement-breakpoint
CREATE TABLE "$schema"."batch_job_instance" (
	"job_instance_id" bigint PRIMARY KEY NOT NULL,
	"version" bigint,
	"job_name" varchar(100) NOT NULL,
	"job_key" varchar(32) NOT NULL,
	CONSTRAINT "job_inst_un" UNIQUE("job_name","job_key")
);
--> statement-breakpoint
CREATE TABLE "$schema"."batch_step_execution" (
	"step_execution_id" bigint PRIMARY KEY NOT NULL,
	"version" bigint NOT NULL,
	"step_name" varchar(100) NOT NULL,
	"job_execution_id" bigint NOT NULL,
	"create_time" timestamp NOT NULL,
	"start_time" timestamp,
	"end_time" timestamp,
	"status" varchar(10),
	"commit_count" bigint,
	"read_count" bigint,
	"filter_count" bigint,
	"write_count" bigint,
	"read_skip_count" bigint,
	"write_skip_count" bigint,
	"process_skip_count" bigint,
	"rollback_count" bigint,
	"exit_code" varchar(2500),
	"exit_message" varchar(2500),
	"last_updated" timestamp
);
--> statement-breakpoint
CREATE TABLE "$schema"."batch_step_execution_context" (
	"step_execution_id" bigint PRIMARY KEY NOT NULL,
	"short_context" varchar(2500) NOT NULL,
	"serialized_context" text
);
--> statement-breakpoint
ALTER TABLE "$schema"."tidemark_session" ADD CONSTRAINT "tidemark_session_user_name_tidemark_user_name_fk" FOREIGN KEY ("user_name") REFERENCES "$schema"."tidemark_user"("name") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."tidemark_execution" ADD CONSTRAINT "tidemark_execution_job_execution_id_batch_job_execution_job_execution_id_fk" FOREIGN KEY ("job_execution_id") REFERENCES "$schema"."batch_job_execution"("job_execution_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."tidemark_instance" ADD CONSTRAINT "tidemark_instance_job_instance_id_batch_job_instance_job_instance_id_fk" FOREIGN KEY ("job_instance_id") REFERENCES "$schema"."batch_job_instance"("job_instance_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."tidemark_log" ADD CONSTRAINT "tidemark_log_job_execution_id_batch_job_execution_job_execution_id_fk" FOREIGN KEY ("job_execution_id") REFERENCES "$schema"."batch_job_execution"("job_execution_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."tidemark_send" ADD CONSTRAINT "tidemark_send_job_instance_id_batch_job_instance_job_instance_id_fk" FOREIGN KEY ("job_instance_id") REFERENCES "$schema"."batch_job_instance"("job_instance_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."tidemark_skip" ADD CONSTRAINT "tidemark_skip_step_execution_id_batch_step_execution_step_execution_id_fk" FOREIGN KEY ("step_execution_id") REFERENCES "$schema"."batch_step_execution"("step_execution_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."tidemark_step" ADD CONSTRAINT "tidemark_step_step_execution_id_batch_step_execution_step_execution_id_fk" FOREIGN KEY ("step_execution_id") REFERENCES "$schema"."batch_step_execution"("step_execution_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."qrtz_blob_triggers" ADD CONSTRAINT "qrtz_blob_triggers_sched_name_trigger_name_trigger_group_fkey" FOREIGN KEY ("sched_name","trigger_name","trigger_group") REFERENCES "$schema"."qrtz_triggers"("sched_name","trigger_name","trigger_group") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."qrtz_cron_triggers" ADD CONSTRAINT "qrtz_cron_triggers_sched_name_trigger_name_trigger_group_fkey" FOREIGN KEY ("sched_name","trigger_name","trigger_group") REFERENCES "$schema"."qrtz_triggers"("sched_name","trigger_name","trigger_group") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."qrtz_simple_triggers" ADD CONSTRAINT "qrtz_simple_triggers_sched_name_trigger_name_trigger_group_fkey" FOREIGN KEY ("sched_name","trigger_name","trigger_group") REFERENCES "$schema"."qrtz_triggers"("sched_name","trigger_name","trigger_group") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."qrtz_simprop_triggers" ADD CONSTRAINT "qrtz_simprop_triggers_sched_name_trigger_name_trigger_grou_fkey" FOREIGN KEY ("sched_name","trigger_name","trigger_group") REFERENCES "$schema"."qrtz_triggers"("sched_name","trigger_name","trigger_group") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."qrtz_triggers" ADD CONSTRAINT "qrtz_triggers_sched_name_job_name_job_group_fkey" FOREIGN KEY ("sched_name","job_name","job_group") REFERENCES "$schema"."qrtz_job_details"("sched_name","job_name","job_group") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."batch_job_execution" ADD CONSTRAINT "job_inst_exec_fk" FOREIGN KEY ("job_instance_id") REFERENCES "$schema"."batch_job_instance"("job_instance_id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."batch_job_execution_context" ADD CONSTRAINT "job_exec_ctx_fk" FOREIGN KEY ("job_execution_id") REFERENCES "$schema"."batch_job_execution"("job_execution_id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."batch_job_execution_params" ADD CONSTRAINT "job_exec_params_fk" FOREIGN KEY ("job_execution_id") REFERENCES "$schema"."batch_job_execution"("job_execution_id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."batch_step_execution" ADD CONSTRAINT "job_exec_step_fk" FOREIGN KEY ("job_execution_id") REFERENCES "$schema"."batch_job_execution"("job_execution_id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "$schema"."batch_step_execution_context" ADD CONSTRAINT "step_exec_ctx_fk" FOREIGN KEY ("step_execution_id") REFERENCES "$schema"."batch_step_execution"("step_execution_id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "tidemark_alert_pending" ON "$schema"."tidemark_alert" USING btree ("channel","id") WHERE delivered_at is null;--> statement-breakpoint
CREATE INDEX "tidemark_alert_pending_by_incident" ON "$schema"."tidemark_alert" USING btree ("incident") WHERE delivered_at is null;--> statement-breakpoint
CREATE UNIQUE INDEX "tidemark_incident_open" ON "$schema"."tidemark_incident" USING btree ("topic") WHERE closed_at is null;--> statement-breakpoint
CREATE INDEX "tidemark_audit_by_target" ON "$schema"."tidemark_audit" USING btree ("target","id");--> statement-breakpoint
CREATE INDEX "tidemark_audit_by_actor" ON "$schema"."tidemark_audit" USING btree ("actor","id");--> statement-breakpoint
CREATE INDEX "tidemark_audit_by_action" ON "$schema"."tidemark_audit" USING btree ("action","id");--> statement-breakpoint
CREATE INDEX "tidemark_audit_refused" ON "$schema"."tidemark_audit" USING btree ("id") WHERE outcome = 'refused';--> statement-breakpoint
CREATE INDEX "tidemark_audit_unconfirmed" ON "$schema"."tidemark_audit" USING btree ("id") WHERE outcome = 'unconfirmed';--> statement-breakpoint
CREATE UNIQUE INDEX "tidemark_audit_idempotency" ON "$schema"."tidemark_audit" USING btree ("actor","idempotency_key") WHERE idempotency_key is not null;--> statement-breakpoint
CREATE INDEX "tidemark_execution_by_job" ON "$schema"."tidemark_execution" USING btree ("job_name","job_execution_id");--> statement-breakpoint
CREATE INDEX "tidemark_execution_by_node" ON "$schema"."tidemark_execution" USING btree ("node_id","job_execution_id");--> statement-breakpoint
CREATE INDEX "tidemark_execution_by_starter" ON "$schema"."tidemark_execution" USING btree ("started_by","job_execution_id");--> statement-breakpoint
CREATE INDEX "tidemark_execution_waiting" ON "$schema"."tidemark_execution" USING btree ("job_execution_id") WHERE wait_reason is not null;--> statement-breakpoint
CREATE INDEX "tidemark_execution_queued" ON "$schema"."tidemark_execution" USING btree ("job_name","job_execution_id") WHERE queued;--> statement-breakpoint
CREATE INDEX "tidemark_execution_owned" ON "$schema"."tidemark_execution" USING btree ("node_id") WHERE owned;--> statement-breakpoint
CREATE INDEX "tidemark_instance_redos" ON "$schema"."tidemark_instance" USING btree ("redo_of") WHERE redo_of is not null;--> statement-breakpoint
CREATE INDEX "tidemark_step_partitions" ON "$schema"."tidemark_step" USING btree ("parent_id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "tidemark_node_unsettled" ON "$schema"."tidemark_node" USING btree ("id") WHERE settled_at is null;--> statement-breakpoint
CREATE INDEX "tidemark_node_by_end" ON "$schema"."tidemark_node" USING btree ("ended_at");--> statement-breakpoint
CREATE UNIQUE INDEX "qrtz_fired_triggers_exclusive" ON "$schema"."qrtz_fired_triggers" USING btree ("job_name") WHERE is_nonconcurrent;--> statement-breakpoint
CREATE INDEX "qrtz_triggers_due" ON "$schema"."qrtz_triggers" USING btree ("sched_name","job_group","job_name","next_fire_time","priority" DESC NULLS FIRST) WHERE trigger_state = 'WAITING';--> statement-breakpoint
CREATE INDEX "qrtz_triggers_not_waiting" ON "$schema"."qrtz_triggers" USING btree ("trigger_state","job_name") WHERE trigger_state <> 'WAITING';--> statement-breakpoint
CREATE INDEX "qrtz_triggers_retries" ON "$schema"."qrtz_triggers" USING btree ("description") WHERE trigger_group = 'RETRY' and description is not null;--> statement-breakpoint
CREATE INDEX "tidemark_fire_by_trigger" ON "$schema"."tidemark_fire" USING btree ("trigger_group","trigger_name","scheduled_at","id");--> statement-breakpoint
CREATE INDEX "tidemark_fire_by_job" ON "$schema"."tidemark_fire" USING btree ("job_name","id");--> statement-breakpoint
CREATE INDEX "tidemark_fire_by_outcome" ON "$schema"."tidemark_fire" USING btree ("outcome","id") WHERE outcome <> 'succeeded';--> statement-breakpoint
CREATE INDEX "tidemark_fire_trouble_by_trigger" ON "$schema"."tidemark_fire" USING btree ("trigger_group","trigger_name","outcome","scheduled_at","id") WHERE outcome <> 'succeeded';--> statement-breakpoint
CREATE INDEX "tidemark_fire_trouble_by_job" ON "$schema"."tidemark_fire" USING btree ("job_name","outcome","id") WHERE outcome <> 'succeeded';--> statement-breakpoint
CREATE INDEX "tidemark_fire_by_execution" ON "$schema"."tidemark_fire" USING btree ("job_execution_id") WHERE job_execution_id is not null;--> statement-breakpoint
CREATE INDEX "tidemark_trigger_by_job" ON "$schema"."tidemark_trigger" USING btree ("job_name");--> statement-breakpoint
CREATE INDEX "tidemark_trigger_in_code" ON "$schema"."tidemark_trigger" USING btree ("params_in_code") WHERE origin = 'code';--> statement-breakpoint
CREATE INDEX "tidemark_trigger_self_pausing" ON "$schema"."tidemark_trigger" USING btree ("job_name") WHERE pause_after_failures is not null;--> statement-breakpoint
CREATE INDEX "batch_job_execution_by_instance" ON "$schema"."batch_job_execution" USING btree ("job_instance_id","job_execution_id");--> statement-breakpoint
CREATE INDEX "batch_job_execution_by_status" ON "$schema"."batch_job_execution" USING btree ("status","job_execution_id");--> statement-breakpoint
CREATE UNIQUE INDEX "batch_job_execution_one_running" ON "$schema"."batch_job_execution" USING btree ("job_instance_id") WHERE status in ('STARTING', 'STARTED', 'STOPPING');--> statement-breakpoint
CREATE INDEX "batch_job_execution_by_time" ON "$schema"."batch_job_execution" USING btree ("create_time");--> statement-breakpoint
CREATE INDEX "batch_job_execution_params_by_execution" ON "$schema"."batch_job_execution_params" USING btree ("job_execution_id");--> statement-breakpoint
CREATE INDEX "batch_job_execution_params_by_value" ON "$schema"."batch_job_execution_params" USING btree ("parameter_name",left(parameter_value, 100),"job_execution_id");--> statement-breakpoint
CREATE INDEX "batch_job_instance_by_job" ON "$schema"."batch_job_instance" USING btree ("job_name","job_instance_id");--> statement-breakpoint
CREATE INDEX "batch_step_execution_by_execution" ON "$schema"."batch_step_execution" USING btree ("job_execution_id","step_name");--> statement-breakpoint
CREATE INDEX "batch_step_execution_running" ON "$schema"."batch_step_execution" USING btree ("step_execution_id") WHERE status in ('STARTING', 'STARTED', 'STOPPING');