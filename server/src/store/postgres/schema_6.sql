-- The reports that wait for the operator. Every date in these tables is a Unix second.
CREATE TABLE connect4.reports (
    id bigint PRIMARY KEY,
    -- Of a room or an event.
    code text COLLATE "C" NOT NULL,
    until bigint NOT NULL,
    record bytea NOT NULL
);
CREATE INDEX reports_by_code ON connect4.reports (code);

-- What a report keeps of each person, in a row of its own so that their erasure can delete it.
CREATE TABLE connect4.reported (
    report bigint NOT NULL,
    code text COLLATE "C" NOT NULL,
    -- In a room, 1 for the host and 0 for the guest. In an event, an entrant's number, or 0 for the organiser.
    place bigint NOT NULL,
    player bytea,
    record bytea NOT NULL,
    PRIMARY KEY (report, place)
);
CREATE INDEX reported_by_player ON connect4.reported (player);
CREATE INDEX reported_by_code ON connect4.reported (code);

-- The rows of one restriction share its id.
CREATE TABLE connect4.restrictions (
    -- A player's id, the hash of a place that has no player, or the keyed hash of an address.
    subject bytea NOT NULL,
    id bigint NOT NULL,
    -- 0 for whoever was restricted, 1 for their address, and 2 for a key that was first used there.
    kind bigint NOT NULL,
    until bigint NOT NULL,
    code text COLLATE "C" NOT NULL,
    -- Empty unless the subject is the player who was restricted.
    name bytea NOT NULL,
    PRIMARY KEY (subject, id)
);
CREATE INDEX restrictions_by_id ON connect4.restrictions (id, kind);

-- The keyed hash of the address from which a place was last taken, under the hash of that place.
CREATE TABLE connect4.addresses (place bytea PRIMARY KEY, address bytea NOT NULL, until bigint NOT NULL);
CREATE INDEX addresses_by_until ON connect4.addresses (until);
