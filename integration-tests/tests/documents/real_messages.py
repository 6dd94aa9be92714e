"""Plays games that cause every type of event, and checks each message on the broker against the AsyncAPI document."""

import json
import sys

import pika
from documented import StrictSchemas, Warren, resolve, until, walk
from jsonschema import Draft7Validator

# Whether these are sent depends on the load, on a client that leaves, or on a cluster.
NOT_CAUSED = {"Changes", "Stop", "Probe", "Working"}

warren = Warren(sys.argv[1])
document = warren.fetch("/asyncapi.json")
schemas = StrictSchemas(document, Draft7Validator)
messages = document["components"]["messages"]
channels = {channel["title"]: channel for channel in document["channels"].values()}
channel = pika.BlockingConnection(pika.URLParameters(f"{sys.argv[2]}?heartbeat=0")).channel()
copies = channel.queue_declare("", exclusive=True).method.queue
channel.queue_bind(copies, "amq.rabbitmq.trace", "publish.#")
replies = channel.queue_declare("", exclusive=True).method.queue


def take(queue):
    return until(f"a message in {queue}", lambda: channel.basic_get(queue, auto_ack=True)[2])


def ask(inbox, body):
    channel.basic_publish("", inbox, json.dumps(body), pika.BasicProperties(reply_to=replies))
    return json.loads(take(replies))


def example(name):
    return messages[name]["examples"][0]["payload"]


def use_the_inboxes():
    requests = [("three", "NewThree"), ("three", "PostedMove"), ("life", "NewLife"), ("aliens", "NewInvasion")]
    requests += [("census", "NewCensus"), ("trials", "NewTrials")]
    for game, name in requests:
        summary = ask(f"{game}.inbox", example(name))
        assert summary.get("game") == game, summary
    assert ask("three.inbox", {"value": 2, "player2": "asked"})["status"] == "waiting"
    assert ask("life.inbox", {"pattern": "glider", "random": "8x8"})["status"] == 400
    channel.basic_publish("", "life.inbox", json.dumps({"pattern": "glider", "random": "8x8"}))
    take("dead-letters")


def play_life():
    life = warren.call("post", "/api/v1/life", json={"pattern": "glider", "generations": 2, "intervalMs": 10}, wait=80)
    warren.call("post", "/api/v1/life/{id}/cells", life, {"alive": [[9, 9]], "dead": [[8, 8]], "toggle": [[7, 7]]})
    warren.call("post", "/api/v1/life/{id}/jump", life, {"generations": 8}, wait=80)
    warren.call("patch", "/api/v1/life/{id}", life, {"generations": 0, "intervalMs": 6000, "rule": "B36/S23"})
    for control in ("start", "stop", "reset", "randomize"):
        warren.call("post", f"/api/v1/life/{{id}}/{control}", life)
    area = {"x": 0, "y": 0, "width": 4, "height": 4}
    warren.call("post", "/api/v1/life/{id}/paste", life, {"pattern": "glider", "x": 0, "y": 0, "clear": area})
    warren.call("post", "/api/v1/life/{id}/fill", life, {**area, "density": 0.5})
    warren.call("patch", "/api/v1/life/{id}", life, {"stepSize": 4, "endless": True})
    for control in ("undo", "redo", "step", "rewind"):
        warren.call("post", f"/api/v1/life/{{id}}/{control}", life)
    warren.call("patch", "/api/v1/games/{id}", life, {"name": "A soup"})
    warren.call("get", "/api/v1/life/{id}/populations", life)
    warren.call("post", "/api/v1/preview", json={"pattern": "glider"})
    warren.call("get", "/api/v1/life/{id}/viewport", life, x=0, y=0, width=4096, height=4096)
    warren.call("get", "/api/v1/life/{id}/board", life, format="json")
    warren.call("get", "/api/v1/life/{id}/identify", life, generations=10)
    warren.call("post", "/api/v1/identify", json={"pattern": "glider"})
    return life


def play_studies(world):
    census = warren.call("post", "/api/v1/census", json={"soups": 3}, wait=80)
    warren.call("get", "/api/v1/census/{id}/objects", census)
    warren.call("get", "/api/v1/soups", seed="a", index=0, symmetry="D2_x")
    warren.call("get", "/api/v1/objects", apgcodes="xs4_33,ov_p2")
    trials = warren.call("post", "/api/v1/trials", json={"map": world, "destroy": "25%", "trials": 3}, wait=80)
    warren.call("get", "/api/v1/trials/{id}/cities", trials)
    warren.call("get", "/api/v1/games/{id}/verify", trials, all="true")
    long = warren.call("post", "/api/v1/census", json={"soups": 10**8})
    until("progress", lambda: warren.call("get", "/api/v1/games/{id}", long)["result"]["done"])
    warren.call("post", "/api/v1/census/{id}/cancel", long)
    return census, trials


def fail_and_retry():
    endless = warren.call("post", "/api/v1/life", json={"random": "64x64", "rule": "B2/S:T64,64", "jump": "2^60"})
    until("a failure", lambda: warren.call("get", "/api/v1/games/{id}", endless)["status"] == "failed")
    warren.call("post", "/api/v1/games/{id}/retry", endless)
    assert {"FAIL", "RETRY"} <= warren.event_types(endless)
    warren.call("delete", "/api/v1/games/{id}", endless)


def play_everything():
    use_the_inboxes()
    warren.call("post", "/player2", json=warren.call("get", "/player1/start"))
    world = warren.call("post", "/api/v1/maps", json={"side": 4}).decode()
    invasion = warren.call("post", "/api/v1/aliens", json={"map": world, "aliens": 9}, wait=80)
    warren.call("get", "/api/v1/aliens/{id}/fights", invasion)
    for game in (invasion, play_life(), *play_studies(world)):
        warren.event_types(game)
        warren.call("get", "/api/v1/games/{id}/verify", game)
        export = warren.call("get", "/api/v1/games/{id}/export", game)
        warren.call("delete", "/api/v1/games/{id}", game)
        assert warren.send("post", "/api/v1/games/import", data=export).status_code == 201
    warren.call("post", "/start")
    until("a classic state", lambda: warren.send("get", "/dequeue").ok)
    warren.call("post", "/stop")
    warren.call("get", "/api/v1/games")
    fail_and_retry()


def faults(message, properties, body):
    kind = message.get("bindings", {}).get("amqp", {}).get("messageType")
    if kind not in (None, properties.get("type")):
        return [f"it is not a {kind}"]
    headers = properties.get("headers", {})
    found = schemas.faults({**message["headers"], "additionalProperties": False}, headers)
    for name, header in message["headers"]["properties"].items():
        if "x-json-schema" in header and name in headers:
            found += schemas.faults(header["x-json-schema"], json.loads(headers[name]))
    if "payload" in message:
        found += schemas.faults(message["payload"], json.loads(body))
    return found


def channels_of(trace):
    """The titles of the channels that a message went through."""
    key = trace["routing_keys"][0]
    if key.startswith("amq.rabbitmq.reply-to"):
        return ["service-replies"]
    titles = [
        "replies" if name == replies else "feed" if name.startswith("feed.") else name
        for name in trace["routed_queues"]
    ]
    if trace["exchange_name"]:
        game, _, *rest = key.split(".")
        parameters = channels[trace["exchange_name"]]["parameters"]
        assert game in parameters["game"]["enum"] and ".".join(rest) in parameters["next"]["enum"], key
        titles.append(trace["exchange_name"])
    return titles


def names_of(trace, body):
    """The documented messages that this one is, on each of its channels."""
    names = set()
    for title in channels_of(trace):
        tried = {name: faults(messages[name], trace["properties"], body) for name in channels[title]["messages"]}
        assert not all(tried.values()), f"{title} has no such message: {trace} {body[:2000]}\n{tried}"
        names |= {name for name, found in tried.items() if not found}
    return names


def event_types(schema):
    """The types that an event's schema allows."""
    types = set()
    for variant in schema.get("oneOf", [schema]):
        for node in walk(resolve(document, resolve(document, variant)["properties"]["type"])):
            types |= set(node.get("enum", [node.get("const")]))
    return types


play_everything()
expected = set(messages) - NOT_CAUSED
for name in ("ThreeEvent", "LifeEvent", "AliensEvent", "CensusEvent", "TrialsEvent", "LedgerEvent"):
    expected |= {(name, kind) for kind in event_types(document["components"]["schemas"][name])}


def check_the_copies():
    while (copy := channel.basic_get(copies, auto_ack=True))[0]:
        _, properties, body = copy
        for name in names_of(properties.headers, body):
            expected.difference_update({name, (name, properties.headers["properties"].get("type"))})
    return not expected


# The set shrinks as messages are seen, so a timeout names the ones that never came.
until(expected, check_the_copies)
