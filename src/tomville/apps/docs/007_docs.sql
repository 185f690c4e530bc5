-- What was last known of each doc. `worktree` is empty for the main checkout, which holds the notes.
CREATE TABLE docs (
    worktree TEXT NOT NULL,
    path TEXT NOT NULL,
    version TEXT NOT NULL DEFAULT '',
    -- Its latest line in doc_log that is a change.
    last_change INTEGER,
    is_gone INTEGER NOT NULL DEFAULT 0,
    -- Set while it is conflicted: how many lines that look like markers are part of its real text.
    own_markers INTEGER,
    -- A change that is being written, as JSON. If its writer is killed, the next command settles it.
    pending TEXT,
    -- The file's inode, time and size when the notes were last looked through.
    stamp TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (worktree, path)
) WITHOUT ROWID;
CREATE INDEX docs_by_change ON docs (last_change);

CREATE TABLE doc_log (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    worktree TEXT NOT NULL,
    path TEXT NOT NULL,
    who TEXT NOT NULL,
    op TEXT NOT NULL CHECK (op IN ('seen', 'new', 'edit', 'revert', 'resolve')),
    section TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL
);
CREATE INDEX doc_log_by_doc ON doc_log (worktree, path, number);

CREATE TABLE doc_versions (
    worktree TEXT NOT NULL,
    path TEXT NOT NULL,
    version TEXT NOT NULL,
    time TEXT NOT NULL,
    -- The latest line in doc_log that led to it. Null if it was only read.
    logged INTEGER,
    text TEXT NOT NULL,
    PRIMARY KEY (worktree, path, version)
);
CREATE INDEX doc_versions_by_log ON doc_versions (worktree, path, logged);
CREATE INDEX doc_versions_unlogged ON doc_versions (time) WHERE logged IS NULL;
