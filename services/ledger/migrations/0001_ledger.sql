-- Written to run on both SQLite and PostgreSQL. SQLite stores the bytes of a BYTEA column as they are.

-- One row for each game, and a tombstone for each deleted one. `data` is the row as JSON, absent in a tombstone;
-- the other columns repeat the parts of it that are searched.
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    -- The outstanding turn: its queue (absent while leased), when it was sent, and when it is overdue.
    queue TEXT,
    sent_at BIGINT,
    sweep_at BIGINT,
    data TEXT
);
CREATE INDEX games_by_age ON games (created_at, id);
CREATE INDEX games_by_kind ON games (game, created_at, id);
CREATE INDEX games_by_status ON games (status, created_at, id);

-- The key is the last line of defence against a fork.
CREATE TABLE events (
    game_id TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    type TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (game_id, sequence)
);

-- Commands that have been applied. Those with an Idempotency-Key have a fingerprint and never expire.
CREATE TABLE receipts (
    id TEXT PRIMARY KEY,
    game_id TEXT NOT NULL,
    fingerprint TEXT,
    expires_at BIGINT
);
CREATE INDEX receipts_by_expiry ON receipts (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX receipts_by_game ON receipts (game_id) WHERE expires_at IS NULL;

CREATE TABLE blobs (
    id TEXT PRIMARY KEY,
    chunks BIGINT NOT NULL,
    -- Uploads that no game has kept yet. They protect the blob for a while after `offered_at`.
    pending BIGINT NOT NULL,
    offered_at BIGINT NOT NULL
);
CREATE INDEX blobs_pending ON blobs (offered_at) WHERE pending > 0;

-- Each chunk is one zstd frame of 1 MiB of plain bytes, or of what is left.
CREATE TABLE blob_chunks (
    blob_id TEXT NOT NULL REFERENCES blobs (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    data BYTEA NOT NULL,
    PRIMARY KEY (blob_id, position)
);

CREATE TABLE game_blobs (
    game_id TEXT NOT NULL,
    blob_id TEXT NOT NULL REFERENCES blobs (id),
    PRIMARY KEY (game_id, blob_id)
);
CREATE INDEX game_blobs_by_blob ON game_blobs (blob_id);
