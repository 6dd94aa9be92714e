//! `POST /api/v1/{game}`, which every game in the list has.

use axum::extract::State;
use axum::response::Response;
use axum::routing::post;
use utoipa::openapi::example::ExampleBuilder;
use utoipa::openapi::path::{HttpMethod, Operation, OperationBuilder, ParameterIn, PathItem, PathsBuilder};
use utoipa::openapi::request_body::RequestBodyBuilder;
use utoipa::openapi::{Content, Ref, Required, ResponsesBuilder};
use utoipa::{IntoParams, PartialSchema, ToSchema};
use warren_api::{FileSettings, GameVisitor, ListedGame, visit_games};

use super::described::{Created, File};
use super::responses::created;
use crate::commands::{self, CreateOptions};
use crate::extract::{Creation, GameName, IdempotencyKey, Named, Wait};
use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};

// `body` is not declared as a parameter, since generated clients have an argument of that name already.
const SETTINGS_OR_FILE: &str = "Send JSON settings, or the file itself with the settings in the query. The content tells \
    which, so any content type will do, such as `text/plain`. For a file that looks like JSON settings, add `body=file` \
    to the query.";

pub fn routes() -> Routes {
    let mut routes = CreationRoutes(Routes::new());
    visit_games(&mut routes);
    routes.0
}

struct CreationRoutes(Routes);

impl GameVisitor for CreationRoutes {
    fn visit_game<Api: ListedGame>(&mut self) {
        let mut schemas = vec![(Api::NewGame::name().into_owned(), Api::NewGame::schema())];
        Api::NewGame::schemas(&mut schemas);
        let item = PathItem::new(HttpMethod::Post, operation::<Api>());
        let paths = PathsBuilder::new().path(format!("/api/v1/{}", Api::INFO.name), item).build();
        self.0 = std::mem::take(&mut self.0).routes((schemas, paths, post(create_game::<Api>)));
    }
}

async fn create_game<Api: ListedGame>(
    State(gateway): GatewayState,
    Wait(wait): Wait,
    IdempotencyKey(idempotency_key): IdempotencyKey,
    Creation { settings: Named { name, settings }, file }: Creation<Named<Api::NewGame>>,
) -> Result<Response, Failure> {
    let command = |file| Api::create(settings, file);
    let options = CreateOptions { name, idempotency_key, wait };
    Ok(created(commands::create::<Api>(&gateway, file, command, options).await?))
}

fn operation<Api: ListedGame>() -> Operation {
    let game = Api::INFO;
    let in_query = || Some(ParameterIn::Query);
    let parameters = [
        Api::NewGame::into_params(in_query),
        GameName::into_params(in_query),
        Wait::into_params(in_query),
        IdempotencyKey::into_params(in_query),
    ];
    let mut settings = Content::new(Some(Ref::from_schema_name(Api::NewGame::name())));
    for (title, body) in Api::example_requests() {
        settings.examples.insert(title.into(), ExampleBuilder::new().value(Some(body)).into());
    }
    let mut body = RequestBodyBuilder::new().required(Some(Required::True)).content("application/json", settings);
    let takes_file = Api::NewGame::FILE_FIELD.is_some();
    if takes_file {
        body = body.content("application/octet-stream", Content::new(Some(File::schema())));
    }
    OperationBuilder::new()
        .tag(if game.is_study { "studies" } else { game.name })
        .summary(Some(Api::PURPOSE))
        .description(takes_file.then_some(SETTINGS_OR_FILE))
        .operation_id(Some(Api::CREATE_OPERATION))
        .parameters(Some(parameters.into_iter().flatten()))
        .request_body(Some(body.build()))
        .responses(ResponsesBuilder::new().responses_from_into_responses::<Created<Api>>())
        .build()
}
