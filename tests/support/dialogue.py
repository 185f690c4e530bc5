"""A person who answers an action's questions."""

from contextlib import closing

from tomville.actions.context import Context
from tomville.actions.dialogue import Dialogue
from tomville.actions.perform import perform
from tomville.base.paths import find_ville


class Person(Dialogue):
    """`answers` maps words of a question to the answers that it gets, in turn. Any other gets Enter."""

    can_ask = True

    def __init__(self, answers=None):
        self.answers = {words: list(replies) for words, replies in (answers or {}).items()}
        self.asked = []
        self.told = ""

    def runs(self, action, /, **arguments):
        with closing(Context(find_ville(), dialogue=self)) as ctx:
            result = perform(ctx, action, **arguments)
        assert not any(self.answers.values()), f"Never asked: {self.answers}"
        return result

    def tell(self, text):
        self.told += text + "\n"

    def ask(self, question, default):
        return self._answer(question) or default

    def confirm(self, question, *, default):
        return {"y": True, "n": False, "": default}[self._answer(question)]

    def _answer(self, question):
        self.asked.append(question)
        replies = next((each for words, each in self.answers.items() if words in question and each), [""])
        reply = replies.pop(0)
        return reply() if callable(reply) else reply
