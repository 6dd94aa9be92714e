"""A short pass of Schemathesis, with a fixed seed: no server error, and every answer as the document describes it."""

import itertools
import json
import sys
from pathlib import Path

import schemathesis
from documented import Warren
from schemathesis.cli import schemathesis as command_line

SEED = 12
EXAMPLES_PER_OPERATION = 15
LONGEST_WAIT_SECONDS = 0.2
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
GAMES = {
    "three": {"value": 56, "player2": "manual"},
    "life": {"random": "16x16", "seed": 1, "start": False},
    "aliens": {"map": "Ash east=Birch\nBirch west=Ash\n", "aliens": 2, "seed": 1},
    "census": {"soups": 2, "seed": "a"},
    "trials": {"map": "Ash east=Birch\nBirch west=Ash\n", "aliens": 2, "trials": 2, "seed": 1},
}
FILES = {
    "/api/v1/life": {"random": "16x16"},
    "/api/v1/identify": {"pattern": "glider"},
    "/api/v1/aliens": {"map": GAMES["aliens"]["map"]},
    "/api/v1/trials": {"map": GAMES["aliens"]["map"]},
}

warren = Warren(sys.argv[1])
ids = {kind: warren.call("post", f"/api/v1/{kind}", json=settings)["gameId"] for kind, settings in GAMES.items()}
helps_this_time = itertools.cycle([True, False])


@schemathesis.hook
def before_call(_context, case, _options):
    # A random id would nearly always get 404.
    kind = next((kind for kind in GAMES if f"/{kind}/" in case.path), "life")
    if "{id}" in case.path and case.method != "DELETE" and len(str(case.path_parameters["id"])) == len(ids[kind]):
        case.path_parameters["id"] = ids[kind]
    # Random text is never a pattern or a map, so half of the creations get one, and reach the checks of their settings.
    if case.path in FILES and isinstance(case.body, dict) and next(helps_this_time):
        case.body = {name: value for name, value in case.body.items() if name not in ("pattern", "rule")}
        case.body |= FILES[case.path]
        case.query = {}
        case.headers.pop("Idempotency-Key", None)
    # A stream of events need never end.
    if case.path.endswith("/events"):
        case.headers["Accept"] = "application/json"
    # `play` takes a short wait for a deadline, and its games end soon anyway.
    if "/play" in case.path:
        case.query.pop("wait", None)
    elif "wait" in case.query:
        case.query["wait"] = LONGEST_WAIT_SECONDS


@schemathesis.hook
def after_call(_context, case, response):
    # A random study can be very long.
    if response.status_code == 201 and case.path in ("/api/v1/census", "/api/v1/trials"):
        warren.send("delete", "/api/v1/games/{id}", {"id": response.json()["gameId"]})


# With a default response, no status could ever be undeclared.
for _, _, operation in warren.operations():
    del operation["responses"]["default"]
Path("openapi.json").write_text(json.dumps(warren.document))
# 504 is the right answer to work that takes longer than a request may.
Path("schemathesis.toml").write_text('[checks.not_a_server_error]\nexpected-statuses = ["2xx", "4xx", "504"]\n')

command_line(
    [
        "run",
        "openapi.json",
        "--url",
        warren.url,
        "--checks",
        ",".join(CHECKS),
        "--phases",
        "examples,fuzzing",
        "--seed",
        str(SEED),
        "--max-examples",
        str(EXAMPLES_PER_OPERATION),
        "--generation-database",
        "none",
        "--suppress-health-check",
        "all",
        "--request-timeout",
        "90",
        "--no-shrink",
    ]
)
