//! Names that are valid, but more likely something that was pasted along with the map, or in place of it.

use crate::map::Map;

/// What starts a rule, a list item, a quotation, a shell's prompt, a tag or a path.
const STRAY_STARTS: &[u8] = b"-*+>$%`~<{}|/\\@.";
const STRAY_ENDS: &[u8] = b":?`";
const FILE_ENDINGS: [&[u8]; 4] = [b".txt", b".map", b".csv", b".md"];
/// A name of this many words is a sentence.
const SENTENCE_WORDS: usize = 7;

impl Map {
    /// One of an invasion's warnings. Release 0.1.0 did not give it, so a stored game may lack it.
    pub fn stray_text_warning(&self) -> Option<String> {
        if self.cities() == 1 && self.roads() == 0 && is_path(self.names.get(0)) {
            let name = self.names.get(0);
            return Some(format!("the map is one city called `{name}`; give the text of a file, not its name"));
        }
        let mut stray = (0..self.cities()).filter(|&city| is_stray(self.names.bytes(city)));
        let example = self.names.get(stray.next()?);
        let names = match stray.count() {
            0 => "1 name looks".into(),
            others => format!("{} names look", others + 1),
        };
        Some(format!("{names} like stray text, such as `{example}`; each line is a city, unless it starts with `#`"))
    }
}

fn is_path(name: &str) -> bool {
    has_file_ending(name.as_bytes()) || (name.contains(['/', '\\', '.']) && !name.contains(' '))
}

fn has_file_ending(name: &[u8]) -> bool {
    FILE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A map may have millions of names, so each search is behind a quicker test: for punctuation, or for length.
fn is_stray(name: &[u8]) -> bool {
    let has_stray_start = name.first().is_some_and(|byte| byte.is_ascii_punctuation() && STRAY_STARTS.contains(byte));
    let has_stray_end = name.last().is_some_and(|byte| byte.is_ascii_punctuation() && STRAY_ENDS.contains(byte));
    let is_sentence = || name.split(|&byte| byte == b' ').count() >= SENTENCE_WORDS;
    has_stray_start || has_stray_end || has_file_ending(name) || (name.len() > 2 * SENTENCE_WORDS && is_sentence())
}
