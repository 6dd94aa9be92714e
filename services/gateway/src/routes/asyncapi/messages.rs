//! The messages. Each function adds one or more to the document, and gives their names.

use serde_json::{Map, Value, json};
use utoipa::ToSchema;
use warren_api::classic::{self, GameState};
use warren_api::three::PostedMove;
use warren_api::{GAMES, GameApi};
use warren_events::{Arrival, Problem};
use warren_messaging::topology::TURN_HEADER;
use warren_messaging::trace;
use warren_protocol::limits::DELETED;
use warren_protocol::{
    BlobChunk, Change, Command, Cursor, DeletionNotice, Document, EventPage, GameManifest, GamePage, GameRecord,
    GameSummary, LedgerRequest, Query, ShardReply, ShardRequest, TurnHeader, Verdict,
};

use super::examples;
use crate::failure::Failure;
use crate::routes::schemas::{Schemas, command_name, event_name, reference, schema_of};

const CONVERSATION: &str = "Present if the sender answers `working` and `chunk` messages.";

#[derive(Default)]
pub struct Messages {
    pub by_name: Map<String, Value>,
    /// What the messages refer to.
    pub schemas: Schemas,
}

/// An AsyncAPI message object.
struct Message(Value);

impl Message {
    fn new(summary: &str) -> Self {
        let message = Self(json!({"summary": summary, "headers": {"type": "object"}}));
        message.header(trace::HEADER, "A W3C Trace Context. While tracing is on, the receiver continues this trace.")
    }

    /// Its AMQP property `type`.
    fn kind(mut self, kind: &str) -> Self {
        self.0["bindings"]["amqp"] = json!({"messageType": kind, "bindingVersion": "0.3.0"});
        self
    }

    fn payload(mut self, schema: Value) -> Self {
        self.0["payload"] = schema;
        self
    }

    fn header(mut self, name: &str, description: &str) -> Self {
        self.0["headers"]["properties"][name] = json!({"type": "string", "description": description});
        self
    }

    fn example(mut self, payload: Value) -> Self {
        self.0["examples"] = json!([{"name": "example", "payload": payload}]);
        self
    }
}

impl Messages {
    fn add(&mut self, name: &str, Message(mut message): Message) -> String {
        message["name"] = name.into();
        message["title"] = name.into();
        self.by_name.insert(name.into(), message);
        name.into()
    }

    /// All that the exchange carries of the games that `is_wanted` names.
    pub fn events(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut names = Vec::new();
        for (game, example) in GAMES.iter().zip(examples::game_events()).filter(|(game, _)| is_wanted(game.name)) {
            let summary = format!(
                "A recorded event of `{}`. Its AMQP `type` is the event's, its `message_id` the `eventId`, and its \
                 `correlation_id` the `gameId`.",
                game.name
            );
            names.push(self.event(&event_name(game.name), &summary, example));
        }
        let summary = "An event that the ledger writes itself: a game has failed, or is tried again.";
        names.push(self.event(&event_name("ledger"), summary, examples::failure_event()));
        let notice = Message::new("A game has been deleted. This is not an event of its chain.")
            .kind(DELETED)
            .payload(self.schemas.add::<DeletionNotice>())
            .example(examples::deletion());
        names.push(self.add("DeletionNotice", notice));
        names
    }

    fn event(&mut self, name: &str, summary: &str, example: Value) -> String {
        let turn = "Only for Warren's services: the turn that follows this event.";
        self.add(name, Message::new(summary).payload(reference(name)).header(TURN_HEADER, turn).example(example))
    }

    pub fn turn(&mut self) -> String {
        let mut turn = Message::new("A game's last event, for the service that moves next.")
            .payload(reference("GameEvent"))
            .header(TURN_HEADER, "The ticket and the game's state, as JSON.");
        turn.0["headers"]["required"] = json!([TURN_HEADER]);
        turn.0["headers"]["properties"][TURN_HEADER]["x-json-schema"] = self.schemas.add::<TurnHeader>();
        self.add("Turn", turn)
    }

    pub fn creation<Settings: ToSchema>(&mut self) -> String {
        let summary = "The settings of a new game, as its creation route takes them. No property is needed. A \
                       `message_id` works as an `Idempotency-Key`.";
        let example = schema_of::<Settings>()["example"].take();
        let message = Message::new(summary).payload(self.schemas.add::<Settings>()).example(example);
        self.add(&Settings::name(), message)
    }

    pub fn posted_move(&mut self) -> String {
        let message = Message::new("A player's move, checked as `POST /player1` and `POST /player2` check it.")
            .payload(self.schemas.add::<PostedMove>())
            .example(examples::posted_move());
        self.add("PostedMove", message)
    }

    pub fn inbox_replies(&mut self) -> Vec<String> {
        let summary = Message::new("The game, once the request is recorded.")
            .kind("summary")
            .payload(self.schemas.add::<GameSummary>())
            .example(examples::summary());
        let problem = Message::new("Why the request was refused, as HTTP would have said it.")
            .kind("problem")
            .payload(self.schemas.add::<Failure>())
            .example(examples::problem());
        vec![self.add("Summary", summary), self.add("Problem", problem)]
    }

    pub fn dead_letter(&mut self) -> String {
        let mut letter = Message::new("A message that could not be used, as it was sent. Its body can be any bytes.")
            .header("queue", "The queue that it was taken from.")
            .header("reason", "What is wrong with it.")
            .example(json!({"aliens": 0, "map": "Ash east=Birch\n"}));
        letter.0["headers"]["required"] = json!(["queue", "reason"]);
        letter.0["examples"][0]["headers"] =
            json!({"queue": "aliens.inbox", "reason": "an invasion needs at least 1 alien"});
        self.add("DeadLetter", letter)
    }

    pub fn command<Api: GameApi<Command: ToSchema>>(&mut self) -> String {
        // It is named after the game, since the studies share one generic type.
        let name = command_name(Api::INFO.name);
        let body = self.schemas.inline::<Api::Command>();
        let mut command = self.schemas.inline::<Command<Value>>();
        command["properties"]["body"] = self.schemas.set(&name, body);
        let message = Message::new("Asks for a change to a game. It expires at its deadline.")
            .kind("command")
            .header("conversation", CONVERSATION)
            .payload(command);
        self.add(&name, message)
    }

    pub fn shard(&mut self) -> String {
        let message = Message::new("Asks any worker for the tally of some of a study's plays.")
            .kind("shard")
            .header("conversation", CONVERSATION)
            .payload(self.schemas.add::<ShardRequest>());
        self.add("Shard", message)
    }

    pub fn shard_replies(&mut self) -> Vec<String> {
        let reply = self.schemas.add::<ShardReply>();
        vec![self.reply("ShardReply", "The tally, and who played the shard.", reply), self.working()]
    }

    pub fn query<Api: GameApi<Query: ToSchema>>(&mut self) -> String {
        self.schemas.add::<Api::Query>();
        let message = Message::new("Asks about a game, and changes nothing. It expires at its deadline.")
            .kind("query")
            .header("conversation", CONVERSATION)
            .payload(self.schemas.inline::<Query<Api::Query>>());
        self.add(&Api::Query::name(), message)
    }

    pub fn classic_request(&mut self) -> String {
        let message = Message::new("A request of a classic route.")
            .kind("classic")
            .header("conversation", CONVERSATION)
            .payload(self.schemas.add::<classic::Request>());
        self.add("ClassicRequest", message)
    }

    pub fn game_state(&mut self) -> String {
        let message = Message::new("A board in the classic queue.")
            .kind("GAME_STATE")
            .header("default-game", "On a state of the default game: JSON by which a repeat is known.")
            .payload(self.schemas.add::<GameState>());
        self.add("GameState", message)
    }

    pub fn changes(&mut self) -> Vec<String> {
        let change = self.schemas.add::<Change>();
        let several = Message::new("Changes that a worker under load sends together. They get no reply.")
            .kind("changes")
            .payload(json!({"type": "array", "items": change}));
        let one =
            Message::new("A change to a game. It gets a reply if it has a `reply_to`.").kind("change").payload(change);
        vec![self.add("Change", one), self.add("Changes", several)]
    }

    pub fn ledger_request(&mut self) -> String {
        let message =
            Message::new("A request to the ledger.").kind("request").payload(self.schemas.add::<LedgerRequest>());
        self.add("LedgerRequest", message)
    }

    pub fn probe(&mut self) -> String {
        self.add("Probe", Message::new("An empty message, sent only to see it confirmed.").kind("probe"))
    }

    pub fn verdict(&mut self) -> String {
        let verdict = self.schemas.add::<Verdict>();
        self.reply("ChangeReply", "Whether a change was applied.", verdict)
    }

    pub fn ledger_reply(&mut self) -> String {
        let answers = [
            json!({"type": "null"}),
            json!({"type": "boolean"}),
            self.schemas.add::<GameRecord>(),
            self.schemas.add::<EventPage>(),
            self.schemas.add::<GamePage>(),
            self.schemas.add::<GameManifest>(),
            self.schemas.add::<Verdict>(),
            self.schemas.add::<BlobChunk>(),
            self.schemas.add::<Arrival>(),
            self.schemas.add::<Cursor>(),
        ];
        self.reply("LedgerReply", "The answer that the request names.", json!({"anyOf": answers}))
    }

    pub fn command_replies(&mut self) -> Vec<String> {
        let summary = self.schemas.add::<GameSummary>();
        vec![self.reply("CommandReply", "The game, once the change is recorded.", summary), self.working()]
    }

    pub fn document_replies(&mut self) -> Vec<String> {
        let mut chunk = Message::new("The next part of a large answer, as plain bytes.")
            .kind("chunk")
            .header("index", "Its place, from 0.")
            .header("media-type", "That of the whole answer.");
        chunk.0["contentType"] = "application/octet-stream".into();
        let document = self.schemas.add::<Document>();
        let reply = self.reply("DocumentReply", "An answer, or after chunks, the end of it.", document);
        vec![reply, self.add("Chunk", chunk), self.working()]
    }

    /// What a caller answers to `working` and `chunk`.
    pub fn caller_answers(&mut self) -> Vec<String> {
        let go_on = Message::new("Empty. The caller still wants the answer.").kind("go-on");
        let stop = Message::new("Empty. The caller no longer wants the answer.").kind("stop");
        vec![self.add("GoOn", go_on), self.add("Stop", stop)]
    }

    fn working(&mut self) -> String {
        self.add("Working", Message::new("Empty. It asks whether the caller still wants the answer.").kind("working"))
    }

    /// serde writes a `Result` as an object with the one field `Ok` or `Err`.
    fn reply(&mut self, name: &str, summary: &str, answer: Value) -> String {
        let field = |name: &str, schema| json!({"type": "object", "required": [name], "properties": {name: schema}});
        let payload = json!({"oneOf": [field("Ok", answer), field("Err", self.schemas.add::<Problem>())]});
        self.add(name, Message::new(summary).kind("reply").payload(payload))
    }
}
