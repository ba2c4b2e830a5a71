ALTER TABLE ratings RENAME TO ratings_by_game;

-- It has a rowid because its rows are too long for the inner pages of a key's tree.
CREATE TABLE ratings (
    player BLOB NOT NULL,
    -- Four digits: the columns, the rows, 1 for PopOut and 1 for bots.
    ladder INTEGER NOT NULL,
    -- Only the result that brings it one more game may replace a row.
    games INTEGER NOT NULL,
    -- In Unix seconds.
    at INTEGER NOT NULL,
    -- In thousandths, but the volatility in billionths.
    points INTEGER NOT NULL,
    deviation INTEGER NOT NULL,
    volatility INTEGER NOT NULL,
    unproven INTEGER NOT NULL,
    opponents BLOB NOT NULL,
    -- Eight bytes for each game that is kept, newest first: see `Point`.
    past BLOB NOT NULL,
    PRIMARY KEY (player, ladder)
) STRICT;

INSERT INTO ratings SELECT ratings_by_game.*, past FROM ratings_by_game JOIN (
    SELECT player, ladder, max(games) AS games, unhex(group_concat(
        printf('%08x%04x%02x%.2s', max(0, min(at, 4294967295)), (points + 500) / 1000 & 65535, games & 255, hex(player)),
        '' ORDER BY games DESC)) AS past
    FROM ratings_by_game GROUP BY player, ladder
) USING (player, ladder, games);
DROP TABLE ratings_by_game;
