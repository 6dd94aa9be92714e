-- How many events the game has, and how many of them the broker has confirmed. Rows from before this migration have
-- 0 of 0, so nothing of theirs is published again.
ALTER TABLE games ADD COLUMN recorded BIGINT NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN announced BIGINT NOT NULL DEFAULT 0;
CREATE INDEX games_unannounced ON games (updated_at) WHERE announced < recorded;

-- The game's status after the event, unless that is `running`. It ends the routing key if the event is published late.
ALTER TABLE events ADD COLUMN status TEXT;

-- What is still to be published of a chain that its game no longer has. The chain's events stay until then.
CREATE TABLE dropped_backlogs (
    -- The game's.
    id TEXT NOT NULL,
    chain_id TEXT NOT NULL,
    -- A deleted game's kind, for the notice that follows its events. Absent if an import replaced the chain.
    deleted_game TEXT,
    recorded BIGINT NOT NULL,
    announced BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (id, chain_id)
);
