CREATE TABLE messages (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    sender TEXT NOT NULL,
    -- An agent's name, `channel:NAME`, `human:default` or `NAME@MACHINE`.
    -- The owner is never stored by name, which can change.
    recipient TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('queued', 'unconfirmed', 'delivered', 'posted', 'logged', 'returned')),
    via TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX messages_to ON messages (recipient, number);
CREATE INDEX messages_from ON messages (sender, number);
CREATE INDEX messages_between ON messages (sender, recipient, number);
CREATE INDEX messages_by_state ON messages (state, recipient, number) WHERE state != 'delivered';
CREATE INDEX channel_posts ON messages (number) WHERE state = 'posted';

-- One row for each recipient. `unread` is kept by triggers, so that `status` costs the same however many wait.
CREATE TABLE mailboxes (
    recipient TEXT PRIMARY KEY,
    unread INTEGER NOT NULL DEFAULT 0,
    -- Why its queued messages wait.
    reason TEXT NOT NULL DEFAULT '',
    -- Set by the keeper when they cannot be typed, for a hook that can wake the agent without keys.
    wake INTEGER NOT NULL DEFAULT 0,
    -- How many turns in a row were prolonged to hand mail over.
    continuations INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TRIGGER message_added AFTER INSERT ON messages WHEN new.state NOT IN ('delivered', 'logged') BEGIN
    INSERT INTO mailboxes (recipient, unread) VALUES (new.recipient, 1)
    ON CONFLICT (recipient) DO UPDATE SET unread = unread + 1;
END;
CREATE TRIGGER message_delivered AFTER UPDATE OF state ON messages
WHEN new.state IN ('delivered', 'returned') AND old.state NOT IN ('delivered', 'returned') BEGIN
    UPDATE mailboxes SET unread = unread - 1 WHERE recipient = new.recipient;
END;
