-- What Drizzle cannot describe. It is applied again after any migration, so a change here needs a new migration.

-- Each fire leaves a dead entry at the head of the due index. By default a vacuum would wait for a fifth of the table.
alter table "$schema".qrtz_triggers
  set (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 5000, vacuum_index_cleanup = on);

-- The fence.
-- Every check raises: in a pipelined transaction, a statement that merely matches no row would let the rest commit.
--   TM001  the node has been given up for dead
--   TM002  the step is not this node's, or its version has moved
--   TM003  the transaction is not the one that was entered

-- Advisory lock keys. They are transaction locks, so they find a node's backends even behind a pooler.
-- Part 0 is held by each of the node's working transactions, -1 by its heartbeat, a step's id by that step's
-- transactions, and each lower number by one transaction.
create or replace function "$schema".tidemark_lock_key(node text, part bigint) returns bigint
language sql immutable parallel safe
return hashtextextended(node, part);

-- Those locks in this database, with the backends that hold them.
create or replace function "$schema".tidemark_locks() returns table (key bigint, pid integer)
language sql volatile
begin atomic
  select classid::bigint << 32 | objid::bigint, pid from pg_locks
  where locktype = 'advisory' and mode = 'ShareLock' and granted and objsubid = 1
    and database = (select oid from pg_database where datname = current_database());
end;

create or replace function "$schema".tidemark_lock_holders(wanted bigint) returns setof integer
language sql volatile
begin atomic
  select pid from "$schema".tidemark_locks() where key = wanted;
end;

-- Tells the other holders of a lock to end, and returns those that this role has no right to end.
create or replace function "$schema".tidemark_end_sessions(wanted bigint) returns setof integer
language plpgsql as $function$
declare
  holder integer;
begin
  for holder in select pid from "$schema".tidemark_lock_holders(wanted) pid where pid <> pg_backend_pid() loop
    begin
      perform pg_terminate_backend(holder);
    exception when insufficient_privilege then
      return next holder;
    end;
  end loop;
end $function$;

-- Opens every transaction that a node commits work in. The lock comes first: a takeover marks the node dead and
-- then ends the lock's holders, so a transaction either sees the mark or is ended.
create or replace function "$schema".tidemark_enter(node text, step bigint, own_part bigint) returns void
language plpgsql as $function$
begin
  perform pg_advisory_xact_lock_shared("$schema".tidemark_lock_key(node, 0)),
    pg_advisory_xact_lock_shared("$schema".tidemark_lock_key(node, step)),
    pg_advisory_xact_lock_shared("$schema".tidemark_lock_key(node, own_part)),
    set_config('tidemark.node', node, true);
  if not exists (select from "$schema".tidemark_node where id = node and ended_at is null) then
    raise exception 'Node % has been given up for dead and may commit nothing more', node using errcode = 'TM001';
  end if;
end $function$;

-- For transactions with none of the user's statements in them. Each of the engine's finds a few rows by index, but a
-- plan that was cached while the tables were small would scan them whole until the next ANALYZE. An index scan also marks
-- the dead entries that it passes, which a bitmap scan does not.
create or replace function "$schema".tidemark_plan_by_index() returns void
language plpgsql as $function$
begin
  perform set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
    set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true);
end $function$;

-- The node that entered this transaction. Call it before COMMIT wherever user code has had the connection.
create or replace function "$schema".tidemark_entered() returns text
language plpgsql as $function$
declare
  node text := current_setting('tidemark.node', true);
begin
  if coalesce(node, '') = '' then
    raise exception 'The transaction was ended before Tidemark could commit it. Do not send COMMIT or ROLLBACK on it; use sql.savepoint() to undo a part.'
      using errcode = 'TM003';
  end if;
  return node;
end $function$;

-- A context's two official columns: one that does not fit the first goes whole into the second.
create or replace function "$schema".tidemark_short_context(context text) returns text
language sql immutable parallel safe
return case when length(context) > 2500 then left(context, 2492) || ' ...' else context end;

create or replace function "$schema".tidemark_long_context(context text) returns text
language sql immutable parallel safe
return case when length(context) > 2500 then context end;

-- Precedes every COMMIT of a step: advances its version from the expected one, adds to its counters, stores its
-- context unless null, and ends it if a status is given. Returns whether the step has been asked to stop.
-- counts: read, filter, write, read skips, process skips, write skips, commits, rollbacks.
create or replace function "$schema".tidemark_fence(
  step bigint, expected bigint, context text, counts integer[], end_status text, end_message text, flush boolean
) returns boolean
language plpgsql as $function$
declare
  node text := "$schema".tidemark_entered();
  at timestamp := clock_timestamp() at time zone 'utc';
  stopping boolean;
begin
  update "$schema".batch_step_execution s set
    version = version + 1,
    read_count = read_count + counts[1],
    filter_count = filter_count + counts[2],
    write_count = write_count + counts[3],
    read_skip_count = read_skip_count + counts[4],
    process_skip_count = process_skip_count + counts[5],
    write_skip_count = write_skip_count + counts[6],
    commit_count = commit_count + counts[7],
    rollback_count = rollback_count + counts[8],
    status = coalesce(end_status, status),
    exit_code = case end_status when 'ABANDONED' then 'FAILED' else coalesce(end_status, exit_code) end,
    exit_message = coalesce(end_message, exit_message),
    end_time = case when end_status is not null then at end,
    last_updated = at
  where step_execution_id = step and version = expected and status in ('STARTED', 'STOPPING')
    -- After a failover, another node's step can have this id and version.
    and node = (select node_id from "$schema".tidemark_step where step_execution_id = step)
  returning status = 'STOPPING'
    or (select e.status = 'STOPPING' from "$schema".batch_job_execution e where e.job_execution_id = s.job_execution_id)
  into stopping;
  if not found then
    raise exception 'Step execution % is no longer at version % on this node', step, expected using errcode = 'TM002';
  end if;
  if context is not null then
    update "$schema".batch_step_execution_context set
      short_context = "$schema".tidemark_short_context(context),
      serialized_context = "$schema".tidemark_long_context(context)
    where step_execution_id = step;
  end if;
  if not flush then
    set local synchronous_commit = off;
  end if;
  return stopping;
end $function$;
