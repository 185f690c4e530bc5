"""What the demo's team is asked to build."""

from typing import NamedTuple


class Project(NamedTuple):
    request: str
    # One for each worker, and a last one that a guest takes when there is one.
    tasks: tuple[str, str, str, str]
    # What the second worker has to ask permission for.
    command: str
    # What the lead tells the third worker while it is busy.
    afterthought: str


PROJECTS = (
    Project(
        "Add a login page, with tests",
        ("Login form", "Session store", "Login tests", "Login docs"),
        "npm install bcrypt",
        "Test a wrong password too",
    ),
    Project(
        "Search is slow. Speed it up",
        ("Index titles", "Cache queries", "Benchmark", "Trim results"),
        "psql -f add_index.sql",
        "Try it with a million rows",
    ),
    Project(
        "We need a dark mode",
        ("Colour tokens", "Theme switch", "Screenshots", "Dark logo"),
        "npx playwright install",
        "Check the contrast as well",
    ),
    Project(
        "Let users export their data",
        ("CSV writer", "Export route", "Export tests", "Help page"),
        "pip install openpyxl",
        "Mind commas inside names",
    ),
    Project(
        "Get version 2 ready to ship",
        ("Changelog", "Tag release", "Smoke tests", "Upgrade guide"),
        "git push --tags",
        "Run them on ARM too",
    ),
)
