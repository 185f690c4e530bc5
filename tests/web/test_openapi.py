"""The OpenAPI document, and what schemathesis makes of it."""

import sys
from pathlib import Path

from jsonschema import Draft202012Validator

from tests.cli.running import data
from tomville.web import limits


def operations_in(document):
    return {
        (path, method.upper()): operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def test_it_describes_every_route_of_the_api_but_its_own(api):
    data("config", "set", "apps.email", "true")
    described = operations_in(api.read("openapi.json"))
    served = {(path, method) for path, methods in api.server.app.routes.items() for method in methods}
    assert {path for path, _ in served ^ described.keys()} == {
        "/",
        "/static/",
        "/page/stream",
        "/api/v1/openapi.json",
    }
    assert len({operation["operationId"] for operation in described.values()}) == len(described)


def test_it_is_valid_openapi(api):
    import schemathesis

    schemathesis.openapi.from_dict(api.read("openapi.json")).validate()


def test_every_route_has_the_same_named_refusal(api):
    document = api.read("openapi.json")
    refusals = {
        each["responses"][kind]["$ref"]
        for each in operations_in(document).values()
        for kind in ("4XX", "5XX")
    }
    assert refusals == {"#/components/responses/Refusal"}
    Draft202012Validator(document["components"]["schemas"]["Refusal"]).validate(api.get("nowhere").json)


def test_a_body_has_the_commands_schema_without_what_is_local(api):
    described = operations_in(api.read("openapi.json"))
    schema = described["/api/v1/send", "POST"]["requestBody"]["content"]["application/json"]["schema"]
    Draft202012Validator.check_schema(schema)
    whole = data("schema", "send")["params"]
    assert whole["properties"].keys() - schema["properties"].keys() == {"wait", "until", "timeout"}
    assert schema["properties"].items() <= whole["properties"].items()
    assert schema["required"] == ["target", "text"]


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(api, sandbox, monkeypatch):
    monkeypatch.setattr(limits, "CALLS_IN_A_BURST", 10**9)
    api.do("task new", title="A task")
    api.do("doc new", path="notes/plan.md", title="The plan")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    ran = sandbox.run(
        *(Path(sys.executable).with_name("schemathesis"), "run"),
        f"http://127.0.0.1:{api.port}/api/v1/openapi.json",
        *("--header", f"Authorization: Bearer {api.token}", "--checks", checks, "--phases", "fuzzing"),
        *("--max-examples", "3", "--seed", "1", "--generation-database", "none"),
        *("--suppress-health-check", "all", "--no-color"),
        # It never ends.
        *("--exclude-path", "/api/v1/events"),
        cwd=sandbox.home,
        timeout=200,
    )
    assert "Fuzzing" in ran.stdout
    assert api.journalled("web.called")[2:], "None of its writes got through"
