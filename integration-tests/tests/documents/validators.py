"""Outside validators accept both documents, and refuse copies that are broken on purpose."""

import copy
import sys

from asyncapi3 import AsyncAPI3
from documented import StrictSchemas, Warren, resolve, walk
from jsonschema import Draft7Validator
from openapi_spec_validator import OpenAPIV31SpecValidator
from pydantic import ValidationError


def changed(document, path, value):
    """A copy in which the field at `path` has this value, or with None, is gone."""
    document = node = copy.deepcopy(document)
    for name in path[:-1]:
        node = node[name]
    del node[path[-1]]
    if value is not None:
        node[path[-1]] = value
    return document


def openapi_faults(document):
    return [error.message for error in OpenAPIV31SpecValidator(document).iter_errors()]


def asyncapi_faults(document):
    try:
        AsyncAPI3.model_validate(document)
    except ValidationError as error:
        return [str(error)]
    return []


warren = Warren(sys.argv[1])
openapi = warren.document
asyncapi = warren.fetch("/asyncapi.json")

assert openapi_faults(openapi) == [], openapi_faults(openapi)
creation = ["paths", "/api/v1/three", "post"]
assert openapi_faults(changed(openapi, [*creation, "responses", "201", "description"], None))
assert openapi_faults(changed(openapi, [*creation, "operationId"], "create_life"))
for method, path, operation in warren.operations():
    assert operation["operationId"] and operation["summary"], (method, path)
    assert all(resolve(openapi, response)["description"] for response in operation["responses"].values()), path

assert asyncapi_faults(asyncapi) == [], asyncapi_faults(asyncapi)
assert asyncapi_faults(changed(asyncapi, ["info", "version"], None))
assert asyncapi_faults(changed(asyncapi, ["channels", "three_inbox", "bindings", "amqp", "is"], "topic"))

for document in (openapi, asyncapi):
    for node in walk(document):
        resolve(document, node)

# AsyncAPI's schemas are draft 7, and OpenAPI's are newer.
for schema in asyncapi["components"]["schemas"].values():
    Draft7Validator.check_schema(schema)

schemas = StrictSchemas(asyncapi, Draft7Validator)
GAMES = ("three", "life", "aliens", "census", "trials")
public = [channel for channel in asyncapi["channels"].values() if channel["x-public"]]
assert {channel["title"] for channel in public} == {
    *(f"{game}.inbox" for game in GAMES),
    *(f"recent.{game}" for game in GAMES),
    *("warren.events", "replies", "dead-letters"),
}
for message in (resolve(asyncapi, message) for channel in public for message in channel["messages"].values()):
    assert message["examples"], message["name"]
    for example in message["examples"]:
        faults = schemas.faults(message.get("payload", {}), example["payload"])
        assert not faults, (message["name"], faults)

event = asyncapi["components"]["messages"]["ThreeEvent"]
for wrong in ({"moveValue": "19"}, {"game": "life"}, {"undocumented": 1}):
    assert schemas.faults(event["payload"], {**event["examples"][0]["payload"], **wrong}), wrong
