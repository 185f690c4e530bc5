"""The programs that hold agents' panes, and the record of who sits where."""
