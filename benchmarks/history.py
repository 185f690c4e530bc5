"""The past that a ville is given before it is measured: a small sample, repeated."""

LEAD = "claude"
WORKER = "codex1"

# A title, a column and a holder for each task. None is in Review, where its holder would wait awake.
TASKS = [
    (f"Make the {part} page work on a narrow screen", column, None if column == "todo" else WORKER)
    for part, column in {
        "login": "done",
        "search": "done",
        "basket": "done",
        "account": "done",
        "orders": "done",
        "help": "doing",
        "returns": "doing",
        "gifts": "todo",
        "stores": "todo",
        "news": "todo",
    }.items()
]
# A sender, a recipient and a text for each message.
MESSAGES = [
    (LEAD, WORKER, "The next task is yours. Its notes say what is wanted; tell me when it is in review."),
    (WORKER, LEAD, "It is in review. The tests pass, and the branch is rebased on main."),
] * 100


def team_of(size: int) -> list[str]:
    return [LEAD, *(f"codex{number}" for number in range(1, size))]
