-- The players' last lines of chat. `said` is the record's version.
CREATE TABLE chats (room INTEGER PRIMARY KEY, said INTEGER NOT NULL, record BLOB NOT NULL) STRICT;

-- Where each token's hash last took a seat by quick match, so that a repeat finds it.
CREATE TABLE quick_seats (token BLOB PRIMARY KEY, room INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX quick_seats_by_room ON quick_seats (room);

-- Which rooms a player has a seat in. An active room waits, is in play or has an open offer.
CREATE TABLE seats (
    room INTEGER NOT NULL,
    is_host INTEGER NOT NULL,
    player BLOB,
    is_active INTEGER NOT NULL,
    -- In Unix microseconds.
    changed_at INTEGER NOT NULL,
    PRIMARY KEY (room, is_host)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_player ON seats (player, is_active, changed_at) WHERE player IS NOT NULL;

CREATE TRIGGER room_deleted AFTER DELETE ON rooms BEGIN
    DELETE FROM chats WHERE room = old.code;
    DELETE FROM quick_seats WHERE room = old.code;
    DELETE FROM seats WHERE room = old.code;
END;

-- Names, moves and result repeat what the record holds. The server fills them in for older games.
ALTER TABLE games ADD ended_at_us INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD name_1 TEXT;
ALTER TABLE games ADD name_2 TEXT;
ALTER TABLE games ADD player_1 BLOB;
ALTER TABLE games ADD player_2 BLOB;
ALTER TABLE games ADD host_seat INTEGER;
ALTER TABLE games ADD moves TEXT;
ALTER TABLE games ADD winner INTEGER;
ALTER TABLE games ADD reason TEXT;
CREATE INDEX games_by_player_1 ON games (player_1, ended_at_us, room, number) WHERE player_1 IS NOT NULL;
CREATE INDEX games_by_player_2 ON games (player_2, ended_at_us, room, number) WHERE player_2 IS NOT NULL;
CREATE INDEX games_by_pair ON games (player_1, player_2, ended_at_us)
    WHERE player_1 IS NOT NULL AND player_2 IS NOT NULL;

-- For operators' own queries.
CREATE VIEW finished_games AS SELECT
    char(room >> 56, room >> 48 & 255, room >> 40 & 255, room >> 32 & 255,
        room >> 24 & 255, room >> 16 & 255, room >> 8 & 255, room & 255) AS room,
    number, datetime(ended_at, 'unixepoch') AS ended_at, name_1, name_2,
    nullif(lower(hex(player_1)), '') AS player_1, nullif(lower(hex(player_2)), '') AS player_2,
    moves, winner, reason
FROM games;

-- Each player's results against each opponent, and in all under an empty opponent. The triggers
-- keep it equal to what `games` holds. A game against oneself does not count.
CREATE TABLE tallies (
    player BLOB NOT NULL,
    opponent BLOB NOT NULL,
    won INTEGER NOT NULL,
    tied INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    PRIMARY KEY (player, opponent)
) STRICT, WITHOUT ROWID;
CREATE INDEX tallies_by_games ON tallies (player, won + tied + lost DESC, opponent);

-- Inserting into this view adds a game to the tallies or, with a step of -1, takes it out.
CREATE VIEW tally (step, player_1, player_2, winner) AS SELECT 0, NULL, NULL, NULL WHERE false;
CREATE TRIGGER tally_game INSTEAD OF INSERT ON tally WHEN new.player_1 IS NOT new.player_2 BEGIN
    INSERT INTO tallies
    SELECT player, opponent, new.step * (new.winner IS seat), new.step * (new.winner IS NULL),
        new.step * (new.winner IS 3 - seat)
    FROM (SELECT 1 AS seat, new.player_1 AS player, x'' AS opponent
        UNION ALL SELECT 1, new.player_1, new.player_2
        UNION ALL SELECT 2, new.player_2, x''
        UNION ALL SELECT 2, new.player_2, new.player_1)
    WHERE player IS NOT NULL AND opponent IS NOT NULL
    ON CONFLICT DO UPDATE
    SET won = won + excluded.won, tied = tied + excluded.tied, lost = lost + excluded.lost;
    DELETE FROM tallies WHERE new.step < 0 AND won + tied + lost = 0
        AND player IN (new.player_1, new.player_2) AND opponent IN (x'', new.player_1, new.player_2);
END;

CREATE TRIGGER game_added AFTER INSERT ON games BEGIN
    INSERT INTO tally VALUES (1, new.player_1, new.player_2, new.winner);
END;
CREATE TRIGGER game_changed AFTER UPDATE OF player_1, player_2 ON games BEGIN
    INSERT INTO tally VALUES (-1, old.player_1, old.player_2, old.winner);
    INSERT INTO tally VALUES (1, new.player_1, new.player_2, new.winner);
END;
CREATE TRIGGER game_deleted AFTER DELETE ON games BEGIN
    INSERT INTO tally VALUES (-1, old.player_1, old.player_2, old.winner);
END;

-- The service times of the latest starts, each of which dropped every player.
CREATE TABLE restarts (at INTEGER NOT NULL) STRICT;

-- The date that the store has seen come, in Unix microseconds. It starts no later than the last
-- date that a room bears out, in case this machine's date is wrong just now.
ALTER TABLE service_clock ADD calendar INTEGER NOT NULL DEFAULT 0;
UPDATE service_clock SET calendar =
    1000000 * min(unixepoch(), coalesce((SELECT max(expires_at) FROM rooms) - 7 * 86400, unixepoch()));

-- An event's head. Each change raises `version`, and marks the rows that it writes with that.
CREATE TABLE events (
    code INTEGER PRIMARY KEY,
    version INTEGER NOT NULL,
    -- waiting, running, over, or deleted while its rows are being taken away.
    status TEXT NOT NULL,
    -- The service time from which it must be looked after, even if nobody is there.
    due INTEGER,
    changed_at INTEGER NOT NULL,
    record BLOB NOT NULL
) STRICT;
CREATE INDEX events_by_due ON events (due) WHERE due IS NOT NULL;
CREATE INDEX events_by_status ON events (status, changed_at);

CREATE TABLE entrants (
    event INTEGER NOT NULL,
    number INTEGER NOT NULL,
    version INTEGER NOT NULL,
    player BLOB,
    record BLOB NOT NULL,
    PRIMARY KEY (event, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX entrants_by_version ON entrants (event, version);
CREATE INDEX entrants_by_player ON entrants (player) WHERE player IS NOT NULL;

CREATE TABLE pairings (
    event INTEGER NOT NULL,
    number INTEGER NOT NULL,
    version INTEGER NOT NULL,
    room INTEGER NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (event, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX pairings_by_version ON pairings (event, version);
CREATE INDEX pairings_by_room ON pairings (room);

-- The transaction that ends an event's game adds a row, and the one that settles it takes it away.
CREATE TABLE pending_results (
    event INTEGER NOT NULL,
    number INTEGER NOT NULL,
    moves TEXT,
    winner INTEGER,
    reason TEXT,
    PRIMARY KEY (event, number)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER game_of_event_added AFTER INSERT ON games BEGIN
    INSERT OR IGNORE INTO pending_results
    SELECT event, number, new.moves, new.winner, new.reason FROM pairings WHERE room = new.room;
END;
