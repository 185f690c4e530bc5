"""A theatre with viewers, driven as the server drives it."""

import json

from tomville.staging.feed import Feed
from tomville.web.picture.theatre import Theatre


class Viewer(dict):
    """The latest of each event."""

    def __init__(self, seat):
        self.seat = seat
        self.news()

    def news(self):
        news = {name: json.loads(text) for name, text in self.seat.news()}
        self.update(news)
        return news

    def pet(self, name):
        return next((pet for pet in self["scene"]["pets"] if pet["whose"] == name), None)

    def texts(self, part, kind):
        return [label["text"].strip() for label in self[part]["labels"] if label["kind"] == kind]


class House:
    def __init__(self, ctx):
        self.feed = Feed(ctx)
        self.theatre = Theatre(ctx, self.feed)

    def viewer(self, columns=52, rows=38, still=False):
        return Viewer(self.theatre.enter(columns, rows, still))

    def follow(self):
        self.theatre.follow(self.feed.read())

    def steps(self, seconds):
        """Pauses after each step that the theatre asks for in that time."""
        while (wait := self.theatre.seconds_to_next_step()) <= seconds:
            self.theatre.advance(wait)
            seconds -= wait
            yield
        self.theatre.advance(seconds)

    def play(self, seconds):
        """Gives the number of steps that it took."""
        return len(list(self.steps(seconds)))
