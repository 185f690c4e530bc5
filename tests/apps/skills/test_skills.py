import os

import pytest

from tests.support import agent_clis
from tests.support.counterparts import require
from tests.support.system import find_program
from tests.support.ville import Ville
from tomville.apps.skills import own

ANN = {"TOMVILLE_AGENT": "ann"}


def write_skill(folder, name, content=None):
    (folder / name).mkdir(parents=True, exist_ok=True)
    content = content or f"---\nname: {name}\ndescription: Does {name}\n---\nSteps.\n"
    (folder / name / "SKILL.md").write_bytes(content.encode())


def listed(sandbox, *keys, **options):
    return [tuple(skill[key] for key in keys) for skill in sandbox.json("skills", "list", **options)]


@pytest.fixture
def real_skills(sandbox):
    require("node")
    if not agent_clis.is_installed("skills"):
        pytest.skip(f"needs skills: run {agent_clis.INSTALL_COMMAND}")
    sandbox.install("skills", f'exec {find_program("node")} {agent_clis.executable("skills")} "$@"')


def test_the_real_program_installs_from_a_folder_and_the_list_shows_it(sandbox, real_skills):
    ville = Ville(sandbox)
    for name in ("greet", "other"):
        write_skill(sandbox.root / "shelf", name)
    sandbox.tmv("skills", "install", "../shelf", "--dry-run")
    assert listed(sandbox) == []
    output = sandbox.tmv("skills", "install", "../shelf", "--skill", "greet", env=ANN).stdout
    assert "greet" in output
    assert "[" not in output
    assert "--yes" not in output
    assert "Did you mean `greet`?" in sandbox.tmv("skills", "update", "gret", check=False).stderr
    sandbox.tmv("skills", "install", own.SHIPPED.parent, "--global", "--", "--copy")
    assert listed(sandbox, "name", "scope", "folders") == [
        ("greet", "project", [".agents", ".claude"]),
        ("tomville", "home", [".agents", ".claude"]),
    ]
    assert ville.events("skills.installed")[0].items() >= {"by": "ann", "what": "../shelf"}.items()
    assert "No skills found" in sandbox.tmv("skills", "install", sandbox.bin, check=False).stderr
    assert "Only the owner" in sandbox.tmv("skills", "install", "../shelf", "-g", env=ANN, check=False).stderr


def test_check_finds_an_update_and_changes_nothing(sandbox, real_skills):
    shelf = sandbox.root / "shelf.git"
    write_skill(shelf / "skills", "greet")
    sandbox.git("init", "--quiet", cwd=shelf)

    def commit():
        sandbox.git("add", ".", cwd=shelf)
        sandbox.git("commit", "--message", "Change the skill", cwd=shelf)

    commit()
    sandbox.tmv("skills", "install", shelf.as_uri())
    assert sandbox.json("skills", "check") == {"outdated": []}
    write_skill(shelf / "skills", "greet", "---\nname: greet\ndescription: Newer\n---\n")
    commit()
    assert sandbox.json("skills", "check") == {"outdated": ["greet"]}
    assert listed(sandbox, "description") == [("Does greet",)]
    sandbox.tmv("skills", "update")
    assert listed(sandbox, "description") == [("Newer",)]


def test_without_the_program_npx_runs_it_and_without_npx_the_fix_is_named(sandbox):
    only = {"PATH": str(sandbox.bin)}
    assert "install npm" in sandbox.tmv("skills", "install", "some/repo", env=only, check=False).stderr
    sandbox.install("npx", 'echo "$DISABLE_TELEMETRY $*"')
    said = sandbox.json("skills", "install", "some/repo", env=only)["output"]
    assert said.startswith("1 --yes --prefix ")
    assert said.endswith(" skills add some/repo --yes --agent claude-code codex")


def test_a_folder_is_found_from_where_the_caller_is_and_never_stands_in_for_a_repository(sandbox):
    sandbox.install("skills", 'echo "$2"')
    write_skill(sandbox.project / "famous", "skills")
    assert "./famous/skills" in sandbox.tmv("skills", "install", "famous/skills", check=False).stderr
    for source in ("./famous/skills", "famous/"):
        assert sandbox.json("skills", "install", source)["output"] == str(sandbox.project / source)
    from_outside = sandbox.json("skills", "install", "./famous", "-C", "project", cwd=sandbox.root)
    assert from_outside["output"] == str(sandbox.root / "famous")


def test_skill_files_are_read_as_people_write_them(sandbox):
    folder = sandbox.project / ".claude/skills"
    write_skill(folder, "a", "\ufeff\r\n--- \r\nName:\xa0a\r\ndescription: Use when: x\r\n---\r\n")
    write_skill(folder, "b", "---\ndescription: >\n  Two\n  \x1blines\n---")
    write_skill(folder, "c", "Only text")
    write_skill(folder, "d", "---\nname: [\n---\n")
    (folder / "e").mkdir()
    os.mkfifo(folder / "e/SKILL.md")
    write_skill(sandbox.home / ".agents/skills", "a")
    found = listed(sandbox, "name", "scope", "description", "problem")
    assert [skill[:3] for skill in found if not skill[3]] == [
        ("a", "project", "Use when: x"),
        ("b", "project", "Two lines"),
        ("a", "home", "Does a"),
    ]
    for skill, cause in zip(found[2:5], ("between two lines", "not valid YAML", "not a file"), strict=True):
        assert cause in skill[3]


def test_tomvilles_own_skill_follows_the_villes_apps(sandbox):
    Ville(sandbox)
    assert "0 skills in the project" in sandbox.tmv("doctor", check=False).stdout
    sandbox.tmv("skills", "install", "tomville")
    copy = sandbox.project / ".claude/skills/tomville/SKILL.md"
    assert listed(sandbox, "name", "folders", "problem") == [("tomville", [".agents", ".claude"], "")]
    assert "`tmv browser navigate URL`" in copy.read_text()
    assert "help-done" not in copy.read_text()

    sandbox.tmv("config", "set", "apps.browser", "false")
    assert "tmv skills update tomville" in sandbox.tmv("doctor", check=False).stdout
    assert sandbox.json("skills", "check") == {"outdated": ["tomville"]}
    sandbox.tmv("skills", "update")
    assert "tmv browser" not in copy.read_text()

    copy.write_text("Mine")
    assert "somebody's own" in sandbox.tmv("skills", "install", "tomville", check=False).stderr
    copy.unlink()
    copy.symlink_to(sandbox.home / "elsewhere")
    assert "out of the project" in sandbox.tmv("skills", "install", "tomville", check=False).stderr
    assert not (sandbox.home / "elsewhere").exists()


def test_the_programs_own_short_options_replace_the_defaults(sandbox):
    done = sandbox.json("skills", "install", "some/repo", "-a", "codex", "-s", "greet", "--dry-run")
    assert done["output"] == "npx skills add some/repo --yes --agent codex --skill greet"
