-- The rules, the opening and any swap as JSON, which repeats what the record holds. It is NULL for
-- an ordinary game.
ALTER TABLE games ADD setup TEXT;
ALTER TABLE pending_results ADD setup TEXT;

DROP TRIGGER game_of_event_added;
CREATE TRIGGER game_of_event_added AFTER INSERT ON games BEGIN
    INSERT OR IGNORE INTO pending_results
    SELECT event, number, new.moves, new.winner, new.reason, new.setup FROM pairings WHERE room = new.room;
END;

DROP VIEW finished_games;
CREATE VIEW finished_games AS SELECT
    char(room >> 56, room >> 48 & 255, room >> 40 & 255, room >> 32 & 255,
        room >> 24 & 255, room >> 16 & 255, room >> 8 & 255, room & 255) AS room,
    number, datetime(ended_at, 'unixepoch') AS ended_at, name_1, name_2,
    nullif(lower(hex(player_1)), '') AS player_1, nullif(lower(hex(player_2)), '') AS player_2,
    moves, winner, reason, setup
FROM games;
