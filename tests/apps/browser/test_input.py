"""Addresses, patterns and missing programs, with no browser running."""

import pytest

from tests.apps.browser.site import Caller
from tomville.apps.browser import addresses, patterns
from tomville.base.errors import Problem


def test_an_address_gets_the_scheme_that_was_left_out():
    typed = ["example.com/a?b", "localhost:3000", " HTTP://example.com ", "[::1]:80/x"]
    assert list(map(addresses.checked, typed)) == [
        "https://example.com/a?b",
        "http://localhost:3000",
        "http://example.com",
        "http://[::1]:80/x",
    ]


def test_only_web_addresses_without_a_password_are_opened():
    for typed in (
        *("file:///page.html", "FILE:page.html", "chrome://version", "view-source:http://example.com"),
        *(
            "javascript:void(0)",
            "data:text/html,x",
            "/page.html",
            "./page.html",
            "--headed",
            "",
            "http://[",
            "http://a:b@c",
        ),
    ):
        with pytest.raises(Problem):
            addresses.checked(typed)


def test_a_pattern_reads_the_same_however_it_was_typed():
    clean = patterns.parse("# Finds\nnavigate example.com\ntype {q} --into '#a b' --enter\nextract --limit 9")
    typed = patterns.parse(
        "\r\n#Finds \r\n  $ tmv browser Navigate\xa0example.com\r\n\r\n# then\r\n"
        'type\t--enter --into="#a b" {q}\r\n'
        "browser extract --limit=9"
    )
    assert (typed.about, typed.parameters) == ("Finds", ["q"])
    assert [line[1:] for line in typed.lines] == [line[1:] for line in clean.lines]
    assert clean.lines[1].arguments == {"text": "{q}", "into": "#a b", "enter": True}


def test_a_bad_step_is_refused_with_its_line():
    for step, cause in {
        "type hunter2 --into #pw": "could be a password",
        "type --into #pw": "text to type",
        "navigate file:///{path}": "only http",
        "clik #go": "Did you mean `click`",
        "stop": "no step",
        "click #go --tab 1": "takes no --tab",
        "click 'a": "quotation",
        "click “a b”": "straight quotes",
        "click a b": "too many words",
        "click": "needs SELECTOR",
        "extract --limit many": "wrong one",
    }.items():
        with pytest.raises(Problem, match=f"Line 2 .*{cause}"):
            patterns.parse(f"snapshot\n{step}")


def test_patterns_are_kept_outside_the_project(sandbox, ville):
    ann = Caller(sandbox, "ann")
    (sandbox.project / "steps.txt").write_text("\ufeff# Opens\r\nnavigate {url}\r\n")
    ann("patterns", "save", "open", "--file", "steps.txt", "--dry-run")
    assert ann("patterns", "list") == []
    saved = ann("patterns", "save", "open", "--file", "steps.txt")
    assert saved == {"name": "open", "about": "Opens", "parameters": ["url"], "steps": ["navigate {url}"]}
    assert (ville.private / "browser/patterns/open.txt").exists()
    assert Caller(sandbox, "bob")("patterns", "show", "open") == saved
    assert "--force" in ann.refusal("patterns", "save", "open", "snapshot")
    assert "cannot be a pattern's name" in ann.refusal("patterns", "show", "../open")
    assert "takes url=VALUE" in ann.refusal("patterns", "run", "open")
    assert "only http" in ann.refusal("patterns", "run", "open", "url=file:///page.html")
    ann("patterns", "delete", "open")
    assert [event["type"] for event in ville.events("browser")] == [
        "browser.pattern_saved",
        "browser.pattern_deleted",
    ]


def test_a_missing_or_failing_program_is_named(sandbox, ville):
    owner = Caller(sandbox, PATH=str(sandbox.bin))

    def doctor():
        return sandbox.tmv("doctor", check=False, env={"PATH": str(sandbox.bin)}).stdout

    assert "optional: tmv browser init" in doctor()
    assert "npm install -g agent-browser" in owner.refusal("start")
    assert "npm install -g agent-browser" in doctor()
    sandbox.install("agent-browser", "exit 1")
    broken = sandbox.install("broken", "echo no memory >&2; exit 1")
    assert "Only the owner" in Caller(sandbox, "ann").refusal("init", "--chromium", broken)
    owner("init", "--chromium", broken, "--headless")
    assert "did not start: no memory" in owner.refusal("start")
    broken.unlink()
    assert "tmv browser init --chromium" in owner.refusal("start")
