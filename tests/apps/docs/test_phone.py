"""`/doc` in the chat."""

from tests.apps.docs.conftest import PLAN, Doc
from tests.support.telegram import fake_telegram, pair
from tests.support.ville import Ville


def test_the_chat_reads_docs_and_is_pinged_only_for_the_watched_ones(sandbox):
    ville = Ville(sandbox)
    plan, other = Doc("notes/the plan.md").save(PLAN), Doc("notes/other.md").save("word " * 2000)
    (sandbox.home / "secret.md").write_text("# Secret\n")
    with fake_telegram(sandbox) as api:
        phone = pair(sandbox, api)
        section = phone.ask("/doc read notes/the plan.md “Beta > Detail”", "deep")["text"]
        assert section.startswith("📄 notes/the plan.md › Beta > Detail\n")
        assert "old" not in section
        assert phone.ask("/doc read notes/other.md", "Cut here.")["text"].count("word") == 600
        phone.ask("/doc read ../home/secret.md", "leads outside the project")
        phone.ask("/doc watch notes/typo.md", "There is no notes/typo.md")
        phone.ask("/doc", "/doc unwatch PATH")

        plan.edit("before the watch", "--append")
        phone.ask("/doc watch ./notes/the plan.md", "Watching notes/the plan.md.")
        assert phone.ask("/doc watching", "📄 notes/the plan.md")
        other.edit("not watched", "--append")
        plan.edit("- more", "--append", "--section", "Rollout", who="bob")
        phone.sees("📄 bob edited notes/the plan.md › Rollout")
        plan.save("# By hand\n")
        phone.sees("📄 test (editor) edited notes/the plan.md")

        phone.ask("/doc unwatch notes/the plan.md", "No longer watching")
        plan.edit("after the watch", "--append")
        phone.ask("/doc watching", "No doc is watched.")
        assert sum(" edited " in message["text"] for message in phone.messages()) == 2
    assert "Traceback" not in (ville.private / "keeper.log").read_text()
