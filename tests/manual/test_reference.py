import re
import runpy

from tests.cli.running import data, write_ville
from tests.support.system import CHECKOUT


def test_the_reference_pages_match_the_declarations():
    pages = runpy.run_path(str(CHECKOUT / "scripts/reference.py"))["pages"]()
    stale = [page.name for page, text in pages.items() if page.read_text("utf-8") != text]
    assert not stale, "Run: .venv/bin/python scripts/reference.py"


def block_in(page, language):
    return re.search(f"```{language}\n(.*?)```", (CHECKOUT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_examples_about_settings_and_tasks_run_as_printed(sandbox):
    write_ville(block_in("settings.md", "toml"))
    for page in ("settings.md", "tasks.md"):
        sandbox.run("sh", "-ec", block_in(page, "sh"))
    assert data("config", "get", "agents.dev.args")["value"] == ["--search"]
    assert data("status")["columns"] == {"todo": 1, "doing": 0, "review": 0, "done": 1}
