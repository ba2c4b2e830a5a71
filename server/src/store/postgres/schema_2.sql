-- A publication refuses changes to a table that has no replica identity.
ALTER TABLE connect4.connect4_version REPLICA IDENTITY FULL;
ALTER TABLE connect4.service_clock REPLICA IDENTITY FULL;

-- The players' last lines of chat. `said` counts all that they have said, and is the record's version.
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

-- The service time at which every player was dropped and presence started afresh.
CREATE TABLE connect4.restarts (at bigint PRIMARY KEY);
INSERT INTO connect4.restarts SELECT now FROM connect4.service_clock;

-- The date that the store has seen come, in Unix microseconds. It starts no later than the last
-- date that a room bears out, in case this machine's date is wrong just now.
ALTER TABLE connect4.service_clock ADD calendar bigint NOT NULL DEFAULT 0;
UPDATE connect4.service_clock SET calendar = 1000000 *
    least(extract(epoch FROM now())::bigint, (SELECT max(expires_at) FROM connect4.rooms) - 7 * 86400);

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
