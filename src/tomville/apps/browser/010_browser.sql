-- For reading only: no step is ever taken from here. What was typed is never kept.
CREATE TABLE browser_history (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    agent TEXT NOT NULL,
    step TEXT NOT NULL,
    -- The selector or the key that the step named.
    target TEXT NOT NULL,
    tab TEXT NOT NULL,
    -- Without its query and fragment, which may hold a secret.
    page TEXT NOT NULL,
    failed INTEGER NOT NULL
);

-- A request leaves the table when the owner has answered it.
CREATE TABLE browser_help (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    agent TEXT NOT NULL,
    text TEXT NOT NULL
);
