-- An event's next version, with its rows and its new rooms, or nothing. Answers with a row if stored.
WITH new_codes AS (
    SELECT unnest($13::text[]) AS code UNION ALL SELECT $1::text WHERE $2::bigint = 1
), taken AS (
    SELECT FROM new_codes WHERE coalesce(
        (SELECT true FROM connect4.rooms WHERE code = new_codes.code),
        (SELECT true FROM connect4.games WHERE room = new_codes.code LIMIT 1),
        (SELECT true FROM connect4.events WHERE code = new_codes.code))
), inserted AS (
    INSERT INTO connect4.events
    SELECT $1, $2, $3::text, $4::bigint, $5::bigint, $6::bytea, $21::bytea,
        $25::text, $26::bigint, $27::bigint, $28::bigint
    WHERE $2 = 1 AND NOT EXISTS (TABLE taken)
    ON CONFLICT DO NOTHING
    RETURNING code
), updated AS (
    -- This row's lock puts an event's commits in order, so a reader can follow their versions.
    UPDATE connect4.events SET version = $2, status = $3, due = $4, changed_at = $5, record = $6, organiser = $21,
        series = $25, place = $26, starts_at = $27, wakes_at = $28
    WHERE code = $1 AND version = $2 - 1 AND status <> 'deleted' AND NOT EXISTS (TABLE taken)
    RETURNING code
), stored AS (
    TABLE inserted UNION ALL TABLE updated
), entered AS (
    INSERT INTO connect4.entrants
    SELECT code, number, $2, player, record
    FROM stored, unnest($7::bigint[], $8::bytea[], $9::bytea[]) AS row (number, player, record)
    ON CONFLICT (event, number) DO UPDATE
    SET version = excluded.version, player = excluded.player, record = excluded.record
), paired AS (
    INSERT INTO connect4.pairings
    SELECT code, number, $2, room, record
    FROM stored, unnest($10::bigint[], $11::text[], $12::bytea[]) AS row (number, room, record)
    ON CONFLICT (event, number) DO UPDATE SET version = excluded.version, record = excluded.record
), settled AS (
    DELETE FROM connect4.pending_results WHERE event = $1 AND number = ANY ($10) AND EXISTS (TABLE stored)
), noticed AS (
    INSERT INTO connect4.notices
    SELECT nextval('connect4.notice_ids'), code, kind, device, greatest(due, rests_until), 0
    FROM stored, unnest($22::bigint[], $23::bytea[], $24::bigint[]) AS cause (kind, player, due),
        LATERAL (SELECT * FROM connect4.subscriptions WHERE player = cause.player OFFSET 0) AS devices
), opened AS (
    INSERT INTO connect4.rooms
    SELECT code, 1, deadline, expires_at, record, true
    FROM unnest($13, $14::bigint[], $15::bigint[], $16::bytea[]) AS row (code, deadline, expires_at, record)
    WHERE EXISTS (TABLE stored)
), seated AS (
    INSERT INTO connect4.seats
    SELECT room, is_host, player, true, changed_at
    FROM unnest($17::text[], $18::boolean[], $19::bytea[], $20::bigint[]) AS row (room, is_host, player, changed_at)
    WHERE EXISTS (TABLE stored)
)
TABLE stored
