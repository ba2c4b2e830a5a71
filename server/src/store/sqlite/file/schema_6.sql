-- A player's rating after each game, of which the row with the most games is the present one. So the
-- key lets only one result follow each. Older rows are thinned out.
CREATE TABLE ratings (
    player BLOB NOT NULL,
    -- Four digits: the columns, the rows, 1 for PopOut and 1 for bots.
    ladder INTEGER NOT NULL,
    games INTEGER NOT NULL,
    -- In Unix seconds.
    at INTEGER NOT NULL,
    -- In thousandths, but the volatility in billionths.
    points INTEGER NOT NULL,
    deviation INTEGER NOT NULL,
    volatility INTEGER NOT NULL,
    unproven INTEGER NOT NULL,
    opponents BLOB NOT NULL,
    PRIMARY KEY (player, ladder, games)
) STRICT, WITHOUT ROWID;

-- The players who have joined the leaderboards, and when, in Unix seconds.
CREATE TABLE listings (player BLOB PRIMARY KEY, name BLOB NOT NULL, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Those of their ratings that are ranked, each until the Unix second at which it becomes provisional.
CREATE TABLE leaders (
    player BLOB NOT NULL,
    ladder INTEGER NOT NULL,
    points INTEGER NOT NULL,
    games INTEGER NOT NULL,
    until INTEGER NOT NULL,
    PRIMARY KEY (player, ladder)
) STRICT, WITHOUT ROWID;
CREATE INDEX leaders_by_points ON leaders (ladder, points, player, until);

-- The code of the first event of its series, and its place there from 1.
ALTER TABLE events ADD series INTEGER;
ALTER TABLE events ADD place INTEGER;
CREATE UNIQUE INDEX events_by_series ON events (series, place) WHERE series IS NOT NULL AND status <> 'deleted';
-- Its scheduled start in Unix seconds, and the same again while only the date keeps it from starting.
ALTER TABLE events ADD starts_at INTEGER;
ALTER TABLE events ADD wakes_at INTEGER;
CREATE INDEX events_by_waking ON events (wakes_at) WHERE wakes_at IS NOT NULL;
