CREATE TABLE tasks (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    "column" TEXT NOT NULL CHECK ("column" IN ('todo', 'doing', 'review', 'done')),
    agent TEXT,
    created_by TEXT NOT NULL,
    created TEXT NOT NULL,
    updated TEXT NOT NULL
);
CREATE INDEX tasks_by_column ON tasks ("column", number);
CREATE INDEX tasks_by_agent ON tasks (agent, "column", number);

CREATE TABLE task_notes (
    id INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks,
    time TEXT NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX notes_by_task ON task_notes (task, id);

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
