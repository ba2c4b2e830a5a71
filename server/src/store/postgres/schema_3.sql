-- The keys that do not simply lead to the player whose id is their hash.
CREATE TABLE connect4.keys (
    hash bytea PRIMARY KEY,
    player bytea NOT NULL,
    -- With the key, this gives the player's tokens.
    mask bytea NOT NULL,
    -- The player who has replaced this key, if it would lead back to them without this row.
    taken_from bytea
);
CREATE INDEX keys_by_player ON connect4.keys (player);
CREATE INDEX keys_by_taken_from ON connect4.keys (taken_from) WHERE taken_from IS NOT NULL;

-- Replaces the rows that name these ids, if they are still `expected`. Locks on rows would not
-- keep a new row out, so all such changes take turns. The lock's key spells "Con4".
CREATE FUNCTION connect4.swap_keys(ids bytea[], expected connect4.keys[], wanted connect4.keys[])
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(1131376180, 4);
    IF expected IS DISTINCT FROM ARRAY(SELECT keys FROM connect4.keys
        WHERE hash = ANY (ids) OR player = ANY (ids) OR taken_from = ANY (ids) ORDER BY hash)
    THEN
        RETURN false;
    END IF;
    DELETE FROM connect4.keys WHERE hash = ANY (ARRAY(SELECT hash FROM unnest(expected)));
    INSERT INTO connect4.keys SELECT * FROM unnest(wanted);
    RETURN true;
END $$;

-- The player whose keys work as the organiser's token. It repeats what the record holds.
ALTER TABLE connect4.events ADD organiser bytea;
CREATE INDEX events_by_organiser ON connect4.events (organiser) WHERE organiser IS NOT NULL;
