//! Each game's summary and events. In Rust these are an envelope that holds the game's own part as plain JSON. Here
//! the two are joined, and `Summary` and `GameEvent` become the choice between the results.

use serde_json::{Value, json};
use utoipa::ToSchema;
use warren_api::study::StudyApi;
use warren_api::{GAMES, GameVisitor, ListedGame, visit_games};
use warren_events::{FAIL, GameEvent, LedgerEvent, RETRY};
use warren_protocol::GameSummary;

use super::named::{Schemas, reference, schema_of};
use super::simplify::flat_object;
use crate::extract::GameName;

pub fn summary_name(game: &str) -> String {
    format!("{}Summary", pascal_case(game))
}

pub fn event_name(game: &str) -> String {
    format!("{}Event", pascal_case(game))
}

pub fn command_name(game: &str) -> String {
    format!("{}Command", pascal_case(game))
}

pub fn add_all(schemas: &mut Schemas) {
    visit_games(&mut GameSchemas(schemas));
    name_endings(schemas);
    add_events::<LedgerEvent>(schemas, "ledger", json!({"type": "string"}));

    // An import can bring a kind of game that this Warren does not play.
    let names = Vec::from_iter(GAMES.iter().map(|game| game.name));
    let other_game = json!({"type": "string", "not": {"enum": names}});

    let mut other = schemas.inline::<GameSummary>();
    other["description"] = "An imported game of a kind that this Warren does not play.".into();
    other["properties"]["game"] = other_game.clone();
    let mut summaries = Vec::from_iter(names.iter().map(|name| reference(&summary_name(name))));
    summaries.push(schemas.set("OtherSummary", other));
    let description = "A game at a glance. Its `game` tells which settings and result it has.";
    schemas.set(&GameSummary::name(), json!({"description": description, "oneOf": summaries}));

    let mut other = schemas.inline::<GameEvent>();
    other["description"] = "An event of an imported game of a kind that this Warren does not play.".into();
    other["properties"]["game"] = other_game;
    other["properties"]["type"]["not"] = json!({"enum": [FAIL, RETRY]});
    let mut events = Vec::from_iter(names.iter().map(|name| reference(&event_name(name))));
    events.push(reference(&event_name("ledger")));
    events.push(schemas.set("OtherEvent", other));
    let description = "One link of a game's chain. Its `game` and `type` tell which fields it has.";
    schemas.set(&GameEvent::name(), json!({"description": description, "oneOf": events}));
}

struct GameSchemas<'a>(&'a mut Schemas);

impl GameVisitor for GameSchemas<'_> {
    fn visit_game<Api: ListedGame>(&mut self) {
        add_game::<Api>(self.0);
    }

    fn visit_study<Api: ListedGame + StudyApi<WholeResult: ToSchema>>(&mut self) {
        add_game::<Api>(self.0);
        add_whole_result::<Api>(self.0);
    }
}

fn add_game<Api: ListedGame>(schemas: &mut Schemas) {
    let name = Api::INFO.name;
    let game = json!({"type": "string", "const": name});
    let mut summary = schemas.inline::<GameSummary>();
    summary["properties"]["game"] = game.clone();
    summary["properties"]["settings"] = schemas.add::<Api::Settings>();
    summary["properties"]["result"] = schemas.add::<Api::Result>();
    schemas.set(&summary_name(name), summary);
    add_events::<Api::Event>(schemas, name, game);
    add_name(schemas, &Api::NewGame::name());
}

fn add_whole_result<Api: ListedGame + StudyApi<WholeResult: ToSchema>>(schemas: &mut Schemas) {
    let name = summary_name(Api::INFO.name);
    let mut summary = schemas.resolve(&reference(&name)).clone();
    summary["properties"]["result"] = json!({
        "description": "Whole, except in a list of games, with `brief`, and in the answer to a change if it could not be read just then.",
        "oneOf": [schemas.add::<Api::WholeResult>(), schemas.add::<Api::Result>()],
    });
    schemas.set(&name, summary);
}

/// If `Event` is an enum, each of its variants gets a name too, such as `LifeGenerationEvent`.
fn add_events<Event: ToSchema>(schemas: &mut Schemas, writer: &str, game: Value) {
    let own = schemas.inline::<Event>();
    let Some(variants) = own["oneOf"].as_array() else {
        let event = in_envelope(schemas, &own, &game);
        schemas.set(&event_name(writer), event);
        return;
    };
    let mut references = Vec::new();
    for variant in variants {
        let event = in_envelope(schemas, variant, &game);
        let kind = event["properties"]["type"]["enum"][0].as_str().expect("a variant has its tag");
        references.push(schemas.set(&event_name(&format!("{writer}_{kind}")), event));
    }
    schemas.set(&event_name(writer), json!({"oneOf": references}));
}

/// The gateway takes `name` out of a creation before the game's own type sees it.
fn add_name(schemas: &mut Schemas, creation: &str) {
    let mut settings = schemas.resolve(&reference(creation)).clone();
    settings["properties"]["name"] = schema_of::<GameName>();
    schemas.set(creation, settings);
}

/// Without names, a generated client would number them.
fn name_endings(schemas: &mut Schemas) {
    let mut endings = schemas.resolve(&reference("LifeEnding")).clone();
    for ending in endings["oneOf"].as_array_mut().into_iter().flatten() {
        let kind = ending["properties"]["kind"]["enum"][0].as_str().expect("a variant has its tag");
        *ending = schemas.set(&format!("{}Ending", pascal_case(kind)), ending.clone());
    }
    schemas.set("LifeEnding", endings);
}

fn in_envelope(schemas: &mut Schemas, own: &Value, game: &Value) -> Value {
    let mut envelope = schemas.inline::<GameEvent>();
    envelope["properties"]["game"] = game.clone();
    // The fields are listed in the order in which they are sent, which starts with `type`.
    let kind = json!({"properties": {"type": flat_object(own, schemas)["properties"]["type"]}});
    flat_object(&json!({"description": own["description"], "allOf": [kind, own, envelope]}), schemas)
}

fn pascal_case(words: &str) -> String {
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..].to_ascii_lowercase();
    words.split(['_', '-']).map(capitalised).collect()
}
