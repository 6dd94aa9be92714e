"""A Warren whose every answer is checked against its own OpenAPI document."""

import copy
import time

import requests
from jsonschema import Draft202012Validator

PATIENCE_SECONDS = 90
# A client may post an event with all of its fields, of which only some are read.
OPEN_SCHEMAS = ["PostedMove"]


def resolve(document, node):
    while "$ref" in node:
        path = node["$ref"].split("/")[1:]
        node = document
        for name in path:
            node = node[name]
    return node


def walk(node):
    """Every object within a piece of JSON."""
    if isinstance(node, dict):
        yield node
        yield from walk(list(node.values()))
    elif isinstance(node, list):
        for child in node:
            yield from walk(child)


def until(what, check):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := check()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


class StrictSchemas:
    """The documents leave objects open, so that a release can add fields. Here a field that they lack is a fault."""

    def __init__(self, document, validator=Draft202012Validator):
        self.validator = validator
        self.schemas = copy.deepcopy(document["components"]["schemas"])
        for node in walk([schema for name, schema in self.schemas.items() if name not in OPEN_SCHEMAS]):
            if node.get("type") == "object" and "properties" in node:
                node.setdefault("additionalProperties", False)

    def faults(self, schema, value):
        validator = self.validator({**schema, "components": {"schemas": self.schemas}})
        return [error.message[:1000] for error in validator.iter_errors(value)]


class Warren:
    def __init__(self, url):
        self.url = url
        self.document = self.fetch("/openapi.json")
        self.schemas = StrictSchemas(self.document)

    def fetch(self, path):
        return requests.get(self.url + path, timeout=PATIENCE_SECONDS).json()

    def operations(self):
        for path, item in self.document["paths"].items():
            for method, operation in item.items():
                yield method, path, operation

    def send(self, method, path, in_path=None, **options):
        """`path` is as in the document, and `in_path` has the values for its braces."""
        url = self.url + path.format(**in_path or {})
        answer = requests.request(method, url, timeout=PATIENCE_SECONDS, **options)
        about = f"{method} {answer.url}: {answer.status_code} {answer.text[:1000]}"
        responses = self.document["paths"][path][method]["responses"]
        assert str(answer.status_code) in responses, about
        content = resolve(self.document, responses[str(answer.status_code)]).get("content", {})
        if content or answer.content:
            media_type = answer.headers["content-type"].split(";")[0]
            assert media_type in content, f"{media_type} is not declared for {about}"
            if media_type in ("application/json", "application/problem+json"):
                faults = self.schemas.faults(content[media_type]["schema"], answer.json())
                assert not faults, f"{about}\n{faults}"
        return answer

    def call(self, method, path, game=None, json=None, **query):
        """The JSON of an answer that must be a success."""
        answer = self.send(method, path, game and {"id": game["gameId"]}, json=json, params=query)
        assert answer.ok, f"{method} {answer.url}: {answer.text}"
        return answer.json() if answer.headers.get("content-type") == "application/json" else answer.content

    def event_types(self, game):
        return {event["type"] for event in self.call("get", "/api/v1/games/{id}/events", game)}
