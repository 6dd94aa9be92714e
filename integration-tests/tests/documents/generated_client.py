"""openapi-python-client makes a client with no settings and no warnings, and it plays every kind of game."""

import io
import os
import subprocess
import sys
from pathlib import Path

url = sys.argv[1]
tools = Path(sys.executable).parent
subprocess.run(
    [tools / "openapi-python-client", "generate", "--url", f"{url}/openapi.json", "--meta=none", "--fail-on-warning"],
    env={**os.environ, "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"},
    check=True,
)
sys.path.insert(0, ".")

from warren_client import Client, models
from warren_client.api.aliens import create_invasion, generate_map, get_layout, list_fights, list_moves
from warren_client.api.games import export_game, get_game, import_game, list_events, list_games, verify_game
from warren_client.api.life import create_life, edit_cells, get_viewport, identify_pattern, jump_life, list_patterns
from warren_client.api.studies import create_census, create_trials, get_trials_cities, list_objects
from warren_client.api.three import ask_player2, create_three, make_move, open_game
from warren_client.types import File

client = Client(url, timeout=90, raise_on_unexpected_status=True)
WAIT = {"client": client, "wait": 80}

three = create_three.sync(body=models.NewThree(value=56), **WAIT)
assert three.status is models.Status.FINISHED
assert three.result.winner is models.Player.PLAYER_1
assert [event.move_value for event in list_events.sync(three.game_id, client=client)] == [56, 19, 6, 2, 1]

seated = create_three.sync(body=models.NewThree(value=4, player2=models.Seat.MANUAL), **WAIT)
assert make_move.sync(seated.game_id, body=models.PersonsMove(add=-1), **WAIT).result.winner is models.Player.PLAYER_2

opening = open_game.sync("56", client=client)
assert ask_player2.sync(client=client, body=models.PostedMove.from_dict(opening.to_dict())).move_value == 19

assert "diehard" in [pattern.name for pattern in list_patterns.sync(client=client)]
life = create_life.sync(body=models.NewLife(pattern="diehard"), **WAIT)
assert (life.result.generation, life.result.ending.kind) == ("130", "extinction")
assert life.result.stats.peak_population == "40"
assert life.settings.grid.kind is models.GridKind.UNBOUNDED
first, *_, last = list_events.sync(life.game_id, client=client)
assert isinstance(first, models.LifeStartGameEvent) and isinstance(last, models.LifeEndGameEvent)
edit_cells.sync(life.game_id, body=models.CellEdits(alive=[[0, 0], [1, 0], [2, 0]]), **WAIT)
assert jump_life.sync(life.game_id, body=models.Jump(generations=10**12), **WAIT).result.population == "3"
assert get_viewport.sync(life.game_id, client=client, x="0", y="0", width=8, height=1).bits == "4A=="

world = generate_map.sync(client=client, body=models.NewMap(side=5, seed=1))
invasion = create_invasion.sync(body=models.NewInvasion(map_=world, aliens=20, seed=1), **WAIT)
fights = list_fights.sync(invasion.game_id, client=client)
assert len(fights) == invasion.result.destroyed > 0
assert invasion.result.survivors + invasion.result.trapped + sum(len(fight.aliens) for fight in fights) == 20
assert list_moves.sync(invasion.game_id, client=client)[0].from_ is None
assert {fight.city for fight in fights} <= {
    city.name for city in get_layout.sync(invasion.game_id, client=client).cities
}
from_file = create_invasion.sync(body=File(io.BytesIO(world.encode())), aliens=20, seed="1", **WAIT)
assert from_file.result == invasion.result

assert identify_pattern.sync(client=client, body=models.IdentifyPattern(pattern="glider")).apgcode == "xq4_153"
census = create_census.sync(body=models.NewCensus(soups=5, seed="a"), **WAIT)
assert census.result.soups_done == 5
assert list_objects.sync(client=client, apgcodes=census.result.objects[0].apgcode)[0].rle.endswith("!")
trials = create_trials.sync(body=models.NewTrials(map_=world, aliens=[20], trials=1, seed=1), **WAIT)
assert trials.result.points[0].destroyed.mean == invasion.result.destroyed
assert sum(get_trials_cities.sync(trials.game_id, client=client).chances) == invasion.result.destroyed

for game in (three, life, invasion, census, trials):
    assert type(get_game.sync(game.game_id, client=client)) is type(game)
    assert verify_game.sync(game.game_id, client=client).valid
    export = export_game.sync(game.game_id, client=client)
    assert import_game.sync(client=client, body=export).outcome is models.Arrival.UNCHANGED
kinds = {type(game) for game in list_games.sync(client=client).games}
assert kinds == {
    models.ThreeSummary,
    models.LifeSummary,
    models.AliensSummary,
    models.CensusSummary,
    models.TrialsSummary,
}

refusal = create_three.sync(body=models.NewThree(value=0), client=client)
assert isinstance(refusal, models.Problem) and refusal.status == 400
