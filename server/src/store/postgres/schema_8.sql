ALTER TABLE connect4.ratings RENAME TO ratings_by_game;
ALTER INDEX connect4.ratings_pkey RENAME TO ratings_by_game_pkey;

CREATE TABLE connect4.ratings (
    player bytea NOT NULL,
    -- Four digits: the columns, the rows, 1 for PopOut and 1 for bots.
    ladder bigint NOT NULL,
    -- Only the result that brings it one more game may replace a row.
    games bigint NOT NULL,
    -- In Unix seconds.
    at bigint NOT NULL,
    -- In thousandths, but the volatility in billionths.
    points bigint NOT NULL,
    deviation bigint NOT NULL,
    volatility bigint NOT NULL,
    unproven bigint NOT NULL,
    opponents bytea NOT NULL,
    -- Eight bytes for each game that is kept, newest first: see `Point`.
    past bytea NOT NULL,
    PRIMARY KEY (player, ladder)
);

INSERT INTO connect4.ratings SELECT ratings_by_game.*, past FROM connect4.ratings_by_game JOIN (
    SELECT player, ladder, max(games) AS games, string_agg(
        substr(int8send(greatest(0, least(at, 4294967295))), 5) || substr(int8send((points + 500) / 1000), 7)
            || substr(int8send(games), 8) || substr(player, 1, 1),
        '' ORDER BY games DESC) AS past
    FROM connect4.ratings_by_game GROUP BY player, ladder
) AS latest USING (player, ladder, games);
DROP TABLE connect4.ratings_by_game;
