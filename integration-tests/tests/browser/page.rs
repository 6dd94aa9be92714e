//! A headless Chromium of a test's own, showing a Warren of its own.

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Process, Warren, eventually, provided, start_chromedriver};

/// Chromium drops its requests, even to loopback, when the machine's interfaces change, as when a container starts.
const NETWORK_CHANGED: &str = "ERR_NETWORK_CHANGED";

pub struct Page {
    pub browser: Client,
    /// For what the driver offers beyond the WebDriver standard.
    driver: Api,
    _process: Process,
    /// Last, since the browser's files are in its folder.
    pub warren: Warren,
}

impl Page {
    /// `place` is what follows `#/` in the address.
    pub async fn open(place: &str) -> Self {
        Self::of(Warren::single(&[]).await, place).await
    }

    pub async fn of(warren: Warren, place: &str) -> Self {
        let url = format!("{}/#/{place}", warren.api.url);
        Self::at(warren, &url).await
    }

    pub async fn at(warren: Warren, url: &str) -> Self {
        let (driver, process) = start_chromedriver(&warren).await;
        let capabilities = json!({
            "goog:loggingPrefs": {"browser": "WARNING"},
            "goog:chromeOptions": {
                "binary": provided("WARREN_TEST_CHROMIUM"),
                // Chromium has no sandbox for root, which tests in a container are.
                "args": ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1400,1000"],
                "prefs": {"download.default_directory": warren.file("downloads")},
            },
        });
        let browser = ClientBuilder::new(HttpConnector::new())
            .capabilities(serde_json::from_value(capabilities).unwrap())
            .connect(&driver.url)
            .await
            .unwrap();
        let page = Self { browser, driver, _process: process, warren };
        page.browser.goto(url).await.unwrap();
        page.ensure_loaded().await;
        page
    }

    /// Goes to another view, as a link within the page does.
    pub async fn visit(&self, place: &str) {
        self.run("location.hash = arguments[0]", &[format!("#/{place}").into()]).await;
    }

    pub async fn reload(&self) {
        self.browser.refresh().await.unwrap();
        self.ensure_loaded().await;
    }

    async fn ensure_loaded(&self) {
        while self.texts(".masthead").await.is_empty() {
            let console = self.console().await;
            let was_cut_off = console.iter().any(|entry| is_failed_request(entry, NETWORK_CHANGED));
            assert!(was_cut_off, "the page did not load, and the console has {console:#?}");
            self.browser.refresh().await.unwrap();
        }
    }

    /// The warnings and errors since the last call.
    async fn console(&self) -> Vec<Value> {
        let session = self.browser.session_id().await.unwrap().unwrap();
        let log = self.driver.post(&format!("/session/{session}/se/log"), json!({"type": "browser"})).await.json();
        log["value"].as_array().unwrap().clone()
    }

    pub async fn run(&self, script: &str, arguments: &[Value]) -> Value {
        self.browser.execute(script, arguments.into()).await.unwrap()
    }

    /// The text of each visible element that matches.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        let script = "return [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.checkVisibility()).map((element) => element.textContent)";
        serde_json::from_value(self.run(script, &[selector.into()]).await).unwrap()
    }

    /// Waits until an element that matches holds `words`.
    pub async fn shows(&self, selector: &str, words: &str) {
        let holds = async || self.texts(selector).await.iter().any(|text| text.contains(words)).then_some(());
        eventually(&format!("`{words}` in {selector}"), holds).await;
    }

    /// Waits until the elements that match hold exactly these texts.
    pub async fn lists(&self, selector: &str, texts: &[&str]) {
        eventually(&format!("{texts:?} in {selector}"), async || (self.texts(selector).await == texts).then_some(()))
            .await;
    }

    pub async fn lacks(&self, selector: &str) {
        eventually(&format!("{selector} to go"), async || self.texts(selector).await.is_empty().then_some(())).await;
    }

    /// Waits until a labelled number is as wanted, and gives it.
    pub async fn figure(&self, label: &str, wanted: impl Fn(u64) -> bool) -> u64 {
        let selector = format!("main [data-figure='{label}'] .value");
        let read = async || self.texts(&selector).await.first()?.replace(',', "").parse().ok().filter(|&n| wanted(n));
        eventually(&format!("another {label}"), read).await
    }

    pub async fn find(&self, xpath: &str) -> Element {
        eventually(xpath, async || self.browser.find(Locator::XPath(xpath)).await.ok()).await
    }

    /// Clicks the button, link or label with this text, once nothing is in its way.
    pub async fn click(&self, text: &str) {
        let kinds = "self::button or self::a or self::label or self::summary";
        let usable = "not(@aria-disabled='true') and not(ancestor-or-self::*[@aria-busy])";
        let xpath = format!("//*[{kinds}][normalize-space()='{text}' or .//strong='{text}'][{usable}]");
        eventually(&format!("a click on {text}"), async || self.find(&xpath).await.click().await.ok()).await;
    }

    /// Focuses the element that matches, and presses Enter.
    pub async fn enter(&self, selector: &str) {
        let press = async || self.browser.find(Locator::Css(selector)).await.ok()?.send_keys(&Key::Enter).await.ok();
        eventually(&format!("Enter on {selector}"), press).await;
    }

    /// The control whose label begins with this text.
    pub async fn control(&self, label: &str) -> Element {
        let labelled = format!("//label[starts-with(., '{label}')]/*[self::input or self::textarea or self::select]");
        self.find(&format!(
            "{labelled} | //*[starts-with(@aria-label, '{label}')][self::input or self::select or self::canvas or @role='slider']"
        ))
        .await
    }

    /// Types over what a field holds.
    pub async fn fill(&self, label: &str, text: &str) {
        let keys = format!("{}a{}{text}", Key::Control, Key::Null);
        self.press(label, &keys).await;
    }

    pub async fn press(&self, label: &str, keys: &str) {
        self.control(label).await.send_keys(keys).await.unwrap();
    }

    /// Presses keys one after another, wherever the focus is.
    pub async fn type_keys(&self, keys: &str) {
        let mut keyboard = KeyActions::new("keyboard".into());
        for value in keys.chars() {
            keyboard = keyboard.then(KeyAction::Down { value }).then(KeyAction::Up { value });
        }
        self.browser.perform_actions(keyboard).await.unwrap();
    }

    /// Waits until a field holds this text.
    pub async fn holds(&self, label: &str, text: &str) {
        let holds = async || (self.value(label).await == text).then_some(());
        eventually(&format!("`{text}` in the field {label}"), holds).await;
    }

    pub async fn value(&self, label: &str) -> String {
        // The field may go with its view between being found and being read.
        eventually(label, async || self.control(label).await.prop("value").await.ok()?).await
    }

    pub async fn paste(&self, text: &str) {
        let script = "const clipboardData = new DataTransfer();
            clipboardData.setData('text/plain', arguments[0]);
            document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))";
        self.run(script, &[text.into()]).await;
    }

    /// The game in the address, as the API has it.
    pub async fn game(&self) -> Value {
        let id = async || Some(self.browser.current_url().await.ok()?.fragment()?.split(['/', '?']).nth(2)?.to_owned());
        self.warren.api.summary(&json!({"gameId": eventually("a game in the address", id).await})).await
    }

    /// Waits until the summary of the game in the address is as wanted, and gives it.
    pub async fn until(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.warren.api.until(&self.game().await, wanted).await
    }

    /// The saved file whose name ends like this.
    pub async fn downloaded(&self, ending: &str) -> Vec<u8> {
        let read = async || {
            let mut files = std::fs::read_dir(self.warren.file("downloads")).ok()?.flatten().map(|entry| entry.path());
            let file = files.find(|file| file.to_string_lossy().ends_with(ending))?;
            std::fs::read(file).ok().filter(|bytes| !bytes.is_empty())
        };
        eventually(&format!("a download of {ending}"), read).await
    }

    /// Expects a clean console, but for Chromium's own notes of requests that failed in one of these ways.
    pub async fn close(self, provoked: &[&str]) {
        let mut errors = self.console().await;
        errors.retain(|entry| !provoked.iter().chain([&NETWORK_CHANGED]).any(|way| is_failed_request(entry, way)));
        assert!(errors.is_empty(), "the console has {errors:#?}");
        self.browser.clone().close().await.unwrap();
    }
}

fn is_failed_request(entry: &Value, way: &str) -> bool {
    entry["source"] == "network" && entry["message"].as_str().is_some_and(|message| message.contains(way))
}
