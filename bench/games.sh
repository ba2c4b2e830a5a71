#!/usr/bin/env bash
# Shared by the benchmarks that need a store full of games. They set kind, store and scratch.
# shellcheck disable=SC2154

# add_games FIRST LAST PLAYERS adds copies of one real game, with those numbers. PLAYERS is SQL for the
# two ids of game n. A copy's code is its number in octal.
add_games() {
  if [[ $kind == postgres ]]; then
    tests/postgres sql "$scratch/database" "WITH added AS (INSERT INTO connect4.games
      SELECT translate(lpad(n / 262144 % 8 || '' || n / 32768 % 8 || n / 4096 % 8 || n / 512 % 8
          || n / 64 % 8 || n / 8 % 8 || n % 8, 8, '0'), '01234567', '23456789'),
        1, ended_at, record, n, name_1, name_2,
        $3, host_seat, moves, winner, reason
      FROM generate_series($1, $2) AS n, (TABLE connect4.games LIMIT 1) AS model RETURNING games AS game)
      SELECT connect4.tally(array_agg(game), '{}') FROM added" >/dev/null
    tests/postgres sql "$scratch/database" "ANALYZE; CHECKPOINT"
  else
    # Tallying the games together is much quicker than the trigger, which takes them one by one.
    local trigger
    trigger=$(sqlite3 "$store" "SELECT sql FROM sqlite_schema WHERE name = 'game_added'")
    sqlite3 "$store" "PRAGMA cache_size = -500000; PRAGMA temp_store = memory; BEGIN;
      DROP TRIGGER game_added; INSERT INTO games
      SELECT 0x3232323232323232 + (n & 7) + ((n >> 3 & 7) << 8) + ((n >> 6 & 7) << 16) + ((n >> 9 & 7) << 24)
          + ((n >> 12 & 7) << 32) + ((n >> 15 & 7) << 40) + ((n >> 18 & 7) << 48),
        1, ended_at, record, n, name_1, name_2,
        $3, host_seat, moves, winner, reason, setup
      FROM (SELECT value AS n FROM generate_series($1, $2)), (SELECT * FROM games LIMIT 1);
      DELETE FROM tallies; INSERT INTO tally SELECT count(*), player_1, player_2, winner FROM games GROUP BY 2, 3, 4;
      $trigger; COMMIT"
  fi
}
