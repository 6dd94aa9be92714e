-- When the game's timer was set. If that lies in the future, the clock has been set back, and the turn is overdue.
ALTER TABLE games ADD COLUMN scheduled_at BIGINT;
UPDATE games SET scheduled_at = updated_at WHERE status = 'running';

-- The `game_id` of its rows in `events`, if that is not the game's own id. An import gives a game a new one.
ALTER TABLE games ADD COLUMN chain_id TEXT;
CREATE INDEX games_by_chain ON games (chain_id) WHERE chain_id IS NOT NULL;

-- 1 for a game that retention must spare.
ALTER TABLE games ADD COLUMN pinned BIGINT NOT NULL DEFAULT 0;

-- Events that belong to no game: those of an import that is under way, and those of a long game that has been deleted.
CREATE TABLE loose_chains (
    id TEXT PRIMARY KEY,
    delete_after BIGINT NOT NULL
);

-- Someone may still be reading the blob until then, even if no game keeps it.
ALTER TABLE blobs ADD COLUMN needed_until BIGINT;
CREATE INDEX blobs_by_need ON blobs (needed_until) WHERE needed_until IS NOT NULL;

-- How far a client of a game has read it.
CREATE TABLE cursors (
    name TEXT PRIMARY KEY,
    version BIGINT NOT NULL,
    value TEXT NOT NULL
);

-- The classic default game is now an ordinary pinned game. What it knew of its queue was in its row, and moves to a
-- cursor. If retention had deleted it, its tombstone goes too.
DELETE FROM games WHERE id = '00000000-0000-7000-8000-000000000001' AND data IS NULL;
UPDATE games SET pinned = 1 WHERE id = '00000000-0000-7000-8000-000000000001';
INSERT INTO cursors (name, version, value)
    SELECT 'classic', 1, data FROM games WHERE id = '00000000-0000-7000-8000-000000000001';
