-- The rules, the opening and any swap as JSON, which repeats what the record holds. It is null for
-- an ordinary game.
ALTER TABLE connect4.games ADD setup text;
ALTER TABLE connect4.pending_results ADD setup text;

CREATE OR REPLACE VIEW connect4.finished_games AS SELECT
    room, number, to_timestamp(ended_at) AS ended_at,
    convert_from(name_1, 'UTF8') AS name_1, convert_from(name_2, 'UTF8') AS name_2,
    encode(player_1, 'hex') AS player_1, encode(player_2, 'hex') AS player_2, moves, winner, reason,
    setup::jsonb
FROM connect4.games;

-- The server's own secrets, such as its VAPID key.
CREATE TABLE connect4.secrets (name bytea PRIMARY KEY, value bytea NOT NULL);

CREATE TABLE connect4.blocks (player bytea, blocked bytea, PRIMARY KEY (player, blocked));
CREATE INDEX blocks_by_blocked ON connect4.blocks (blocked);

-- The browsers that are sent a player's notices, each under a hash of its endpoint.
CREATE TABLE connect4.subscriptions (
    device bytea PRIMARY KEY,
    player bytea NOT NULL,
    -- In Unix microseconds.
    added_at bigint NOT NULL,
    -- The service time until which nothing is sent to it, and how many tries in a row have failed.
    rests_until bigint NOT NULL,
    failures_in_a_row bigint NOT NULL,
    record bytea NOT NULL
);
CREATE INDEX subscriptions_by_player ON connect4.subscriptions (player);

-- The commit that gives cause for a notice adds a row for each device, and whoever has sent it takes it away.
CREATE TABLE connect4.notices (
    id bigint PRIMARY KEY,
    -- Of a room or an event.
    code text COLLATE "C" NOT NULL,
    kind bigint NOT NULL,
    device bytea NOT NULL,
    -- In service time.
    due bigint NOT NULL,
    failures bigint NOT NULL
);
CREATE INDEX notices_by_due ON connect4.notices (due);
CREATE INDEX notices_by_device ON connect4.notices (device);
CREATE INDEX notices_by_code ON connect4.notices (code, kind);
-- The ids that come from elsewhere are drawn at random from 64 bits, so they do not meet these.
CREATE SEQUENCE connect4.notice_ids;
