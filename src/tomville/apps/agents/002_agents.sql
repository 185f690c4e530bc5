-- What is known of each agent that has ever run. Nothing is typed, signalled or run on this table's word.
CREATE TABLE agents (
    name TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    session TEXT NOT NULL DEFAULT '',
    presence TEXT NOT NULL DEFAULT 'stopped',
    status TEXT NOT NULL DEFAULT 'unknown',
    source TEXT NOT NULL DEFAULT '',
    since TEXT,
    detail TEXT NOT NULL DEFAULT '',
    -- When the status was last reported, changed or not. A slower source yields to a later report.
    reported REAL NOT NULL DEFAULT 0,
    -- A turn's end is not the end of the work while a sub-agent runs, so this is apart from the status.
    in_turn INTEGER NOT NULL DEFAULT 0,
    -- Whether it was started with hooks, and whether one of them has run.
    hooks INTEGER NOT NULL DEFAULT 0,
    heard INTEGER NOT NULL DEFAULT 0,
    tool TEXT NOT NULL DEFAULT '',
    subagents INTEGER NOT NULL DEFAULT 0,
    shells INTEGER NOT NULL DEFAULT 0,
    pane_id TEXT NOT NULL DEFAULT '',
    tab_id TEXT NOT NULL DEFAULT '',
    -- Only herdr gives these three.
    workspace_id TEXT NOT NULL DEFAULT '',
    title TEXT NOT NULL DEFAULT '',
    focused INTEGER NOT NULL DEFAULT 0,
    cwd TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
