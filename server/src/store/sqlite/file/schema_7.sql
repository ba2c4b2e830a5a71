-- The reports that wait for the operator. Every date in these tables is a Unix second.
CREATE TABLE reports (
    id INTEGER PRIMARY KEY,
    -- Of a room or an event.
    code INTEGER NOT NULL,
    until INTEGER NOT NULL,
    record BLOB NOT NULL
) STRICT;
CREATE INDEX reports_by_code ON reports (code);

-- What a report keeps of each person, in a row of its own so that their erasure can delete it.
CREATE TABLE reported (
    report INTEGER NOT NULL,
    code INTEGER NOT NULL,
    -- In a room, 1 for the host and 0 for the guest. In an event, an entrant's number, or 0 for the organiser.
    place INTEGER NOT NULL,
    player BLOB,
    record BLOB NOT NULL,
    PRIMARY KEY (report, place)
) STRICT;
CREATE INDEX reported_by_player ON reported (player);
CREATE INDEX reported_by_code ON reported (code);

-- The rows of one restriction share its id.
CREATE TABLE restrictions (
    -- A player's id, the hash of a place that has no player, or the keyed hash of an address.
    subject BLOB NOT NULL,
    id INTEGER NOT NULL,
    -- 0 for whoever was restricted, 1 for their address, and 2 for a key that was first used there.
    kind INTEGER NOT NULL,
    until INTEGER NOT NULL,
    code INTEGER NOT NULL,
    -- Empty unless the subject is the player who was restricted.
    name BLOB NOT NULL,
    PRIMARY KEY (subject, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX restrictions_by_id ON restrictions (id, kind);

-- The keyed hash of the address from which a place was last taken, under the hash of that place.
CREATE TABLE addresses (place BLOB PRIMARY KEY, address BLOB NOT NULL, until INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX addresses_by_until ON addresses (until);
