-- One batch of compare-and-swaps. Answers with the codes that were stored.
WITH rated AS (
    SELECT * FROM unnest(
        $32::text[], $33::bytea[], $34::bigint[], $35::bigint[], $36::bigint[], $37::bigint[], $38::bigint[],
        $39::bigint[], $40::bigint[], $41::bytea[], $42::bigint[], $43::bytea[], $44::integer[]
    ) AS row (room, player, ladder, games, at, points, deviation, volatility, unproven, opponents, until, point, cut)
), incoming AS (
    SELECT * FROM unnest(
        $1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[], $6::boolean[], $7::bytea[],
        $26::text[]
    ) AS row (code, version, deadline, expires_at, record, is_settled, quick_token, last_seat)
    WHERE code <> ALL (ARRAY(SELECT room FROM rated WHERE games - 1 <>
        coalesce((SELECT games FROM connect4.ratings WHERE (player, ladder) = (rated.player, rated.ladder)), 0)))
), locked AS (
    -- Every node locks in the same order, so two batches cannot deadlock.
    SELECT code FROM connect4.rooms WHERE code = ANY ($1) ORDER BY code FOR NO KEY UPDATE
), updated AS (
    UPDATE connect4.rooms
    SET version = incoming.version, deadline = incoming.deadline,
        expires_at = incoming.expires_at, record = incoming.record, is_settled = incoming.is_settled
    FROM incoming
    WHERE rooms.code = ANY (ARRAY(SELECT code FROM locked))
        AND rooms.code = incoming.code AND rooms.version = incoming.version - 1
    RETURNING rooms.code
), inserted AS (
    -- Replays outlive their room, so their code is never given out again.
    INSERT INTO connect4.rooms
    SELECT code, version, deadline, expires_at, record, is_settled FROM incoming
    WHERE version = 1 AND (SELECT true FROM connect4.games WHERE room = code LIMIT 1) IS NULL
        AND (SELECT true FROM connect4.events WHERE events.code = incoming.code) IS NULL
    ORDER BY code
    ON CONFLICT DO NOTHING
    RETURNING code
), stored AS (
    SELECT * FROM incoming WHERE code IN (TABLE updated UNION ALL TABLE inserted)
), archived AS (
    INSERT INTO connect4.games
    SELECT * FROM unnest(
        $8::text[], $9::bigint[], $10::bigint[], $11::bytea[], $12::bigint[], $13::bytea[], $14::bytea[],
        $15::bytea[], $16::bytea[], $17::bigint[], $18::text[], $19::bigint[], $20::text[],
        $27::text[]
    ) AS game (room) WHERE room IN (SELECT code FROM stored)
    RETURNING games AS game
), pending AS (
    INSERT INTO connect4.pending_results
    SELECT pairing.event, pairing.number, (game).moves, (game).winner, (game).reason, (game).setup
    FROM archived,
        LATERAL (SELECT event, number FROM connect4.pairings WHERE room = (game).room OFFSET 0) AS pairing
    ON CONFLICT DO NOTHING
), moved AS (
    SELECT *, until IS NOT NULL
        AND points >= coalesce((SELECT points FROM connect4.floors WHERE ladder = rated.ladder), 0) AS is_ranked
    FROM rated WHERE room IN (SELECT code FROM stored) ORDER BY player, ladder
), replaced AS (
    -- If another node has just moved one of these, its `games` becomes NULL, which refuses the whole batch.
    INSERT INTO connect4.ratings
    SELECT player, ladder, games, at, points, deviation, volatility, unproven, opponents, point FROM moved
    ON CONFLICT (player, ladder) DO UPDATE
    SET (games, at, points, deviation, volatility, unproven, opponents, past) = (
        SELECT CASE WHEN games = ratings.games + 1 THEN games END, at, points, deviation, volatility,
            unproven, opponents, point || overlay(ratings.past PLACING '' FROM cut + 1 FOR length(point))
        FROM moved WHERE (player, ladder) = (excluded.player, excluded.ladder))
), ranked AS (
    INSERT INTO connect4.leaders SELECT player, ladder, points, games, until FROM moved
    WHERE is_ranked AND (SELECT true FROM connect4.listings WHERE player = moved.player)
    ON CONFLICT (player, ladder) DO UPDATE
    SET points = excluded.points, games = excluded.games, until = excluded.until
), unranked AS (
    DELETE FROM connect4.leaders WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM connect4.leaders WHERE (player, ladder) = (moved.player, moved.ladder))
        FROM moved WHERE NOT is_ranked))
), indexed AS (
    INSERT INTO connect4.seats
    SELECT * FROM unnest($21::text[], $22::boolean[], $23::bytea[], $24::boolean[], $25::bigint[])
        AS seat (room) WHERE room IN (SELECT code FROM stored)
    ON CONFLICT (room, is_host) DO UPDATE
    SET player = excluded.player, is_active = excluded.is_active, changed_at = excluded.changed_at
), causes AS (
    SELECT * FROM unnest($28::text[], $29::bigint[], $30::bytea[], $31::bigint[]) AS cause (code, kind, player, due)
    WHERE code IN (SELECT code FROM stored)
), outdated AS (
    -- One that its sender is changing just now is left, so that no move waits for a notice.
    DELETE FROM connect4.notices WHERE id = ANY (ARRAY(
        SELECT id FROM connect4.notices WHERE code = ANY ($28) AND (code, kind) IN (SELECT code, kind FROM causes)
        FOR UPDATE SKIP LOCKED))
), noticed AS (
    INSERT INTO connect4.notices
    SELECT nextval('connect4.notice_ids'), code, kind, device, greatest(due, rests_until), 0 FROM causes,
        LATERAL (SELECT * FROM connect4.subscriptions WHERE player = causes.player OFFSET 0) AS devices
), reseated AS (
    UPDATE connect4.quick_seats SET room = code FROM stored
    WHERE token = ANY ($7) AND token = quick_token AND (last_seat IS NULL OR last_seat = room)
    RETURNING token
), seated AS (
    -- A token has one seat, so the primary key refuses one that quick match has not seen in its last.
    INSERT INTO connect4.quick_seats
    SELECT quick_token, code FROM stored
    WHERE quick_token IS NOT NULL AND quick_token NOT IN (TABLE reseated) ORDER BY quick_token
)
SELECT code,
    -- This runs once, and only if a game has ended. A trigger would run for every batch.
    (SELECT connect4.tally(array_agg(game), '{}') IS NULL FROM archived HAVING count(*) > 0)
FROM stored
