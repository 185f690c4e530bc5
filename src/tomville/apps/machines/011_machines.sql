-- One row for each message that crosses to or from another machine. It names no address and no action.
CREATE TABLE crossings (
    number INTEGER PRIMARY KEY,
    -- The part after the @.
    place TEXT NOT NULL,
    outgoing INTEGER NOT NULL,
    -- Drawn by the sender's ville. The other takes each key in only once.
    key TEXT NOT NULL,
    -- Its state as the other side knows it. Empty until that has heard.
    agreed TEXT NOT NULL DEFAULT '',
    UNIQUE (place, outgoing, key)
);
CREATE INDEX crossings_open ON crossings (place, outgoing, number) WHERE agreed != 'delivered';
