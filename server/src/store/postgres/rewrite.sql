-- Changes the names and players of the games that are still as they were read.
WITH locked AS (
    -- Every node locks in the same order, so two of these cannot deadlock.
    SELECT wanted.* FROM (
        SELECT * FROM unnest(
            $1::text[], $2::bigint[], $3::bytea[], $4::bytea[], $5::bytea[],
            $6::bytea[], $7::bytea[], $8::bytea[], $9::bytea[], $10::bytea[]
        ) AS row (code, game, old_record, old_1, old_2, record, player_1, player_2, name_1, name_2)
        ORDER BY code, game
    ) AS wanted,
    LATERAL (SELECT FROM connect4.games WHERE room = code AND number = game FOR NO KEY UPDATE) AS held
)
UPDATE connect4.games
SET record = locked.record, name_1 = locked.name_1, name_2 = locked.name_2,
    player_1 = locked.player_1, player_2 = locked.player_2
FROM locked
WHERE room = ANY ($1) AND room = code AND number = game AND games.record = old_record
    AND games.player_1 IS NOT DISTINCT FROM old_1 AND games.player_2 IS NOT DISTINCT FROM old_2
