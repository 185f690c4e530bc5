import sqlite3
from contextlib import closing

import pytest

from tests.cli.running import TEAM, data, write_ville
from tomville.base import background, clock


class Office:
    """A ville in Berlin with no keeper, and a clock that the test sets."""

    def __init__(self):
        self.file = write_ville(f'timezone = "Europe/Berlin"\n{TEAM}').parent / "state/ville.db"
        self.set_clock("2027-03-24T12:00:00+01:00")

    def set_clock(self, moment):
        self.now = clock.seconds_of(moment) if isinstance(moment, str) else moment

    def run_at(self, moment):
        self.set_clock(moment)
        return data("scheduler")["fired"]

    def mail(self, name):
        """Reads it."""
        return [message["text"] for message in data("inbox", "--limit", "0", "--as", name)]

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.file)) as store, store:
            return store.execute(statement, values).fetchall()


@pytest.fixture
def office(sandbox, monkeypatch):
    """It is noon on Wednesday 24 March 2027, four days before the clocks go forward."""
    office = Office()
    monkeypatch.setattr(clock, "now", lambda: office.now)
    monkeypatch.setattr(background, "start_keeper", lambda *_: None)
    return office
