-- A player's rating after each game, of which the row with the most games is the present one. So the
-- key lets only one result follow each. Older rows are thinned out.
CREATE TABLE connect4.ratings (
    player bytea NOT NULL,
    -- Four digits: the columns, the rows, 1 for PopOut and 1 for bots.
    ladder bigint NOT NULL,
    games bigint NOT NULL,
    -- In Unix seconds.
    at bigint NOT NULL,
    -- In thousandths, but the volatility in billionths.
    points bigint NOT NULL,
    deviation bigint NOT NULL,
    volatility bigint NOT NULL,
    unproven bigint NOT NULL,
    opponents bytea NOT NULL,
    PRIMARY KEY (player, ladder, games)
);

-- The players who have joined the leaderboards, and when, in Unix seconds.
CREATE TABLE connect4.listings (player bytea PRIMARY KEY, name bytea NOT NULL, at bigint NOT NULL);

-- Those of their ratings that are ranked, each until the Unix second at which it becomes provisional.
CREATE TABLE connect4.leaders (
    player bytea NOT NULL,
    ladder bigint NOT NULL,
    points bigint NOT NULL,
    games bigint NOT NULL,
    until bigint NOT NULL,
    PRIMARY KEY (player, ladder)
);
CREATE INDEX leaders_by_points ON connect4.leaders (ladder, points, player, until);

-- The code of the first event of its series, and its place there from 1.
ALTER TABLE connect4.events ADD series text COLLATE "C";
ALTER TABLE connect4.events ADD place bigint;
CREATE UNIQUE INDEX events_by_series ON connect4.events (series, place) WHERE series IS NOT NULL AND status <> 'deleted';
-- Its scheduled start in Unix seconds, and the same again while only the date keeps it from starting.
ALTER TABLE connect4.events ADD starts_at bigint;
ALTER TABLE connect4.events ADD wakes_at bigint;
CREATE INDEX events_by_waking ON connect4.events (wakes_at) WHERE wakes_at IS NOT NULL;
