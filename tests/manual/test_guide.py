"""A newcomer types the guide's commands as they are printed, with the real agent CLIs."""

import re
import urllib.request

import pytest

from tests.apps.install.installing import SECONDS, User
from tests.support.script import say, shell
from tests.support.system import CHECKOUT
from tests.support.waiting import wait_for


@pytest.mark.timeout(SECONDS)
def test_the_guide_from_its_first_line_to_its_last(sandbox, real_agents):
    user = User(sandbox)
    blocks = re.findall(r"```sh\n(.*?)\n```", (CHECKOUT / "docs/guide.md").read_text("utf-8"), re.DOTALL)
    install, make_team, start, hand_out, climb, serve, stop = blocks

    def statuses():
        return {agent["name"]: agent["status"] for agent in sandbox.json("status")["agents"]}

    def in_new_terminal(lines):
        pane = sandbox.open_pane()
        sandbox.type(pane, lines.replace("\n", " && ") + "\r")
        return pane

    user.run("sh", "-ec", install, cwd=user.clone())
    sandbox.init_git()
    real_agents.trust_in_claude(sandbox.project)
    assert "dev (codex" in user.run("sh", "-ec", make_team).stdout

    terminal = in_new_terminal(start)
    team = wait_for(lambda: sandbox.json("status")["agents"], 90, until=lambda agents: agents[1]["pane_id"])
    real_agents.trust_codex_folder(team[1]["pane_id"])
    real_agents.trust_codex_hooks(team[1]["pane_id"])
    sandbox.wait_for_screen(terminal, "opened", 90)
    wait_for(statuses, 90, until=lambda found: set(found.values()) <= {"idle", "done"})
    office = sandbox.tmux("display-message", "-p", "-t", ":office", "#{pane_id}")

    real_agents.model.on("T1 is yours", shell("tmv task take T1"), say("On it."), agent="dev")
    user.run("sh", "-ec", hand_out)
    wait_for(lambda: sandbox.json("task", "show", "T1"), 90, until=lambda task: task["column"] == "doing")
    real_agents.model.wait_for_text("When T1 is in review")
    assert "tomville/dev" in sandbox.git("branch")

    user.run("sh", "-ec", climb)
    made = sandbox.root / "made"
    real_agents.model.on("Make the file", shell(f"touch {made}"), say("It is there."))
    sandbox.press(office, "p")
    sandbox.wait_for_screen(office, "To boss")
    sandbox.type(office, "Make the file\r")
    wait_for(lambda: sandbox.json("request", "list"), 90)
    sandbox.wait_for_screen(office, "Needs you")
    sandbox.press(office, "n")
    sandbox.wait_for_screen(office, f"touch {made}")
    real_agents.press_until(office, "a", lambda screen: "Enter confirms" in screen)
    real_agents.press_until(office, "Enter", lambda _: made.exists())

    # The usual port may be in use by a real office.
    web = in_new_terminal(f"{serve} --port 0")
    link = re.search(r"http://\S+", sandbox.wait_for_screen(web, "token="))[0]
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor)
    assert b"<title>" in browser.open(link).read()
    sandbox.press(web, "C-c")

    evening = in_new_terminal(stop)
    sandbox.wait_for_screen(evening, "[y/N]")
    sandbox.type(evening, "y\r")
    wait_for(statuses, until=lambda found: set(found.values()) == {"unknown"})
