"""Every game in the database, with all its events, fits the schemas."""

import sys

from documented import Warren

warren = Warren(sys.argv[1])
games = warren.call("get", "/api/v1/games", limit=500)["games"]
assert {game["game"] for game in games} == {"three", "life", "aliens"}
assert {game["status"] for game in games} >= {"paused", "waiting", "finished"}
for game in games:
    assert "START_GAME" in warren.event_types(game)
