-- The updates that have had their effect. Each is added in its effect's transaction, because Telegram sends
-- an update again until a later poll confirms it.
CREATE TABLE telegram_updates (
    number INTEGER PRIMARY KEY,
    bot TEXT NOT NULL,
    id INTEGER NOT NULL,
    UNIQUE (bot, id)
);
