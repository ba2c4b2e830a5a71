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

-- The server's own secrets, such as its VAPID key.
CREATE TABLE secrets (name BLOB PRIMARY KEY, value BLOB NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE blocks (player BLOB, blocked BLOB, PRIMARY KEY (player, blocked)) STRICT, WITHOUT ROWID;
CREATE INDEX blocks_by_blocked ON blocks (blocked);

-- The browsers that are sent a player's notices, each under a hash of its endpoint.
CREATE TABLE subscriptions (
    device BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    -- In Unix microseconds.
    added_at INTEGER NOT NULL,
    -- The service time until which nothing is sent to it, and how many tries in a row have failed.
    rests_until INTEGER NOT NULL,
    failures_in_a_row INTEGER NOT NULL,
    record BLOB NOT NULL
) STRICT;
CREATE INDEX subscriptions_by_player ON subscriptions (player);

-- The commit that gives cause for a notice adds a row for each device, and whoever has sent it takes it away.
CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    -- Of a room or an event.
    code INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    device BLOB NOT NULL,
    -- In service time.
    due INTEGER NOT NULL,
    failures INTEGER NOT NULL
) STRICT;
CREATE INDEX notices_by_due ON notices (due);
CREATE INDEX notices_by_device ON notices (device);
CREATE INDEX notices_by_code ON notices (code, kind);
