-- The players' last lines of chat. `said` counts all that they have said, and is the record's version.
CREATE TABLE chats (room INTEGER PRIMARY KEY, said INTEGER NOT NULL, record BLOB NOT NULL) STRICT;

-- Where each token's hash last took a seat by quick match, so that a repeat finds it.
CREATE TABLE quick_seats (token BLOB PRIMARY KEY, room INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX quick_seats_by_room ON quick_seats (room);

CREATE TRIGGER room_deleted AFTER DELETE ON rooms BEGIN
    DELETE FROM chats WHERE room = old.code;
    DELETE FROM quick_seats WHERE room = old.code;
END;

-- The service times of the latest starts, each of which dropped every player.
CREATE TABLE restarts (at INTEGER NOT NULL) STRICT;

-- The date that the store has seen come, in Unix microseconds. It starts no later than the last
-- date that a room bears out, in case this machine's date is wrong just now.
ALTER TABLE service_clock ADD calendar INTEGER NOT NULL DEFAULT 0;
UPDATE service_clock SET calendar =
    1000000 * min(unixepoch(), coalesce((SELECT max(expires_at) FROM rooms) - 7 * 86400, unixepoch()));
