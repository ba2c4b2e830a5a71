-- A publication refuses changes to a table that has no replica identity.
ALTER TABLE connect4.connect4_version REPLICA IDENTITY FULL;
ALTER TABLE connect4.service_clock REPLICA IDENTITY FULL;

-- The players' last lines of chat. `said` is the record's version.
CREATE TABLE connect4.chats (
    room text COLLATE "C" PRIMARY KEY REFERENCES connect4.rooms ON DELETE CASCADE,
    said bigint NOT NULL,
    record bytea NOT NULL
);

-- Where each token's hash last took a seat by quick match, so that a repeat finds it.
CREATE TABLE connect4.quick_seats (
    token bytea PRIMARY KEY,
    room text COLLATE "C" NOT NULL REFERENCES connect4.rooms ON DELETE CASCADE
);
CREATE INDEX quick_seats_by_room ON connect4.quick_seats (room);

-- True once a commit has taken seat 2 or closed the room, which quick match must know at once.
ALTER TABLE connect4.rooms ADD is_settled boolean NOT NULL DEFAULT false;

-- Which rooms a player has a seat in. An active room waits, is in play or has an open offer.
CREATE TABLE connect4.seats (
    room text COLLATE "C" REFERENCES connect4.rooms ON DELETE CASCADE,
    is_host boolean,
    player bytea,
    is_active boolean NOT NULL,
    -- In Unix microseconds.
    changed_at bigint NOT NULL,
    PRIMARY KEY (room, is_host)
);
CREATE INDEX seats_by_player ON connect4.seats (player, is_active, changed_at) WHERE player IS NOT NULL;

-- Names, moves and result repeat what the record holds. The server fills them in for older games.
-- Names are UTF-8 bytes, since the database's own encoding may not have their letters.
ALTER TABLE connect4.games
    ADD ended_at_us bigint NOT NULL DEFAULT 0,
    ADD name_1 bytea,
    ADD name_2 bytea,
    ADD player_1 bytea,
    ADD player_2 bytea,
    ADD host_seat bigint,
    ADD moves text,
    ADD winner bigint,
    ADD reason text;
CREATE INDEX games_by_player_1 ON connect4.games (player_1, ended_at_us, room, number) WHERE player_1 IS NOT NULL;
CREATE INDEX games_by_player_2 ON connect4.games (player_2, ended_at_us, room, number) WHERE player_2 IS NOT NULL;
-- The pair is one value, so that a plan made while the table is small cannot take the others for as good.
CREATE INDEX games_by_pair ON connect4.games ((player_1 || player_2), ended_at_us)
    WHERE player_1 || player_2 IS NOT NULL;

-- For operators' own queries.
CREATE VIEW connect4.finished_games AS SELECT
    room, number, to_timestamp(ended_at) AS ended_at,
    convert_from(name_1, 'UTF8') AS name_1, convert_from(name_2, 'UTF8') AS name_2,
    encode(player_1, 'hex') AS player_1, encode(player_2, 'hex') AS player_2, moves, winner, reason
FROM connect4.games;

-- Each player's results against each opponent, and in all under an empty opponent. A commit adds
-- its games, and the triggers follow all other changes. A game against oneself does not count.
CREATE TABLE connect4.tallies (
    player bytea,
    opponent bytea,
    won bigint NOT NULL,
    tied bigint NOT NULL,
    lost bigint NOT NULL,
    PRIMARY KEY (player, opponent)
);
CREATE INDEX tallies_by_games ON connect4.tallies (player, (won + tied + lost) DESC, opponent);

-- Each statement calls this once, and it locks rows in one order, so no two can deadlock.
CREATE FUNCTION connect4.tally(added connect4.games[], removed connect4.games[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    emptied tid[];
BEGIN
    WITH counted AS (
        INSERT INTO connect4.tallies
        SELECT player, opponent, sum(step * (winner IS NOT DISTINCT FROM seat)::int),
            sum(step * (winner IS NULL)::int), sum(step * (winner IS NOT DISTINCT FROM 3 - seat)::int)
        FROM (SELECT 1 AS step, * FROM unnest(added) UNION ALL SELECT -1, * FROM unnest(removed)) AS game,
            LATERAL (VALUES (1, player_1, ''::bytea), (1, player_1, player_2),
                (2, player_2, ''), (2, player_2, player_1)) AS side (seat, player, opponent)
        WHERE player IS NOT NULL AND opponent IS NOT NULL AND player_1 IS DISTINCT FROM player_2
        GROUP BY player, opponent ORDER BY player, opponent
        ON CONFLICT (player, opponent) DO UPDATE SET won = tallies.won + excluded.won,
            tied = tallies.tied + excluded.tied, lost = tallies.lost + excluded.lost
        RETURNING ctid AS place, won + tied + lost AS games
    ) SELECT array_agg(place) INTO emptied FROM counted WHERE games = 0;
    IF emptied IS NOT NULL THEN
        DELETE FROM connect4.tallies WHERE ctid = ANY (emptied);
    END IF;
END $$;

CREATE FUNCTION connect4.tally_again() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    added connect4.games[];
BEGIN
    IF TG_OP = 'UPDATE' THEN
        added := ARRAY(SELECT ROW(game.*)::connect4.games FROM new_games AS game
            WHERE player_1 IS DISTINCT FROM player_2);
    END IF;
    PERFORM connect4.tally(added, ARRAY(SELECT ROW(game.*)::connect4.games FROM old_games AS game
        WHERE player_1 IS DISTINCT FROM player_2));
    RETURN NULL;
END $$;

CREATE TRIGGER games_changed AFTER UPDATE ON connect4.games
    REFERENCING OLD TABLE AS old_games NEW TABLE AS new_games EXECUTE FUNCTION connect4.tally_again();
CREATE TRIGGER games_deleted AFTER DELETE ON connect4.games
    REFERENCING OLD TABLE AS old_games EXECUTE FUNCTION connect4.tally_again();

-- The service time at which every player was dropped and presence started afresh.
CREATE TABLE connect4.restarts (at bigint PRIMARY KEY);
INSERT INTO connect4.restarts SELECT now FROM connect4.service_clock;

-- The date that the store has seen come, in Unix microseconds. It starts no later than the last
-- date that a room bears out, in case this machine's date is wrong just now.
ALTER TABLE connect4.service_clock ADD calendar bigint NOT NULL DEFAULT 0;
UPDATE connect4.service_clock SET calendar = 1000000 *
    least(floor(extract(epoch FROM now()))::bigint, (SELECT max(expires_at) FROM connect4.rooms) - 7 * 86400);

DROP TABLE connect4.presence, connect4.nodes;

-- A node of schema 1 cannot write this row, so its heartbeat fails and it takes no more commands.
CREATE TABLE connect4.nodes (
    id bigint PRIMARY KEY,
    seen_at bigint NOT NULL,
    -- By the database's clock. It is null once the node has shut down.
    renewed_at timestamptz,
    release text NOT NULL,
    -- Where other nodes can ask for its health.
    host inet,
    port integer NOT NULL,
    sockets bigint NOT NULL,
    seeking bigint NOT NULL
) WITH (fillfactor = 20);

-- Who is in a room on one node. An absence is null while that person is connected there, and is
-- excused until the given time if the service dropped them.
CREATE TABLE connect4.presence (
    room text COLLATE "C",
    node bigint,
    host_away_since bigint,
    host_excused_until bigint,
    guest_away_since bigint,
    guest_excused_until bigint,
    spectators bigint NOT NULL,
    -- Whether a wall on this node shows the room, so that the node needs news of it.
    is_tapped boolean NOT NULL DEFAULT false,
    -- For a public room with a player on this node: its part of the lobby, and its place there.
    is_waiting boolean,
    rank bigint,
    -- For a quick room whose host waits on this node: what they seek, and since when.
    seek text COLLATE "C",
    opened_at bigint,
    PRIMARY KEY (room, node)
) WITH (fillfactor = 80);

CREATE INDEX presence_by_rank ON connect4.presence (is_waiting, rank, room) WHERE rank IS NOT NULL;
CREATE INDEX presence_by_seek ON connect4.presence (seek, opened_at) WHERE seek IS NOT NULL;

-- An event's head. Each change raises `version`, and marks the rows that it writes with that.
CREATE TABLE connect4.events (
    code text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL,
    -- waiting, running, over, or deleted while its rows are being taken away.
    status text NOT NULL,
    -- The service time from which it must be looked after, even if nobody is there.
    due bigint,
    changed_at bigint NOT NULL,
    record bytea NOT NULL
);
CREATE INDEX events_by_due ON connect4.events (due) WHERE due IS NOT NULL;
CREATE INDEX events_by_status ON connect4.events (status);

CREATE TABLE connect4.entrants (
    event text COLLATE "C",
    number bigint,
    version bigint NOT NULL,
    player bytea,
    record bytea NOT NULL,
    PRIMARY KEY (event, number)
);
CREATE INDEX entrants_by_version ON connect4.entrants (event, version);
CREATE INDEX entrants_by_player ON connect4.entrants (player) WHERE player IS NOT NULL;

CREATE TABLE connect4.pairings (
    event text COLLATE "C",
    number bigint,
    version bigint NOT NULL,
    room text COLLATE "C" NOT NULL,
    record bytea NOT NULL,
    PRIMARY KEY (event, number)
);
CREATE INDEX pairings_by_version ON connect4.pairings (event, version);
CREATE INDEX pairings_by_room ON connect4.pairings (room);

-- The transaction that ends an event's game adds a row, and the one that settles it takes it away.
CREATE TABLE connect4.pending_results (
    event text COLLATE "C",
    number bigint,
    moves text,
    winner bigint,
    reason text,
    PRIMARY KEY (event, number)
);

-- The entrants who are connected to one node, a bit for each.
CREATE TABLE connect4.crowds (
    event text COLLATE "C",
    node bigint,
    entrants bytea NOT NULL,
    PRIMARY KEY (event, node)
);
