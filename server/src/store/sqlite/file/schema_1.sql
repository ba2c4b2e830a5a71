-- A room's code is kept as its eight ASCII bytes, read as one big-endian integer.
-- Dates are Unix seconds. Deadlines and the clock are microseconds of service time.

CREATE TABLE rooms (
    code INTEGER PRIMARY KEY,
    version INTEGER NOT NULL,
    deadline INTEGER,
    expires_at INTEGER NOT NULL,
    record BLOB NOT NULL
) STRICT;

CREATE INDEX rooms_by_deadline ON rooms (deadline) WHERE deadline IS NOT NULL;

CREATE TABLE games (
    room INTEGER NOT NULL,
    number INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (room, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE service_clock (now INTEGER NOT NULL) STRICT;
INSERT INTO service_clock VALUES (0);
