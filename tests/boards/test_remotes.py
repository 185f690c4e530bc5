import pytest

from tomville.boards.github import remotes


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/octo/my.app",
        "https://github.com/octo/my.app.git/",
        "https://x-access-token:secret@www.github.com:443/octo/my.app.git",
        "git@github.com:octo/my.app.git",
        "git@github.com:/octo/my.app",
        "org-12@GitHub.com:octo/my.app",
        "git@github.com-work:octo/my.app.git",
        "ssh://git@ssh.github.com:443/octo/my.app.git",
        "git+ssh://git@github.com/octo/my.app",
        "git://github.com/octo/my.app.git",
    ],
)
def test_every_usual_form_of_remote_names_its_repository(url):
    assert remotes.repo_in(url) == "octo/my.app"


def test_other_hosts_and_odd_paths_name_none(monkeypatch):
    for url in (
        "https://gitlab.com/a/b",
        "https://github.com.evil.org/a/b",
        "/srv/github.com/a/b",
        "git@github.com:a/..",
    ):
        assert remotes.repo_in(url) is None
    assert remotes.repo_in("git@github.com:1234/b") == "1234/b"
    monkeypatch.setenv("GH_HOST", "git.corp.example")
    assert remotes.repo_in("git@git.corp.example:a/b.git") == "a/b"


def test_origin_comes_first(sandbox):
    assert remotes.repo_of(sandbox.project) is None
    sandbox.init_git()
    sandbox.git("remote", "add", "fork", "https://github.com/me/app")
    assert remotes.repo_of(sandbox.project) == "me/app"
    sandbox.git("remote", "add", "origin", "https://github.com/octo/app")
    assert remotes.repo_of(sandbox.project) == "octo/app"
