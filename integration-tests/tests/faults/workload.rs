//! Clients that keep starting games of every kind, whatever happens, and the check of what became of those games.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use warren_integration_tests::{Api, Reply, eventually};

/// How often each of the clients below starts a game at most, which keeps the machine from being saturated.
const PAUSE: Duration = Duration::from_millis(20);
const POLL: Duration = Duration::from_millis(100);

struct Recipe {
    route: &'static str,
    settings: Value,
    clients: usize,
}

fn recipes(map: &str) -> Vec<Recipe> {
    let recipe = |route, clients, settings| Recipe { route, settings, clients };
    let restless = |generations| json!({"random": "600x600", "rule": "B34/S34", "seed": 1, "generations": generations});
    vec![
        recipe("three", 3, json!({"value": 2147483646})),
        recipe("life", 1, json!({"pattern": "diehard"})),
        recipe("life", 1, json!({"pattern": "r-pentomino", "intervalMs": 10, "generations": 30})),
        recipe("aliens", 1, json!({"map": map, "aliens": 100, "seed": 1, "rules": 2, "maxMoves": 100})),
        recipe("census", 1, json!({"soups": 30, "seed": "faults"})),
        recipe("trials", 1, json!({"map": map, "aliens": "50,100", "trials": 10, "seed": 1, "maxMoves": 100})),
        // Its board is a blob, so its turns are long ones, under a lease.
        recipe("life", 1, restless(20_000)),
    ]
}

#[derive(Clone)]
struct Accepted {
    game: Value,
    recipe: usize,
    finished: bool,
}

pub struct Workload {
    gateways: Arc<Gateways>,
    /// The result of each recipe, undisturbed.
    expected: Vec<Value>,
    accepted: Arc<Mutex<Vec<Accepted>>>,
    enough: CancellationToken,
    clients: JoinSet<()>,
}

/// Takes its gateways in turn, so that a game that is made through one is followed through the others.
struct Gateways {
    apis: Vec<Api>,
    requests: AtomicUsize,
}

impl Gateways {
    fn next(&self) -> &Api {
        &self.apis[self.requests.fetch_add(1, Ordering::Relaxed) % self.apis.len()]
    }

    /// Sends the request until it is answered. Only an outage or overload is a reason to try again.
    async fn insist(&self, request: impl Fn(&Api) -> reqwest::RequestBuilder) -> Value {
        loop {
            match Reply::try_to(request(self.next()).timeout(Duration::from_secs(5))).await {
                Ok(reply) if ![429, 503, 504].contains(&reply.status) => return reply.json(),
                _ => tokio::time::sleep(POLL).await,
            }
        }
    }

    async fn create(&self, recipe: &Recipe) -> Value {
        let (path, key) = (format!("/api/v1/{}", recipe.route), uuid::Uuid::new_v4().to_string());
        self.insist(|api| api.request(Method::POST, &path).header("idempotency-key", &key).json(&recipe.settings)).await
    }

    async fn summary(&self, game: &Value, query: &str) -> Value {
        self.insist(|api| api.request(Method::GET, &Api::path_of(game, "games", query))).await
    }
}

impl Workload {
    pub async fn start(apis: &[Api]) -> Self {
        let gateways = Arc::new(Gateways { apis: apis.into(), requests: AtomicUsize::new(0) });
        let api = gateways.next();
        let map = api.post("/api/v1/maps", json!({"side": 20, "seed": 1, "partial": true})).await.text();
        let (mut expected, mut clients) = (Vec::new(), JoinSet::new());
        let (accepted, enough) = (Arc::new(Mutex::new(Vec::new())), CancellationToken::new());
        let recipes = recipes(&map);
        for (index, recipe) in recipes.iter().enumerate() {
            let game = api.at_rest(&gateways.create(recipe).await).await;
            expected.push(game["result"].clone());
            accepted.lock().push(Accepted { game, recipe: index, finished: true });
        }
        for (index, recipe) in recipes.into_iter().map(Arc::new).enumerate() {
            for _ in 0..recipe.clients {
                clients.spawn(client(gateways.clone(), recipe.clone(), index, accepted.clone(), enough.clone()));
            }
        }
        Self { gateways, expected, accepted, enough, clients }
    }

    /// Waits until `count` games have been accepted in all, and in any case for a few more.
    pub async fn until_accepted(&self, count: usize) {
        let count = count.max(self.accepted.lock().len() + 10);
        eventually("new games to be accepted", async || (self.accepted.lock().len() >= count).then_some(())).await;
    }

    /// How long it takes until every game that is unfinished now has moved on, and a new one has been accepted.
    pub async fn until_all_have_moved(&self) -> Duration {
        let (began, accepted) = (Instant::now(), self.accepted.lock().clone());
        let moved = accepted.iter().filter(|accepted| !accepted.finished).map(async |Accepted { game, .. }| {
            let before = self.gateways.summary(game, "").await;
            eventually(&format!("a move in {before}"), async || {
                let now = self.gateways.summary(game, "").await;
                assert_ne!(now["status"], "failed", "{now}");
                (now["status"] == "finished" || now["sequence"] != before["sequence"]).then_some(())
            })
            .await;
        });
        futures::future::join_all(moved).await;
        eventually("a new game", async || (self.accepted.lock().len() > accepted.len()).then_some(())).await;
        began.elapsed()
    }

    /// Gives the number of games.
    pub async fn finish_and_check(self) -> usize {
        self.enough.cancel();
        tokio::time::timeout(warren_integration_tests::PATIENCE, self.clients.join_all())
            .await
            .expect("a game is stuck");
        let accepted = self.accepted.lock().clone();
        stream::iter(&accepted)
            .for_each_concurrent(4, async |Accepted { game, recipe, .. }| {
                let now = self.gateways.summary(game, "").await;
                assert_eq!((&now["status"], &now["result"]), (&json!("finished"), &self.expected[*recipe]), "{now}");
                let events = self.gateways.next().verified(game).await;
                // What the creation reported is still in the chain, and the chain ends once.
                assert_eq!(events[game["sequence"].as_u64().unwrap() as usize]["hash"], game["hash"]);
                assert_eq!(events.iter().position(|event| event["type"] == "END_GAME"), Some(events.len() - 1));
                assert!(events.is_sorted_by_key(|event| event["eventId"].as_str()));
            })
            .await;

        let listed = all_games(self.gateways.next()).await;
        assert_eq!(listed.len(), accepted.len(), "a repeated request made a second game");
        accepted.len()
    }
}

async fn client(
    gateways: Arc<Gateways>,
    recipe: Arc<Recipe>,
    index: usize,
    accepted: Arc<Mutex<Vec<Accepted>>>,
    enough: CancellationToken,
) {
    while !enough.is_cancelled() {
        let game = gateways.create(&recipe).await;
        let place = {
            let mut accepted = accepted.lock();
            accepted.push(Accepted { game: game.clone(), recipe: index, finished: false });
            accepted.len() - 1
        };
        let began = Instant::now();
        while gateways.summary(&game, "?wait=2").await["status"] == "running" {}
        accepted.lock()[place].finished = true;
        tokio::time::sleep(began.elapsed().clamp(PAUSE, 10 * PAUSE)).await;
    }
}

pub async fn all_games(api: &Api) -> Vec<Value> {
    let mut games = Vec::new();
    let mut page = Some("/api/v1/games?limit=500".to_owned());
    while let Some(path) = page {
        let answer = api.get(&path).await.json();
        games.extend(answer["games"].as_array().unwrap().iter().cloned());
        page = answer["next"].as_str().map(|next| format!("/api/v1/games?limit=500&cursor={next}"));
    }
    games
}
