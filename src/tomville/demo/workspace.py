"""The docs, events and posts that the demo's team has, so that each screen has something to show."""

from tomville.demo.cast import Actor

_PATH = "notes/plan.md"
_PLAN = """\
# The shop's next release

Each change goes in behind a **flag**, and is reviewed before it is merged.

## Rollout

1. Merge what is in review
2. Turn `new_login` on for staff
3. Watch the error rate for a day

## Checks

- [x] Load test
- [ ] Works on a phone

| Market | Opens |
|---|---|
| Germany | Monday |
| France | A week later |
"""


def furnish(owner: Actor, team: list[Actor]) -> None:
    first, last = team[0], team[-1]
    version = first.do("doc new", path=_PATH, title="Plan")["version"]
    version = first.do("doc edit", path=_PATH, base=version, text=_PLAN)["version"]
    last.do("doc edit", path=_PATH, base=version, text=_PLAN.replace("for a day", "for two days"))
    last.do("send", target="channel:release", text=f"The rollout is in {_PATH}")
    standup = "Say what you did, and what blocks you."
    owner.do(
        "calendar create", agents="all", title="Standup", start="9:00", every="weekday", description=standup
    )
    owner.do(
        "calendar create", agents=last.name, title="Dependency audit", start="tuesday 14:00", every="week"
    )
    owner.do("calendar create", agents=first.name, title="Release", start="friday")
