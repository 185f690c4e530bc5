"""Who gets in. The routes come from the server's own table, so a new one is covered by itself."""

import json

import pytest

from tests.actions.test_every_action import smallest_call
from tests.cli.running import data
from tests.web.serving import as_browser
from tomville.base import clock
from tomville.base.files import version_of
from tomville.web import limits
from tomville.web.operations import operations


@pytest.fixture(autouse=True)
def _no_rate_limit(monkeypatch):
    monkeypatch.setattr(limits, "CALLS_IN_A_BURST", 10**6)


def routes(api, only=None):
    table = [
        (method, "/static/js/main.js" if path == "/static/" else path)
        for path, methods in api.server.app.routes.items()
        for method in methods
    ]
    assert len(table) > 80
    return [route for route in [*table, ("GET", "/nowhere")] if only in (None, route[0])]


def refusals(client, table, headers=None):
    return {client.request(method, path, "{}", headers).refusal for method, path in table}


def test_every_route_refuses_a_missing_or_wrong_token(api):
    before = api.dump()
    assert refusals(api, routes(api), {"Authorization": None}) == {(401, "no_token")}
    assert refusals(api, routes(api), {"Authorization": f"Bearer {api.token[:-1]}"}) == {(401, "bad_token")}
    assert api.dump() == before


def test_every_route_refuses_a_foreign_host_even_with_the_token(api):
    assert refusals(api, routes(api), {"Host": f"evil.example:{api.port}"}) == {(403, "foreign_host")}


def test_every_route_refuses_a_foreign_origin_even_with_the_token_or_the_cookie(api):
    for credentials in ({}, as_browser(api)):
        headers = credentials | {"Origin": "https://evil.example"}
        assert refusals(api, routes(api), headers) == {(403, "foreign_origin")}


def test_names_and_origins_that_only_look_like_ours_are_foreign(api):
    for host in ("127.0.0.1", "127.0.0.1:1", f"localhost.evil.example:{api.port}", ""):
        assert api.get("state", {"Host": host}).refusal == (403, "foreign_host")
    for origin in ("null", "http://127.0.0.1:1", f"https://127.0.0.1:{api.port}", "http://localhost", ""):
        assert api.get("state", {"Origin": origin}).refusal == (403, "foreign_origin")
    ours = f"localhost:{api.port}"
    assert api.get("state", {"Host": ours.upper(), "Origin": f"http://{ours}"}).status == 200


def test_another_site_can_link_to_the_page_and_can_embed_nothing(api):
    for site in ("cross-site", "same-site"):
        headers = as_browser(api) | {"Sec-Fetch-Site": site}
        assert api.request("GET", "/", None, headers | {"Sec-Fetch-Dest": "document"}).status == 200
        assert api.request("GET", "/", None, headers | {"Sec-Fetch-Dest": "iframe"}).status == 403
        assert api.get("state", headers | {"Sec-Fetch-Dest": "document"}).status == 403


def test_no_answer_allows_another_origin(api):
    preflight = {"Origin": "https://evil.example", "Access-Control-Request-Method": "POST"}
    for answer in (api.request("OPTIONS", "/api/v1/task/new", None, preflight), api.get("state")):
        assert not [name for name in answer.headers if name.lower().startswith("access-control")]


def test_every_write_is_refused_to_a_read_only_link_and_to_a_cookie_without_its_key(api):
    watcher, before = api.other(read_only=True), api.dump()
    assert refusals(watcher, routes(api, "POST")) == {(403, "read_only")}
    assert refusals(watcher, routes(api, "POST"), as_browser(watcher)) == {(403, "read_only")}
    keyless = as_browser(api) | {"X-Tomville-Key": None}
    assert refusals(api, routes(api, "POST"), keyless) == {(403, "no_key")}
    assert api.dump() == before


def test_a_read_only_server_lets_no_link_write_and_a_read_only_link_never_can(serve):
    watching, acting = serve(read_only=True), serve()
    assert watching.post("task new", title="A").refusal == (403, "read_only")
    acting.token = watching.other(read_only=True).token
    assert acting.post("task new", title="A").refusal == (403, "read_only")


def test_a_read_only_link_sees_no_screen_mail_doc_or_setting(api):
    private = {each.action.name for each in operations() if each.action.private}
    assert private >= {"screen", "email inbox", "email read", "doc read", "doc diff", "config show"}
    watcher, keyless = api.other(read_only=True), as_browser(api) | {"X-Tomville-Key": None}
    assert {watcher.get(name).refusal for name in private} == {(403, "read_only")}
    assert {api.get(name, keyless).refusal for name in private} == {(403, "no_key")}


def test_all_that_a_read_only_link_may_read_changes_nothing_and_holds_nothing_private(serve, sandbox):
    secret = "the-vault-code"
    (skill := sandbox.home / ".claude/skills/own/SKILL.md").parent.mkdir(parents=True)
    skill.write_text(f"---\nname: own\ndescription: {secret}\n---\n")
    data("config", "set", "agents.ann.args", json.dumps([f"--key={secret}"]))
    api = serve()
    api.do("task new", title="A")
    version = api.do("doc new", path="notes/plan.md", title="Plan")["version"]
    api.do("doc edit", path="notes/plan.md", base=version, text=f"# Plan\n\n{secret}\n")
    api.do("email draft new", subject="A")
    event = api.do("calendar create", agents="ann", title="A", start="2100-01-01T09:00")
    data("send", "human:default", "Done", "--as", "ann")
    ids = {"task show": "T1", "email draft show": "d1", "calendar show": event["id"]}
    watcher = api.other(read_only=True)
    # The first reading fills the caches.
    api.read("state")

    def everything():
        files = (path for path in sandbox.root.rglob("*") if path.is_file() and "ville.db" not in path.name)
        return api.dump(), {path: version_of(path) for path in files}

    before, refused = everything(), set()
    for action in (each.action for each in operations() if each.method == "GET" and not each.action.private):
        values = smallest_call(action)[1]
        values |= {name: ids.get(action.name, "ann") for name in values.keys() & {"id", "target"}}
        answer = watcher.get(action.name, **values)
        assert secret.encode() not in answer.body, action.name
        refused |= {action.name} if answer.status != 200 else set()
    assert refused == {"request show"}
    assert everything() == before


def test_the_link_is_traded_for_a_cookie_that_no_script_can_read_and_is_no_token(api):
    traded = api.request("GET", f"/?token={api.token}", headers={"Authorization": None})
    assert traded.status == 303
    assert {"HttpOnly", "SameSite=lax"} <= set(traded.headers["Set-Cookie"].split("; "))
    assert api.token not in str(traded.headers)
    browser = as_browser(api)
    assert api.post("task new", browser, title="A").status == 200
    for secret in (browser["Cookie"].partition("=")[2], browser["X-Tomville-Key"]):
        assert api.get("state", {"Authorization": f"Bearer {secret}"}).refusal == (401, "bad_token")


def test_a_token_in_a_query_opens_only_the_page(api):
    assert api.get("state", {"Authorization": None}, token=api.token).refusal == (401, "no_token")


def test_one_links_key_does_not_go_with_anothers_cookie(api):
    mixed = as_browser(api) | {"X-Tomville-Key": as_browser(api.other())["X-Tomville-Key"]}
    assert api.post("task new", mixed, title="A").refusal == (403, "no_key")


def test_no_secret_of_a_link_is_on_the_disk(api, sandbox):
    browser = as_browser(api)
    api.post("task new", browser | {"Idempotency-Key": "a"}, title="A")
    secrets = [api.token, browser["Cookie"].partition("=")[2], browser["X-Tomville-Key"]]
    # By another process: closing the store's file in this one would drop its locks.
    patterns = [f"--regexp={secret}" for secret in secrets]
    assert sandbox.run("grep", "-rlF", *patterns, sandbox.home, sandbox.project, check=False).returncode == 1


def test_a_link_expires(api, monkeypatch):
    browser = as_browser(api)
    monkeypatch.setattr(clock, "now", lambda: api.link.expires + 1)
    assert api.get("state").refusal == api.get("state", browser).refusal == (401, "bad_token")


def test_a_write_that_was_begun_before_its_link_was_revoked_is_refused(api):
    body = b'{"title": "A"}'
    with api.connect() as connection, connection.makefile("rb") as answer:
        headers = f"Content-Length: {len(body)}", "Expect: 100-continue"
        connection.sendall(api.head("POST /api/v1/task/new", *headers))
        assert answer.readline().startswith(b"HTTP/1.1 100")
        api.links.revoke_all()
        connection.sendall(body)
        assert next(line for line in answer if line.startswith(b"HTTP")).startswith(b"HTTP/1.1 401")
    assert api.journalled("task.created") == []


def test_a_browser_is_told_in_words_and_the_host_stays_text(api):
    headers = {"Accept": "text/html", "Host": "<script>alert(1)</script>"}
    page = api.request("GET", "/", None, headers)
    assert (page.status, page.headers.get_content_type()) == (403, "text/html")
    assert b"&lt;script&gt;" in page.body
    assert b"<script" not in page.body


def test_every_kind_of_answer_has_the_strict_policy(api):
    answers = [api.request("GET", path) for path in ("/", "/static/js/main.js", "/api/v1/state", "/nowhere")]
    for answer in [*answers, api.get("state", {"Authorization": None})]:
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
    assert answers[2].headers["Cache-Control"] == "no-store"


def test_static_files_come_only_from_their_folder(api):
    script = api.request("GET", "/static/js/main.js")
    assert "javascript" in script.headers["Content-Type"]
    assert (
        api.request("GET", "/static/js/main.js", None, {"If-None-Match": script.headers["ETag"]}).status
        == 304
    )
    for path in ("../app.py", "%2e%2e/app.py", "js/../../app.py", "/etc/passwd", "js", "", "%00", "a" * 5000):
        assert api.request("GET", f"/static/{path}").refusal == (404, "no_route"), path


def test_a_tunnel_is_let_in_whether_or_not_it_keeps_the_host(serve):
    api = serve(public_url="https://Office.example.com/")
    origin = {"Origin": "https://office.example.com"}
    assert api.post("task new", origin | {"Host": "office.example.com"}, title="A").status == 200
    assert api.post("task new", origin, title="B").status == 200
    assert api.get("state", {"Origin": "http://office.example.com"}).status == 403
    traded = api.request("GET", f"/?token={api.token}", None, {"Host": "office.example.com"})
    assert "Secure" in traded.headers["Set-Cookie"]
