"""The keeper's toast, against python-dbusmock's notification daemon on a private bus."""

import re
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.asking import Asking
from tests.support.counterparts import require
from tests.support.sshd import Far
from tests.support.ville import Ville
from tests.support.waiting import wait_for
from tomville.actions.context import Context
from tomville.apps.overview.jobs import JOBS
from tomville.base.paths import find_ville
from tomville.desktop import notifications

(TOAST,) = JOBS
SYSTEM_PYTHON = "/usr/bin/python3"
BUS = """<busconfig><type>session</type><listen>unix:dir={}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


def start_bus(sandbox):
    require("dbus-daemon", "dbus-send")
    config = sandbox.root / "bus.conf"
    config.write_text(BUS.format(sandbox.root))
    bus = sandbox.spawn("dbus-daemon", "--nofork", "--print-address", f"--config-file={config}")
    sandbox.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()


@pytest.fixture
def calls(sandbox):
    """Gives the daemon's log of Notify and CloseNotification calls."""
    start_bus(sandbox)
    if sandbox.run(SYSTEM_PYTHON, "-c", "import dbusmock", check=False).returncode:
        pytest.skip("needs python3-dbusmock")
    log = sandbox.root / "notifications.log"
    daemon = (SYSTEM_PYTHON, "-m", "dbusmock", "--session", "-t", "notification_daemon", "-l", log)
    sandbox.spawn(*daemon, stderr=subprocess.DEVNULL)
    ask = (
        "dbus-send",
        "--print-reply",
        "--dest=org.freedesktop.Notifications",
        "/org/freedesktop/Notifications",
    )
    wait_for(
        lambda: (
            sandbox.run(*ask, "org.freedesktop.Notifications.GetCapabilities", check=False).returncode == 0
        )
    )
    return lambda: [
        call for call in re.split(r"(?m)^\d+\.\d+ ", log.read_text()) if call.startswith(("Notify", "Close"))
    ]


def wait_for_call(calls, text):
    return wait_for(calls, what=f"a call with {text}", until=lambda made: made and text in made[-1])


def test_one_toast_names_ville_and_agent_and_closes_only_when_nothing_waits(sandbox, calls):
    ville = Ville(sandbox)
    sandbox.tmv("config", "set", "grace_seconds", "0")
    sandbox.tmv("mode", "full")
    main = Asking(ville, "boss", "PermissionRequest.Bash", tool_input={"command": "grep '<b>' a && b"})
    (first,) = wait_for_call(calls, "project ville: boss needs you")
    assert "boss: Bash: grep '&lt;b&gt;' a &amp;&amp; b" in first

    Asking(ville, "ann", "PermissionRequest.Bash.subagent-bg")
    wait_for_call(calls, " need you")
    sandbox.tmv("request", "allow", main.id)
    wait_for_call(calls, "project ville: ann needs you")
    sandbox.tmv("keeper", "stop")
    ville.hook("ann", "PostToolUse.Bash.subagent-bg")

    made = wait_for_call(calls, "CloseNotification 1")
    assert first.startswith('Notify "Tomville" 0 ')
    assert all(call.startswith('Notify "Tomville" 1 ') for call in made[1:-1])


def test_a_request_on_another_machine_pops_up_until_it_is_settled_there_or_this_ville_is_off(sandbox, calls):
    Ville(sandbox)
    with Far("chief=claude") as far:
        far.sandbox.tmv("mode", "full")
        far.link_from(sandbox)
        asking = Asking(far.ville, "chief", "PermissionRequest.Bash", tool_input={"command": "make"})
        assert "chief@server: Bash: make" in wait_for_call(calls, "chief@server needs you")[-1]
        sandbox.tmv("mode", "off")
        wait_for_call(calls, "CloseNotification")
        sandbox.tmv("mode", "notify")
        wait_for_call(calls, "chief@server needs you")
        far.sandbox.tmv("request", "deny", asking.id)
        wait_for_call(calls, "CloseNotification")


def test_a_keeper_that_began_in_another_mode_labels_an_agent_it_has_never_heard_from(sandbox, calls):
    ville = Ville(sandbox)
    sandbox.tmv("config", "set", "grace_seconds", "0")
    sandbox.tmv("mode", "all")
    ville.hook("boss", "UserPromptSubmit")
    sandbox.tmv("keeper", "stop")
    ville.hook("boss", "UserPromptSubmit")
    sandbox.tmv("mode", "notify")

    assert Asking(ville, "ann", "PermissionRequest.Bash.subagent-bg").decision() is None

    # With no grace, the toast may come between the agent's turning blocked and its request.
    assert all("project ville: ann needs you" in call for call in wait_for_call(calls, "ann: Bash: "))


def test_what_waits_less_than_the_grace_or_in_mode_off_never_pops_up(sandbox, calls):
    ville = Ville(sandbox)
    sandbox.tmv("config", "set", "grace_seconds", "600")
    Asking(ville, "bob", "PermissionRequest-Bash", kind="codex")
    ville.hook("bob", "Interrupt", kind="codex")
    sandbox.tmv("mode", "off")
    sandbox.tmv("config", "set", "grace_seconds", "0")
    ville.hook("boss", "PermissionRequest.Bash")

    ville.send("human:default", "Good morning", "--as", "ann")

    (only,) = wait_for_call(calls, "ann: Good morning")
    assert "boss" not in only
    with closing(Context(find_ville())) as ctx:
        wait_for((ville.private / "toast.json").exists)
        sandbox.tmv("keeper", "stop")
        assert not TOAST.is_needed(ctx)
        sandbox.tmv("inbox")
        assert TOAST.is_needed(ctx)
        sandbox.tmv("keeper", "start")
        wait_for_call(calls, "CloseNotification 1")
        wait_for(lambda: not TOAST.is_needed(ctx))


@pytest.mark.skipif(sys.platform != "linux", reason="D-Bus is Linux's")
@pytest.mark.parametrize("address", ["a bus with no service", "unix:path=/nonexistent", "nonsense", ""])
def test_with_no_service_nothing_happens(sandbox, monkeypatch, address):
    if address.startswith("a bus"):
        start_bus(sandbox)
        address = sandbox.env["DBUS_SESSION_BUS_ADDRESS"]
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)

    assert notifications.show("ville", "Title", "Body", "") == ""
    notifications.close("ville", ":1.5 3")


@pytest.mark.parametrize(
    ("platform", "program", "ending", "closing"),
    [
        ("linux", "termux-notification", ["--id=ville", "--title=-t", '--content=$(x) "y"'], ["ville"]),
        ("darwin", "terminal-notifier", ["-title", "\\-t", "-message", '\\$(x) "y"'], ["-remove", "ville"]),
        ("darwin", "osascript", ["end run", "tomville", "-t", '$(x) "y"'], []),
    ],
)
def test_other_desktops_get_the_words_as_arguments(sandbox, monkeypatch, platform, program, ending, closing):
    log = sandbox.root / "arguments"
    for name in (program, "termux-notification-remove"):
        sandbox.install(name, f"printf '%s\\n' \"$@\" >{log}")
    monkeypatch.setattr(sys, "platform", platform)

    handle = notifications.show("ville", "-t", '$(x) "y"', "")
    assert log.read_text().splitlines()[-len(ending) :] == ending

    log.write_text("")
    notifications.close("ville", handle)
    assert log.read_text().splitlines() == closing
