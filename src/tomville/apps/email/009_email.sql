-- Every mail that Tomville sends begins as a draft.
CREATE TABLE email_drafts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    author TEXT NOT NULL,
    -- `waiting` is for the owner, and `queued` for the keeper.
    state TEXT NOT NULL CHECK (state IN ('draft', 'waiting', 'queued', 'sending', 'sent', 'discarded')),
    updated TEXT NOT NULL,
    -- Why the last attempt to send it failed.
    problem TEXT NOT NULL DEFAULT '',
    -- Addresses, with commas between them.
    "to" TEXT NOT NULL,
    cc TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX email_drafts_by_state ON email_drafts (state, updated);

-- What an agent wants read from the inbox, and the keeper's answer, in JSON. Whoever asked deletes the row.
CREATE TABLE email_errands (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    agent TEXT NOT NULL,
    query TEXT NOT NULL,
    answer TEXT
);
