-- One batch of compare-and-swaps. Answers with the codes that were stored.
WITH incoming AS (
    SELECT * FROM unnest(
        $2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bytea[],
        $7::bigint[], $8::bigint[], $9::bytea[]
    ) WITH ORDINALITY
    AS row (code, version, deadline, expires_at, record, game, ended_at, game_record, place)
), locked AS (
    -- Every node locks in the same order, so two batches cannot deadlock.
    SELECT code FROM connect4.rooms WHERE code = ANY ($2) ORDER BY code FOR UPDATE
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
    ON CONFLICT DO NOTHING
    RETURNING code
), stored AS (
    SELECT * FROM incoming WHERE code IN (TABLE updated UNION ALL TABLE inserted)
), archived AS (
    INSERT INTO connect4.games
    SELECT code, game, ended_at, game_record FROM stored WHERE game IS NOT NULL
), told AS (
    -- Versions 1 and 2 seat someone. The news of their presence follows at once and serves for
    -- both, so no node shows a player who has just sat down as away.
    SELECT pg_notify('connect4', $1::bigint || ' rooms ' || string_agg(code || ':' || version, ' '))
    FROM stored WHERE version > 2 GROUP BY place / 250
)
SELECT ARRAY(SELECT code FROM stored), (SELECT count(*) FROM told)
