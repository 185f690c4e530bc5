"""A day under stress: a scripted team works while things break, and a ledger says what became of it."""
