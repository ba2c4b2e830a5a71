-- Dates are Unix seconds. Deadlines, absences, leases and the clock are microseconds of service time.

-- Spare room in each page lets a move update its row without touching the indexes.
CREATE TABLE connect4.rooms (
    code text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL,
    deadline bigint,
    expires_at bigint NOT NULL,
    record bytea NOT NULL
) WITH (fillfactor = 60);

CREATE INDEX rooms_by_deadline ON connect4.rooms (deadline) WHERE deadline IS NOT NULL;

CREATE TABLE connect4.games (
    room text COLLATE "C",
    number bigint,
    ended_at bigint NOT NULL,
    record bytea NOT NULL,
    PRIMARY KEY (room, number)
);

CREATE TABLE connect4.service_clock (now bigint NOT NULL, beat_at timestamptz NOT NULL);
INSERT INTO connect4.service_clock VALUES (0, now());

CREATE TABLE connect4.nodes (id bigint PRIMARY KEY, seen_at bigint NOT NULL);

-- Who is in a room on one node. An absence is null while that person is connected there.
CREATE TABLE connect4.presence (
    room text COLLATE "C",
    node bigint,
    host_away_since bigint,
    guest_away_since bigint,
    spectators bigint NOT NULL,
    is_public boolean NOT NULL,
    -- For a quick room that waits: its clock, and when it was opened.
    seek text,
    opened_at bigint,
    PRIMARY KEY (room, node)
);

CREATE INDEX presence_by_seek ON connect4.presence (seek, opened_at) WHERE seek IS NOT NULL;
