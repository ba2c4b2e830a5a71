#!/usr/bin/env bash
# Shared by the benchmarks beside it: starts servers, and prints one table row for each load.

bin=${CONNECT4_BUILD:-target/release}
[[ -x $bin/connect4 && -x $bin/connect4-bots ]] || { echo "Run cargo build --release first." >&2; exit 1; }
scratch=$(mktemp -d)
pids=() urls=()

start_server() {
  local url
  exec {output}< <(exec "$bin/connect4" --listen 127.0.0.1:0 --log-level warn --store "$1")
  pids+=($!)
  read -r _ _ url <&"$output"
  urls+=(--url "$url")
}

stop_servers() {
  local pid
  for pid in "${pids[@]}"; do
    kill "$pid"
    wait "$pid"
  done
  pids=() urls=()
}

# The servers' CPU time so far, in microseconds, and the moves they have stored.
usage() {
  local pid url
  for pid in "${pids[@]}"; do cat /proc/"$pid"/task/*/schedstat; done | awk '{ ns += $1 } END { printf "%d ", ns / 1000 }'
  for url in "${urls[@]}"; do [[ $url == --url ]] || curl -s "$url/metrics"; done |
    awk '/^connect4_moves_total/ { moves += $2 } END { print moves }'
}

# The CPU time so far of PostgreSQL's processes, in microseconds, if the benchmark has started it.
database_usage() {
  [[ -f $scratch/data/postmaster.pid ]] || return 0
  local main pid
  main=$(head -n 1 "$scratch/data/postmaster.pid")
  # Fields 14 to 17 are the clock ticks of a process and of its children that have ended.
  for pid in "$main" $(pgrep -P "$main"); do sed 's/.*) //' "/proc/$pid/stat" 2>/dev/null || true; done |
    awk -v hz="$(getconf CLK_TCK)" '{ ticks += $12 + $13 + $14 + $15 } END { printf "%d", ticks * 1e6 / hz }'
}

header() {
  local column='' rule=''
  [[ -z $(database_usage) ]] || column=" Database CPU µs/move |" rule="---|"
  echo "| Load | Moves/s | p50 ms | p99 ms | Errors | Server CPU µs/move |$column"
  echo "|---|---|---|---|---|---|$rule"
}

# measure LABEL SECONDS LOAD_FLAGS...; CPU is taken in mid-run, clear of set-up and tear-down.
measure() {
  local label=$1 seconds=$2 load before after database_before database_after
  shift 2
  before=$(usage)
  "$bin/connect4-bots" load "${urls[@]}" --duration "${seconds}s" --json "$@" >"$scratch/load.json" &
  load=$!
  while kill -0 $load 2>/dev/null && [[ $(usage | cut -d' ' -f2) == "${before#* }" ]]; do sleep 0.2; done
  sleep 1
  before=$(usage) database_before=$(database_usage)
  sleep $((seconds - 2))
  after=$(usage) database_after=$(database_usage)
  wait $load || true
  node -e '
    const [label, file, cpu0, moves0, cpu1, moves1, database0, database1] = process.argv.slice(1);
    const { moves_per_s, latency_ms: { p50, p99 }, errors } = require(file);
    const cells = [label, Math.round(moves_per_s), p50.toFixed(2), p99.toFixed(1), errors, Math.round((cpu1 - cpu0) / (moves1 - moves0))];
    if (database0) cells.push(Math.round((database1 - database0) / (moves1 - moves0)));
    console.log(`| ${cells.join(" | ")} |`);' "$label" "$scratch/load.json" "${before% *}" "${before#* }" "${after% *}" "${after#* }" \
    "$database_before" "$database_after"
}
