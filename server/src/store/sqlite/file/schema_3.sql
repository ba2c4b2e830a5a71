-- How far the journal beside this file has been folded in, by the numbers of its batches. Both are
-- NULL in a store that was closed, and in a copy: those have no journal.
CREATE TABLE journal (
    -- Every batch up to this one is here.
    folded INTEGER,
    -- So is every change up to this one, other than a plain move.
    indexed INTEGER
) STRICT;
INSERT INTO journal VALUES (NULL, NULL);

-- Eight fixed bytes and a number that each of the server's transactions raises. It tells whether a
-- write-ahead log follows on this state of the file.
CREATE TABLE stamp (stamp BLOB NOT NULL) STRICT;
INSERT INTO stamp VALUES (x'ff436f6e34fe53fd0000000000000000');

-- The machine's date at the last heartbeat, in Unix microseconds.
ALTER TABLE service_clock ADD beat_at INTEGER NOT NULL DEFAULT 0;
UPDATE service_clock SET beat_at = calendar;
