"""The built-in pets. `tmv status` imports this, so it imports nothing."""

# Each is one code point that every terminal draws two cells wide.
PETS = {
    "cat": "🐱",
    "dog": "🐶",
    "sheep": "🐑",
    "frog": "🐸",
    "fox": "🦊",
    "panda": "🐼",
    "robot": "🤖",
    "alien": "👾",
}


def default_pet(position: int) -> str:
    """The pet of the agent at this position in the team, counted from 0."""
    return list(PETS)[position % len(PETS)]
