-- The rules, the opening and any swap as JSON, which repeats what the record holds. It is null for
-- an ordinary game.
ALTER TABLE connect4.games ADD setup text;
ALTER TABLE connect4.pending_results ADD setup text;

CREATE OR REPLACE VIEW connect4.finished_games AS SELECT
    room, number, to_timestamp(ended_at) AS ended_at,
    convert_from(name_1, 'UTF8') AS name_1, convert_from(name_2, 'UTF8') AS name_2,
    encode(player_1, 'hex') AS player_1, encode(player_2, 'hex') AS player_2, moves, winner, reason,
    setup::jsonb
FROM connect4.games;
