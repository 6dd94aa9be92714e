-- The game's name in lower case, for searching. The two databases fold case differently, so the ledger does it.
ALTER TABLE games ADD COLUMN search_name TEXT;
