-- The keys that do not simply lead to the player whose id is their hash.
CREATE TABLE keys (
    hash BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    -- With the key, this gives the player's tokens.
    mask BLOB NOT NULL,
    -- The player who has replaced this key, if it would lead back to them without this row.
    taken_from BLOB
) STRICT, WITHOUT ROWID;
CREATE INDEX keys_by_player ON keys (player);
CREATE INDEX keys_by_taken_from ON keys (taken_from) WHERE taken_from IS NOT NULL;

-- The player whose keys work as the organiser's token. It repeats what the record holds.
ALTER TABLE events ADD organiser BLOB;
CREATE INDEX events_by_organiser ON events (organiser) WHERE organiser IS NOT NULL;
