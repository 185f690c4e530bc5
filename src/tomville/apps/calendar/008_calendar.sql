-- Events and scheduled messages share the columns from `start` to `fired`, which timing.py reads.
CREATE TABLE events (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Its identity in .ics files. An occurrence that was moved has its series' uid, a `#` and its old time.
    uid TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    -- Recipients with spaces between them, or `*` for every agent.
    agents TEXT NOT NULL,
    seconds INTEGER NOT NULL,
    all_day INTEGER NOT NULL,
    enabled INTEGER NOT NULL,
    -- The first occurrence by the clocks of its zone, with their offset from UTC.
    start TEXT NOT NULL,
    zone TEXT NOT NULL,
    -- An iCalendar RRULE without its UNTIL; empty if it happens once.
    rule TEXT NOT NULL,
    until TEXT,
    -- The stamps of the occurrences that are left out, with spaces between them.
    skipped TEXT NOT NULL,
    -- Null if nothing is to come, or it is disabled.
    next TEXT,
    -- The last occurrence that was sent, and when.
    last TEXT,
    fired TEXT,
    location TEXT NOT NULL,
    description TEXT NOT NULL
);
CREATE INDEX events_by_next ON events (next) WHERE next IS NOT NULL;

-- A row goes when it has been sent for the last time.
CREATE TABLE scheduled_messages (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    sender TEXT NOT NULL,
    recipient TEXT NOT NULL,
    start TEXT NOT NULL,
    zone TEXT NOT NULL,
    rule TEXT NOT NULL,
    until TEXT,
    skipped TEXT NOT NULL,
    next TEXT,
    last TEXT,
    fired TEXT,
    text TEXT NOT NULL
);
CREATE INDEX scheduled_messages_by_next ON scheduled_messages (next) WHERE next IS NOT NULL;

-- The latest message of each event or scheduled message to each recipient. While it waits, no other follows.
CREATE TABLE scheduled_posts (
    source TEXT NOT NULL,
    recipient TEXT NOT NULL,
    message INTEGER NOT NULL,
    PRIMARY KEY (source, recipient)
) WITHOUT ROWID;

-- The due date that each task's holder was last reminded of.
CREATE TABLE task_reminders (
    task INTEGER PRIMARY KEY,
    due TEXT NOT NULL
);
