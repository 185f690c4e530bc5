-- An agent in a sandbox can write here, so a pending request is shown, and an allow obeyed, only from the
-- owner's own folder. This table says which are open, and keeps the history.
CREATE TABLE requests (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    agent TEXT NOT NULL,
    kind TEXT NOT NULL,
    tool TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',
    held INTEGER NOT NULL,
    -- Holding it keeps the terminal's own dialog from opening.
    withheld INTEGER NOT NULL,
    opened REAL NOT NULL,
    expires REAL,
    folder TEXT NOT NULL,
    subagent TEXT NOT NULL,
    subagent_type TEXT NOT NULL,
    summary TEXT NOT NULL,
    blocked_because TEXT NOT NULL,
    -- A digest of the tool call, to know its end by, and whether that has been seen.
    call TEXT NOT NULL,
    has_ended INTEGER NOT NULL DEFAULT 0,
    settled REAL,
    surface TEXT NOT NULL DEFAULT '',
    -- The owner's reason or answers, or why it was cancelled.
    note TEXT NOT NULL DEFAULT '',
    -- JSON, or NULL when it is too large or too old to keep.
    input TEXT
);
CREATE INDEX pending_requests ON requests (number) WHERE state = 'pending';
CREATE INDEX requests_by_call ON requests (agent, call, settled);
