-- Adds at most $1 microseconds to service time. The database's own clock keeps several nodes from
-- adding the same second twice. A date before $2 is impossible, and the calendar goes on without it.
-- A stop of up to $3 microseconds bears out the date from before it.
WITH probe AS (
    -- Takes the lock that a move needs, so time stops while moves are blocked.
    UPDATE connect4.rooms SET version = version WHERE false
)
UPDATE connect4.service_clock SET (beat_at, now, calendar) = (
    SELECT date, now + gain,
        CASE WHEN wall_date < $2 THEN calendar + gain ELSE least(wall_date, greatest(
            calendar + gain * 5 / 4,
            CASE WHEN wall_date - before <= $3
                THEN least(before, calendar + (wall_date - before) * 5 / 4) END
        )) END
    FROM (
        SELECT date, (extract(epoch FROM date) * 1e6)::bigint AS wall_date,
            (extract(epoch FROM beat_at) * 1e6)::bigint AS before,
            least($1, greatest(0, extract(epoch FROM date - beat_at) * 1e6)::bigint) AS gain
        -- It is read once, or the calendar could be a moment ahead of the date beside it.
        FROM clock_timestamp() AS date
    ) AS reading
)
RETURNING now, calendar, (extract(epoch FROM beat_at) * 1e6)::bigint AS wall_date,
    (TABLE connect4.connect4_version) AS schema
