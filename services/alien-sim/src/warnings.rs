//! The warnings that a stored game must have.

use warren_aliens::Map;

/// `computed` are those of a new game on `map`. One that was stored before stray text got a warning may lack that one.
pub fn expected(mut computed: Vec<String>, recorded: &[String], map: &Map) -> Vec<String> {
    if computed.len() > recorded.len() {
        let stray_text = map.stray_text_warning();
        computed.retain(|warning| Some(warning) != stray_text.as_ref());
    }
    computed
}
