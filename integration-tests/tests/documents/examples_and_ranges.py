"""Sends every operation as "Try it out" fills it in, and then with each number at and past its declared range."""

import sys

from documented import Warren, resolve

warren = Warren(sys.argv[1])
document = warren.document

# What to create for an operation that takes a game's id.
GAMES = {
    "three": {"value": 56, "player2": "manual"},
    "life": {"pattern": "glider", "start": False},
    "aliens": {"map": "Ash east=Birch\nBirch west=Ash\n", "aliens": 2},
    "census": {"soups": 2},
    "trials": {"map": "Ash east=Birch\nBirch west=Ash\n", "aliens": 2, "trials": 2},
}
# What to change in those, so that there is time to cancel the game.
LONG = {"aliens": {"aliens": 1, "maxMoves": 10**9}, "census": {"soups": 10**8}, "trials": {"trials": 10**7}}
# A game of Life in which a fill can take any state.
EVERY_STATE = {"rule": "/2/256"}
# What a control of Life takes back.
EARLIER_CONTROLS = {"undo": ["reset"], "redo": ["reset", "undo"]}
# These have no example, and need something that is not there.
REFUSED = {"retry_game": 409, "drop_dead_letter": 404, "replay_dead_letter": 404}
# A setting that only counts beside another.
COMPANIONS = {"scale": {"format": "png"}}


def prepare(path):
    """Makes what the operation needs, and gives the id for its path."""
    if "dequeue" in path or path == "/send":
        warren.call("post", "/queue", json={"grid": [[{"alive": True}]]})
    if path in ("/start", "/game/start"):
        warren.send("post", "/stop")
    if path in ("/stop", "/game/stop"):
        warren.send("post", "/start")
    if "{id}" not in path:
        return None
    kind = next((kind for kind in GAMES if f"/{kind}/" in path), "three")
    if path.endswith("/cancel"):
        return warren.call("post", f"/api/v1/{kind}", json=GAMES[kind] | LONG[kind])["gameId"]
    settings = GAMES[kind] | (EVERY_STATE if path.endswith("/fill") else {})
    game = warren.call("post", f"/api/v1/{kind}", json=settings, wait=80)
    for control in EARLIER_CONTROLS.get(path.split("/")[-1], []):
        warren.call("post", f"/api/v1/life/{{id}}/{control}", game)
    return game["gameId"]


def parameters(operation):
    return [resolve(document, parameter) for parameter in operation.get("parameters", [])]


def json_body(operation):
    return operation.get("requestBody", {}).get("content", {}).get("application/json")


def example_bodies(operation):
    body = json_body(operation)
    if body is None:
        return [None]
    if "examples" in body:
        return [example["value"] for example in body["examples"].values()]
    return [body["example"] if "example" in body else resolve(document, body["schema"])["example"]]


def send(method, path, operation, body, query=None):
    filled = {"path": {"id": prepare(path)}, "query": {}, "header": {}}
    for parameter in parameters(operation):
        schema = parameter["schema"]
        value = parameter.get("example", schema.get("example", schema.get("default")))
        if value is not None:
            filled[parameter["in"]][parameter["name"]] = value
    options = {"json": body, "params": {**filled["query"], **(query or {})}, "headers": filled["header"]}
    if operation["operationId"] == "import_game":
        options["data"] = warren.call("get", "/api/v1/games/{id}/export", {"gameId": prepare("{id}")})
    answer = warren.send(method, path, filled["path"], **options)
    # A study at the top of its ranges would keep every core busy.
    if answer.status_code == 201 and path in ("/api/v1/census", "/api/v1/trials"):
        warren.call("delete", "/api/v1/games/{id}", answer.json())
    return answer


def statuses_with(method, path, operation, place, name, value):
    """The status of each example, with one setting changed."""
    for body in example_bodies(operation):
        if place == "body":
            yield send(method, path, operation, {**body, name: value}).status_code
        else:
            rest = body and {key: field for key, field in body.items() if key != name}
            yield send(method, path, operation, rest, {name: value, **COMPANIONS.get(name, {})}).status_code


def settings(operation):
    for parameter in parameters(operation):
        if parameter["in"] == "query":
            yield "query", parameter["name"], parameter["schema"]
    if body := json_body(operation):
        for variant in body["schema"].get("oneOf", [body["schema"]]):
            for name, schema in resolve(document, variant).get("properties", {}).items():
                yield "body", name, schema


for method, path, operation in warren.operations():
    for body in example_bodies(operation):
        if body is not None:
            assert not warren.schemas.faults(json_body(operation)["schema"], body), (path, body)
        answer = send(method, path, operation, body)
        expected = REFUSED.get(operation["operationId"])
        assert answer.status_code == expected if expected else answer.ok, f"{method} {path} {body}: {answer.text}"

bounded = set()
for method, path, operation in warren.operations():
    for place, name, schema in settings(operation):
        for bound, step in (("minimum", -1), ("maximum", 1)):
            if bound not in schema:
                continue
            setting = (method, path, operation, place, name)
            about = f"the {bound} of {name} in the {place} of {method} {path}"
            assert set(statuses_with(*setting, schema[bound] + step)) <= {400, 413}, f"{about} is not enforced"
            # A minimum of 0 mostly comes from an unsigned type, and need not be a sensible value.
            if schema[bound] > 0:
                assert any(status != 400 for status in statuses_with(*setting, schema[bound])), f"{about} is refused"
            if bound == "maximum":
                bounded.add(name)
assert bounded >= {"value", "add", "intervalMs", "density", "zoom", "aliens", "maxMoves", "side", "limit", "wait"}, (
    bounded
)

# Release 0.1.0 declared this content type for files.
as_text = {"data": GAMES["aliens"]["map"], "headers": {"Content-Type": "text/plain"}, "params": {"aliens": 2}}
assert warren.send("post", "/api/v1/aliens", **as_text).status_code == 201
