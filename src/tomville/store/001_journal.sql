CREATE TABLE journal (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL
);

-- How far each lasting follower has read.
CREATE TABLE cursors (
    name TEXT PRIMARY KEY,
    position INTEGER NOT NULL
) WITHOUT ROWID;

-- What is going wrong in the background right now, by the job that met it.
CREATE TABLE troubles (
    source TEXT PRIMARY KEY,
    message TEXT NOT NULL
) WITHOUT ROWID;
