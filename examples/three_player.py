"""Plays one side of each new game of Three in which that seat is `asked`.

Usage, with pika 1.5.2 or later: python three_player.py PLAYER_1|PLAYER_2
"""

import contextlib
import json
import os
import sys
import threading

import pika
from pika.adapters.thread_safe_connection import Channel
from pika.spec import Basic, BasicProperties

SEATS = {"PLAYER_1": "player1", "PLAYER_2": "player2"}
if len(sys.argv) != 2 or sys.argv[1] not in SEATS:
    sys.exit(__doc__)
me = sys.argv[1]
my_games: set[str] = set()


def on_event(channel: Channel, delivery: Basic.Deliver, _: BasicProperties, body: bytes) -> None:
    event = json.loads(body)
    _game, game_id, status = str(delivery.routing_key).split(".")
    # A game's first event names its seats. Games also wait for people, whose moves are not ours to make.
    if event.get(SEATS[me]) == "asked":
        my_games.add(game_id)
    if status in ("finished", "deleted"):
        my_games.discard(game_id)
    if status != "waiting" or game_id not in my_games or event["player"] == me:
        return

    # An event may come twice, and Warren takes the same move twice without harm.
    value = max(1, (event["moveValue"] + 1) // 3)
    kind = "END_GAME" if value == 1 else "NEXT_MOVE"
    move = {"gameId": game_id, "player": me, "type": kind, "moveValue": value}
    persistent = BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)
    channel.basic_publish("", "three.inbox", json.dumps(move), persistent)
    print(f"{game_id}: got {event['moveValue']}, played {value}", flush=True)


parameters = pika.URLParameters(os.environ.get("WARREN_AMQP_URL") or "amqp://warren:warren@127.0.0.1:5672")
password = os.environ.get("WARREN_AMQP_PASSWORD")
if password and isinstance(parameters.credentials, pika.PlainCredentials):
    parameters.credentials.password = password

closed = threading.Event()
connection = pika.Connection(parameters, on_close_callback=lambda *_: closed.set())
with contextlib.suppress(KeyboardInterrupt), connection:
    channel = connection.channel()
    # The broker names this queue, and deletes it when we leave.
    queue = str(channel.queue_declare("", exclusive=True).method.queue)
    channel.queue_bind(queue, "warren.events", "three.#")
    channel.basic_consume(queue, on_event, auto_ack=True)
    print(f"Waiting for games as {me}", flush=True)
    closed.wait()
    sys.exit("The connection to RabbitMQ was lost")
