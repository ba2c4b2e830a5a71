-- What commit.sql comes to for a batch that only changes rooms, as nearly all batches do.
UPDATE connect4.rooms
SET version = incoming.version, deadline = incoming.deadline,
    expires_at = incoming.expires_at, record = incoming.record, is_settled = incoming.is_settled
FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[], $6::boolean[])
    AS incoming (code, version, deadline, expires_at, record, is_settled)
WHERE rooms.code = ANY (ARRAY(
        SELECT code FROM connect4.rooms WHERE code = ANY ($1) ORDER BY code FOR NO KEY UPDATE))
    AND rooms.code = incoming.code AND rooms.version = incoming.version - 1
RETURNING rooms.code
