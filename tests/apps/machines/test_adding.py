"""`machine add`, `list` and `remove`, with the real ssh and a real sshd."""

import json
import shutil
import socket
from pathlib import Path

import pytest

from tests.cli.running import TEAM, data, refusal, tmv, write_ville
from tests.support.counterparts import require
from tests.support.sshd import client_folder
from tests.support.system import find_program
from tomville.apps.machines import ssh
from tomville.config.machine import Machine

pytestmark = pytest.mark.usefixtures("no_keeper")

ODD_FOLDER = "it's \"a\" $(touch pwned) `touch pwned` $HOME;*\\n \\' é -x"


def refused(folder, *options, destination="server"):
    error = refusal("machine", "add", "server", destination, folder, *options)
    assert Path(".tomville/ville.toml").read_text() == TEAM
    return error["code"], error["message"]


def without_tmv(far):
    folders = far.sandbox.env["PATH"].split(":")
    return ":".join(folder for folder in folders if not Path(folder, "tmv").exists())


def test_what_could_be_an_option_or_a_command_never_reaches_ssh(sandbox):
    sandbox.install("ssh", f"touch {sandbox.root}/ran")
    for name, destination, folder in (
        ("server", "-oProxyCommand=true", "shop"),
        ("server", "-J", "shop"),
        ("server", "host;true", "shop"),
        ("server", "$(true)@host", "shop"),
        ("server", "host -p 22", "shop"),
        ("server", "", "shop"),
        ("server", "host", ""),
        ("server", "host", "--as=boss"),
        ("server", "host", "two\nlines"),
        ("a.b", "host", "shop"),
        ("../up", "host", "shop"),
    ):
        assert tmv("machine", "add", "--", name, destination, folder).code == 2, (name, destination, folder)
    assert refusal("machine", "add", "server", "host", "shop", "--as", "boss")["code"] == "not_allowed"
    assert data("machine", "add", "server", "me@host", "shop", "--dry-run")["destination"] == "me@host"
    assert (data("machine", "list"), (sandbox.root / "ran").exists()) == ([], False)


def test_a_cloned_ville_toml_names_no_machine_until_it_is_confirmed(sandbox):
    sandbox.install("ssh", f"touch {sandbox.root}/ran")
    write_ville(f'{TEAM}[machines.server]\ndestination = "host"\nfolder = "shop"\n')
    assert (data("machine", "list"), data("status")["machines"]) == ([], [])
    assert "tmv config confirm" in refusal("up", "--machine", "server")["message"]
    tmv("doctor")
    assert not (sandbox.root / "ran").exists()
    data("config", "confirm", "--yes")
    assert [machine["name"] for machine in data("machine", "list")] == ["server"]

    write_ville(f'{TEAM}[machines.server]\ndestination = "other"\nfolder = "shop"\n')
    assert data("machine", "list") == []
    write_ville(f'{TEAM}[machines.server]\ndestination = "-oProxyCommand=true"\nfolder = "shop"\n')
    assert "machines.server.destination" in refusal("status")["message"]


def test_the_users_ssh_config_cannot_open_a_way_back(sandbox):
    require("ssh", "ssh-keygen")
    config = client_folder(sandbox) / "config"
    loose = (
        "ForwardAgent yes",
        "ForwardX11 yes",
        "RemoteForward 2222 localhost:22",
        "PermitLocalCommand yes",
    )
    config.write_text(
        "\n".join([*loose, "StrictHostKeyChecking no", "RemoteCommand tmux", config.read_text()])
    )
    argv = ssh.argv_for(Machine("server", "localhost", "shop", "", 30), "true", "-G")
    options = dict(line.partition(" ")[::2] for line in sandbox.run(*argv).stdout.splitlines())
    assert {options[key] for key in ("forwardagent", "forwardx11", "permitlocalcommand")} == {"no"}
    assert (options["batchmode"], options["stricthostkeychecking"]) == ("yes", "true")
    assert not options.keys() & {"remoteforward", "remotecommand"}


def test_each_failure_to_log_in_is_named_and_no_host_key_is_accepted(sandbox, far):
    folder, client = far.sandbox.project, client_folder(sandbox)
    far.sshd.trust(sandbox, "server", host_key=False, login=False)
    with (client / "config").open("a") as config:
        config.write("    StrictHostKeyChecking no\n")
    code, message = refused(folder)
    assert (code, "Run `ssh server` once" in message) == ("host_key_unknown", True)
    assert (client / "known_hosts").read_text() == ""

    far.sshd.trust(sandbox, "server", login=False)
    assert refused(folder)[0] == "login_refused"

    far.sshd.trust(sandbox, "server")
    known = (client / "known_hosts").read_text()
    far.sshd.change_host_key()
    assert refused(folder)[0] == "host_key_changed"
    assert (client / "known_hosts").read_text() == known

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        code, message = refused(folder, destination=f"ssh://127.0.0.1:{closed.getsockname()[1]}")
    assert (code, "Connection refused" in message) == ("unreachable", True)

    far.sshd.stall()
    silent = refusal("machine", "add", "server", "server", folder, env={"TOMVILLE_LINK_TIMEOUT": "3"})
    assert silent["code"] in ("silent", "unreachable")
    missing = refusal("machine", "add", "server", "server", folder, env={"PATH": str(sandbox.home)})
    assert missing["code"] == "no_ssh"


def test_only_a_compatible_tomville_with_another_ville_will_do(sandbox, far):
    far.sshd.trust(sandbox, "server")
    for folder in (far.sandbox.home, far.sandbox.home / "missing"):
        code, message = refused(folder)
        assert (code, f"no ville in {folder}." in message) == ("no_ville", True)
    for script, cause in (
        ("echo 'tmv: error: invalid choice: machine' >&2; exit 2", "knows nothing of linked machines"),
        ("""echo '{"error": {"code": "usage", "message": "No"}}'; exit 2""", "knows nothing of linked"),
        ("""echo '{"format": 2, "version": "9.0", "id": "a"}'""", "is version 9.0, which cannot be linked"),
    ):
        far.sandbox.install("tmv", script)
        code, message = refused(far.sandbox.project)
        assert (code, cause in message) == ("incompatible", True)
    far.sandbox.install("tmv", f'export HOME={sandbox.home}; exec {far.sandbox.scripts}/tmv "$@"')
    assert refused(sandbox.project)[0] == "same_ville"


def test_tmv_is_found_by_a_login_then_in_its_usual_place_or_by_its_path(sandbox, far):
    far.sshd.trust(sandbox, "server")
    folder, real, path = far.sandbox.project, far.sandbox.scripts / "tmv", without_tmv(far)
    far.sshd.log_in_with("/bin/sh", path)
    code, message = refused(folder)
    assert (code, "--tmv PATH" in message) == ("no_tmv", True)
    assert "`/no/such/tmv`" in refused(folder, "--tmv", "/no/such/tmv")[1]

    def program(*options):
        added = data("machine", "add", "server", "server", folder, *options)
        data("machine", "remove", "server")
        return added["tmv"]

    assert program("--tmv", real) == str(real)
    (far.sandbox.home / ".local/bin").mkdir(parents=True)
    (far.sandbox.home / ".local/bin/tmv").symlink_to(real)
    assert program() == "~/.local/bin/tmv"
    (far.sandbox.home / ".profile").write_text(f"export PATH={real.parent}:{path}\n")
    assert program() == ""


def test_a_chatty_shell_and_an_odd_folder_make_no_difference(sandbox, far):
    require("bash", "zsh", "fish")
    far.sshd.trust(sandbox, "server")
    home = far.sandbox.home
    shutil.copytree(far.sandbox.project, home / ODD_FOLDER)
    for shell in ("sh", "bash", "zsh", "fish"):
        far.sshd.log_in_with(find_program(shell))
        for start_up in (".profile", ".bashrc", ".zshenv", ".config/fish/config.fish"):
            with (home / start_up).open("a") as file:
                file.write("""echo '{"format": 7}'; echo Oops >&2; printf 'Welcome \\033[1m'\n""")
        added = data("machine", "add", "server", "server", f"~/{ODD_FOLDER}")
        assert added["agents"] == ["chief@server", "codex1@server"], shell
        assert data("machine", "list")[0]["folder"] == f"~/{ODD_FOLDER}"
        assert data("machine", "remove", "server")["untold"] == ""
    assert not list(far.sandbox.root.rglob("pwned"))

    far.sshd.log_in_with("/bin/sh")
    (home / ".profile").write_text("exec yes\n")
    assert "lines at login" in refusal("machine", "add", "server", "server", "shop")["message"]


def test_removing_a_machine_returns_its_queued_mail_and_leaves_ville_toml_as_it_was(sandbox, far):
    far.sshd.trust(sandbox, "server")
    file = write_ville(f"# Ours\n{TEAM}")
    assert "chief@server, codex1@server" in tmv("machine", "add", "server", "server", far.sandbox.project).out
    assert refusal("machine", "add", "server", "server", "elsewhere")["code"] == "exists"
    assert (
        "machine server already" in refusal("machine", "add", "b", "server", far.sandbox.project)["message"]
    )
    sent = data("send", "codex1@server", "Never left", "--as", "boss")
    assert "keeper is not running" in sent["reason"]
    assert "1 message queued" in tmv("machine", "list").out
    assert "Did you mean `server`?" in refusal("machine", "remove", "sever")["message"]
    assert data("machine", "remove", "server", "--dry-run")["returned"] == [sent["id"]]
    assert len(data("machine", "list")) == 1

    far.sshd.cut()
    removed = data("machine", "remove", "server")
    assert (removed["returned"], bool(removed["untold"])) == ([sent["id"]], True)
    assert file.read_text().strip() == f"# Ours\n{TEAM}".strip()
    [notice] = data("inbox", "--as", "boss")
    assert notice["text"].endswith("It said: Never left")
    assert [each["state"] for each in data("conversation", "codex1@server")] == ["returned"]
    assert refusal("send", "codex1@server", "Hello")["code"] == "unknown_recipient"


def test_a_follower_that_is_gone_can_be_forgotten_and_its_mail_returns():
    data("machine", "deliver", json.dumps({"format": 1, "key": "k", "host": "laptop", "owner": "sam"}))
    sent = data("send", "sam@laptop", "Still there?", "--as", "ann")
    assert data("machine", "remove", "laptop", "--dry-run")["returned"] == [sent["id"]]
    assert "laptop is forgotten" in tmv("machine", "remove", "laptop").out
    assert "laptop no longer follows" in data("inbox", "--as", "ann")[0]["text"]
    assert refusal("machine", "remove", "laptop")["code"] == "unknown_machine"
