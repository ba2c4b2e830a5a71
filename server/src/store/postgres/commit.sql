-- One batch of compare-and-swaps. Answers with the codes that were stored.
WITH incoming AS (
    SELECT * FROM unnest(
        $1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[],
        $6::bigint[], $7::bigint[], $8::bytea[], $9::bytea[]
    ) AS row (code, version, deadline, expires_at, record, game, ended_at, game_record, quick_token)
), locked AS (
    -- Every node locks in the same order, so two batches cannot deadlock.
    SELECT code FROM connect4.rooms WHERE code = ANY ($1) ORDER BY code FOR NO KEY UPDATE
), updated AS (
    UPDATE connect4.rooms
    SET version = incoming.version, deadline = incoming.deadline,
        expires_at = incoming.expires_at, record = incoming.record
    FROM incoming
    WHERE rooms.code = ANY (ARRAY(SELECT code FROM locked))
        AND rooms.code = incoming.code AND rooms.version = incoming.version - 1
    RETURNING rooms.code
), inserted AS (
    -- Replays outlive their room, so their code is never given out again.
    INSERT INTO connect4.rooms
    SELECT code, version, deadline, expires_at, record FROM incoming
    WHERE version = 1 AND (SELECT true FROM connect4.games WHERE room = code LIMIT 1) IS NULL
    ORDER BY code
    ON CONFLICT DO NOTHING
    RETURNING code
), stored AS (
    SELECT * FROM incoming WHERE code IN (TABLE updated UNION ALL TABLE inserted)
), archived AS (
    INSERT INTO connect4.games
    SELECT code, game, ended_at, game_record FROM stored WHERE game IS NOT NULL
), seated AS (
    INSERT INTO connect4.quick_seats
    SELECT DISTINCT ON (quick_token) quick_token, code FROM stored WHERE quick_token IS NOT NULL
    ORDER BY quick_token
    ON CONFLICT (token) DO UPDATE SET room = excluded.room
)
SELECT ARRAY(SELECT code FROM stored)
