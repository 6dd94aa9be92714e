"""Keeps each of Warren's events once in events.db, including those that were published while it was not running.

Usage, with pika 1.5.2 or later: python subscriber.py
"""

import contextlib
import json
import os
import sqlite3
import sys
import threading

import pika
from pika.adapters.thread_safe_connection import Channel
from pika.spec import Basic, BasicProperties

QUEUE = "example.subscriber"

# pika calls on_message on a thread of its own, for one message at a time.
database = sqlite3.connect("events.db", check_same_thread=False)
database.execute("CREATE TABLE IF NOT EXISTS events (event_id TEXT PRIMARY KEY, json TEXT)")


def is_new(event_id: str, body: bytes) -> bool:
    """Stores the event. A repeat has the same eventId, so the primary key drops it."""
    with database:
        return database.execute("INSERT OR IGNORE INTO events VALUES (?, ?)", (event_id, body.decode())).rowcount == 1


def on_message(channel: Channel, delivery: Basic.Deliver, _: BasicProperties, body: bytes) -> None:
    event = json.loads(body)
    # The notice that a game has been deleted is not an event.
    if "eventId" in event and is_new(event["eventId"], body):
        print(delivery.routing_key, event["sequence"], event["type"], flush=True)
    # Only now may the broker forget the message. After a crash before this line, it comes again.
    assert delivery.delivery_tag is not None
    channel.basic_ack(delivery.delivery_tag)


parameters = pika.URLParameters(os.environ.get("WARREN_AMQP_URL") or "amqp://warren:warren@127.0.0.1:5672")
password = os.environ.get("WARREN_AMQP_PASSWORD")
if password and isinstance(parameters.credentials, pika.PlainCredentials):
    parameters.credentials.password = password

closed = threading.Event()
connection = pika.Connection(parameters, on_close_callback=lambda *_: closed.set())
with contextlib.suppress(KeyboardInterrupt), connection:
    channel = connection.channel()
    channel.queue_declare(QUEUE, durable=True)
    channel.queue_bind(QUEUE, "warren.events", "#")
    channel.basic_qos(prefetch_count=100)
    channel.basic_consume(QUEUE, on_message)
    print(f"Waiting for events in {QUEUE}", flush=True)
    closed.wait()
    sys.exit("The connection to RabbitMQ was lost")
