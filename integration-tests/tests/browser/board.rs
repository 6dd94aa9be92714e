//! The Life board in the page: pointing at its cells, and seeing them. (0, 0) is the cell in the middle of the canvas.

use std::time::Duration;

use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction, TouchActions};
use warren_integration_tests::{Api, eventually};

use crate::page::Page;

impl Page {
    /// Pixels for one cell of the Life board.
    pub async fn scale(&self) -> f64 {
        let read = async || self.control("Board").await.attr("data-scale").await.ok()??.parse().ok();
        eventually("a board", async || read().await.filter(|&scale| scale > 2.0)).await
    }

    /// Presses the mouse on the first cell, leaps to each of the others, and lets go.
    pub async fn stroke(&self, cells: &[(i32, i32)]) {
        let mouse =
            self.pointer_actions(cells).await.into_iter().fold(MouseActions::new("mouse".into()), InputSource::then);
        self.browser.perform_actions(mouse).await.unwrap();
    }

    /// The same with a finger.
    pub async fn touch(&self, cells: &[(i32, i32)]) {
        let finger =
            self.pointer_actions(cells).await.into_iter().fold(TouchActions::new("finger".into()), InputSource::then);
        self.browser.perform_actions(finger).await.unwrap();
    }

    async fn pointer_actions(&self, cells: &[(i32, i32)]) -> Vec<PointerAction> {
        let board = self.control("Board").await;
        let scale = self.scale().await;
        let pixel = |cell| ((f64::from(cell) + 0.5) * scale).round();
        let duration = Some(Duration::ZERO);
        let move_to =
            |&(x, y)| PointerAction::MoveToElement { element: board.clone(), duration, x: pixel(x), y: pixel(y) };
        let mut actions: Vec<_> = cells.iter().map(move_to).collect();
        actions.insert(1, PointerAction::Down { button: MOUSE_BUTTON_LEFT });
        actions.push(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        actions
    }

    /// The red, green and blue at the middle of a cell.
    pub async fn colour_at(&self, x: i32, y: i32) -> [u8; 3] {
        let script = "const canvas = document.querySelector('canvas');
            const at = (cell, side) => Math.floor(side / 2 + (cell + 0.5) * canvas.dataset.scale);
            const copy = new OffscreenCanvas(1, 1).getContext('2d');
            copy.drawImage(canvas, -at(arguments[0], canvas.width), -at(arguments[1], canvas.height));
            return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)]";
        serde_json::from_value(self.run(script, &[x.into(), y.into()]).await).unwrap()
    }

    /// Whether a cell has the theme's colour for a live one.
    pub async fn is_painted(&self, x: i32, y: i32) -> bool {
        let [red, green, _] = self.colour_at(x, y).await;
        green > red.saturating_add(20)
    }

    pub async fn until_painted(&self, x: i32, y: i32) {
        eventually(&format!("a cell at {x}, {y}"), async || self.is_painted(x, y).await.then_some(())).await;
    }

    /// Waits until a live cell is within a cell or two of the middle, wherever the lines between cells fall.
    pub async fn until_middle_is_painted(&self) {
        let script = "const canvas = document.querySelector('canvas');
            const side = Math.ceil(3 * canvas.dataset.scale);
            const copy = new OffscreenCanvas(side, side).getContext('2d');
            copy.drawImage(canvas, (side - canvas.width) / 2, (side - canvas.height) / 2);
            const { data } = copy.getImageData(0, 0, side, side);
            return data.some((red, at) => at % 4 === 0 && data[at + 1] > red + 20)";
        eventually("a cell in the middle", async || (self.run(script, &[]).await == true).then_some(())).await;
    }

    /// Waits until the server's board has these runs of RLE, with their top left corner here.
    pub async fn has_cells(&self, (x, y): (i32, i32), runs: &str) {
        let path = Api::path_of(&self.game().await, "life", "/board");
        let has_them = async || {
            let rle = String::from_utf8(self.warren.api.get(&path).await.body.to_vec()).unwrap();
            let is_placed = rle.contains(&format!("Pos={x},{y} "));
            (is_placed && rle.lines().any(|line| line == runs)).then_some(())
        };
        eventually(&format!("{runs} at {x}, {y}"), has_them).await;
    }

    /// Has a pattern from the library float over the board.
    pub async fn pick(&self, title: &str) {
        self.click("Library").await;
        self.fill("Find a pattern", title).await;
        let card = format!("//dialog//button[.//strong='{title}']");
        eventually(title, async || self.find(&card).await.click().await.ok()).await;
        self.lacks("dialog").await;
        self.shows(".edit-bar", title).await;
    }

    /// Opens a pattern from the library as a new game, and waits for its page.
    pub async fn open_pattern(&self, title: &str) {
        self.click("Library").await;
        self.click(&format!("Open {title} as a new game")).await;
        self.lacks("dialog").await;
        self.holds("Name", title).await;
    }
}
