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

header() {
  echo "| Load | Moves/s | p50 ms | p99 ms | Errors | Server CPU µs/move |"
  echo "|---|---|---|---|---|---|"
}

# measure LABEL SECONDS LOAD_FLAGS...; CPU is taken in mid-run, clear of set-up and tear-down.
measure() {
  local label=$1 seconds=$2 load before after
  shift 2
  before=$(usage)
  "$bin/connect4-bots" load "${urls[@]}" --duration "${seconds}s" --json "$@" >"$scratch/load.json" &
  load=$!
  while kill -0 $load 2>/dev/null && [[ $(usage | cut -d' ' -f2) == "${before#* }" ]]; do sleep 0.2; done
  sleep 1
  before=$(usage)
  sleep $((seconds - 2))
  after=$(usage)
  wait $load || true
  node -e '
    const [label, file, cpu0, moves0, cpu1, moves1] = process.argv.slice(1);
    const { moves_per_s, latency_ms: { p50, p99 }, errors } = require(file);
    const cells = [label, Math.round(moves_per_s), p50.toFixed(2), p99.toFixed(1), errors, Math.round((cpu1 - cpu0) / (moves1 - moves0))];
    console.log(`| ${cells.join(" | ")} |`);' "$label" "$scratch/load.json" "${before% *}" "${before#* }" "${after% *}" "${after#* }"
}
