#!/usr/bin/env bash
# Backs up, restores and verifies the gateway's database, which PGHOST, PGUSER and libpq's other variables name.
# See docs/backup.md.
set -euo pipefail
umask 077

action=${1:-}
directory=${2:-}

fail() {
  echo "$1" >&2
  exit "${2:-1}"
}

sql() { psql --no-psqlrc --quiet --tuples-only --no-align --set ON_ERROR_STOP=1 "$@"; }

require_every_row() {
  local bypasses
  bypasses=$(sql --command 'select rolsuper or rolbypassrls from pg_roles where rolname = current_user')
  [[ $bypasses == t ]] || fail 'Row-level security hides the tenants from this login. Use the backup role, which has BYPASSRLS.'
}

# A line for each table: its name, its number of rows, and a sum of their hashes, which does not depend on their order.
fingerprints=$(
  cat <<'SQL'
set row_security = off;
set timezone = 'UTC';
set datestyle = 'ISO';
select format(
  $$select %L, count(*), coalesce(sum(('x' || left(encode(sha256(convert_to(t::text, 'UTF8')), 'hex'), 16))::bit(64)::bigint), 0) from %I.%I t$$,
  schemaname || '.' || tablename, schemaname, tablename)
from pg_tables where tablename like 'a2a\_%' order by schemaname collate "C", tablename collate "C" \gexec
SQL
)

backup() {
  require_every_row
  mkdir "$directory"
  trap 'rm -r "$directory"' EXIT
  # The dump and the fingerprints share one snapshot, so they agree while the gateway goes on writing.
  DUMP=$directory/database.dump sql >"$directory/rows.partial" <<SQL
set statement_timeout = 0;
set idle_in_transaction_session_timeout = 0;
begin isolation level repeatable read read only;
select pg_export_snapshot() as snapshot \gset
\setenv SNAPSHOT :snapshot
\! pg_dump --format=custom --snapshot="\$SNAPSHOT" --file="\$DUMP.partial" && mv "\$DUMP.partial" "\$DUMP"
$fingerprints
SQL
  [[ -f $directory/database.dump ]] || fail 'pg_dump failed, so there is no backup.'
  grep -q '\.a2a_task_log|' "$directory/rows.partial" || fail "This database has none of the gateway's tables. Check PGDATABASE."
  mv "$directory/rows.partial" "$directory/rows"
  trap - EXIT
  awk -F '|' '{ rows += $2 } END { print "Saved " rows " rows of " NR " tables." }' "$directory/rows"
}

restore() {
  local tables
  tables=$(sql --command "select count(*) from pg_tables where tablename like 'a2a\_%'")
  ((tables == 0)) || fail "This database already has the gateway's tables. Restore into an empty one."
  # The login becomes the owner, and the gateway grants what it needs at its start.
  pg_restore --single-transaction --no-owner --no-privileges --dbname '' "$directory/database.dump"
}

verify() {
  require_every_row
  local found
  found=$(sql <<<"$fingerprints")
  diff "$directory/rows" - <<<"$found" >&2 || fail 'The database (>) differs from the backup (<) in these tables.'
  awk -F '|' '{ rows += $2 } END { print "All " rows " rows of " NR " tables match." }' "$directory/rows"
}

[[ $# == 2 && $action =~ ^(backup|restore|verify)$ ]] || fail "Usage: $0 backup|restore|verify DIRECTORY" 2
[[ $action == backup || -f $directory/rows ]] || fail "$directory does not hold a finished backup."
"$action"
