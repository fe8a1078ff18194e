import type { Transaction } from "tidemark";

/** An application would leave this to its own migrations. The lock is for jobs that start together. */
export async function createTables({ sql }: Transaction): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext('birdstrikes tables'))`;
  await sql.unsafe(`
    create table if not exists birdstrikes (
      id bigint generated always as identity primary key,
      import_day date not null,
      airport text, aircraft text, damage text, flight_date date not null, operator text, state text, phase text,
      wildlife_size text, species text not null, time_of_day text,
      cost_other integer not null, cost_repair integer not null, cost_total integer not null, speed_knots smallint);

    create table if not exists birdstrike_totals (
      import_day date, year integer, strikes integer not null, cost_total bigint not null,
      primary key (import_day, year));

    create table if not exists species_totals (
      import_day date, species text, strikes integer not null, primary key (import_day, species));

    create table if not exists source_rows (id integer primary key, payload text not null);
    insert into source_rows select id, 'row ' || id from generate_series(1, 100) id on conflict do nothing;

    create table if not exists copied_rows (
      window_key text, id integer, payload text not null, primary key (window_key, id));

    create table if not exists copy_attempts (window_key text primary key, attempts integer not null)`);
}
