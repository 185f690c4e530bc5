CREATE TABLE tasks (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    -- An id from a mirror, such as `#12`. It is shown in place of T and the number.
    name TEXT COLLATE NOCASE,
    -- It came with its name, so nobody has seen its number.
    born_named INTEGER NOT NULL DEFAULT 0,
    title TEXT NOT NULL,
    "column" TEXT NOT NULL CHECK ("column" IN ('todo', 'doing', 'review', 'done')),
    agent TEXT,
    priority TEXT NOT NULL DEFAULT 'normal',
    -- Its place in its column, lowest first: by priority, or in Done the latest first.
    rank INTEGER NOT NULL DEFAULT 2,
    blocked TEXT,
    due TEXT,
    -- How many of its dependencies are unfinished.
    waiting INTEGER NOT NULL DEFAULT 0,
    -- How often it has entered Review, and who had it the last time.
    rounds INTEGER NOT NULL DEFAULT 0,
    worker TEXT,
    -- The agent whose claim came second on a board that several villes share.
    lost_by TEXT,
    url TEXT NOT NULL DEFAULT '',
    outside INTEGER NOT NULL DEFAULT 0,
    -- How many changes the mirror has yet to hear of.
    unsent INTEGER NOT NULL DEFAULT 0,
    -- It may become an issue on GitHub.
    publish INTEGER NOT NULL DEFAULT 0,
    created_by TEXT NOT NULL,
    created TEXT NOT NULL,
    updated TEXT NOT NULL,
    body TEXT NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX tasks_by_name ON tasks (name) WHERE name IS NOT NULL;
CREATE INDEX tasks_by_column ON tasks ("column", rank, number);
CREATE INDEX tasks_by_agent ON tasks (agent, "column", rank, number);
CREATE INDEX tasks_ready ON tasks (agent, rank, number)
WHERE "column" = 'todo' AND waiting = 0 AND blocked IS NULL AND (outside = 0 OR agent IS NOT NULL);
CREATE INDEX tasks_by_due ON tasks (due) WHERE due IS NOT NULL AND "column" != 'done';
CREATE INDEX tasks_unsent ON tasks (number) WHERE unsent > 0;

CREATE TABLE task_notes (
    id INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks,
    time TEXT NOT NULL,
    author TEXT NOT NULL,
    -- Its comment on GitHub, and the mark by which that is known if its id was never recorded.
    comment INTEGER,
    mark TEXT,
    text TEXT NOT NULL
);
CREATE INDEX notes_by_task ON task_notes (task, id);

CREATE TABLE task_dependencies (
    task INTEGER NOT NULL REFERENCES tasks,
    needs INTEGER NOT NULL REFERENCES tasks,
    PRIMARY KEY (task, needs)
) WITHOUT ROWID;
CREATE INDEX dependants ON task_dependencies (needs, task);

-- Each place that the board has been mirrored to, so that going back to one doubles nothing.
CREATE TABLE mirrors (
    name TEXT PRIMARY KEY,
    is_current INTEGER NOT NULL DEFAULT 0,
    -- What was last read: a file's checksum, or GitHub's ETag for the issues updated since `since`.
    version TEXT NOT NULL DEFAULT '',
    since TEXT NOT NULL DEFAULT '',
    -- When the last finished check began, and when GitHub allows the next request.
    checked REAL NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0,
    offline_since TEXT,
    -- One to a line.
    problems TEXT NOT NULL DEFAULT '',
    -- The pull requests as `tmv watch` last saw them, in JSON.
    pulls TEXT,
    -- This ville's tag there, and the ville's key when it first had one.
    tag TEXT,
    first_key TEXT,
    -- In JSON: the tag of the ville that signed each `agent:` label.
    signers TEXT NOT NULL DEFAULT '{}'
);

-- Other villes: those that have signed a label on the board, and those on this ville's machines.
CREATE TABLE villes (
    tag TEXT PRIMARY KEY,
    machine TEXT UNIQUE,
    is_on_board INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE task_links (
    mirror TEXT NOT NULL,
    task INTEGER NOT NULL REFERENCES tasks,
    -- The row's id or the issue's number. Null while the issue is being made.
    key TEXT,
    -- GitHub's own id for the issue, which outlives a change of the repository's name.
    issue INTEGER,
    -- In JSON: the fields as the mirror last had them, and those that are on their way there.
    base TEXT NOT NULL,
    sent TEXT NOT NULL DEFAULT '{}',
    -- What follows `agent:` in the label that counts, and in one that this ville added and may have to take off.
    label TEXT,
    offered TEXT,
    -- Hidden in a new issue's body, so that it is known even if its number was never recorded.
    mark TEXT,
    attempted REAL NOT NULL DEFAULT 0,
    updated TEXT NOT NULL DEFAULT '',
    comments INTEGER NOT NULL DEFAULT 0,
    comments_due INTEGER NOT NULL DEFAULT 0,
    -- Why GitHub refused its last change.
    problem TEXT,
    PRIMARY KEY (mirror, task),
    UNIQUE (mirror, key)
);
CREATE INDEX links_with_comments_due ON task_links (mirror, updated) WHERE comments_due;
CREATE INDEX links_by_issue ON task_links (issue) WHERE issue IS NOT NULL;
CREATE INDEX links_refused ON task_links (mirror, task) WHERE problem IS NOT NULL;

-- Kept by triggers, so that `status` costs the same on a board of any size.
CREATE TABLE column_sizes (
    "column" TEXT PRIMARY KEY,
    size INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO column_sizes VALUES ('todo', 0), ('doing', 0), ('review', 0), ('done', 0);

CREATE TRIGGER task_added AFTER INSERT ON tasks BEGIN
    UPDATE column_sizes SET size = size + 1 WHERE "column" = new."column";
END;
CREATE TRIGGER task_moved AFTER UPDATE OF "column" ON tasks BEGIN
    UPDATE column_sizes SET size = size - 1 WHERE "column" = old."column";
    UPDATE column_sizes SET size = size + 1 WHERE "column" = new."column";
END;
CREATE TRIGGER task_removed AFTER DELETE ON tasks BEGIN
    UPDATE column_sizes SET size = size - 1 WHERE "column" = old."column";
END;
