//! Two-state B/S rules, as release 0.1.0 has them. [`Automaton`](crate::Automaton) holds any rule.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::grid::Grid;
use crate::quote::quoted;

/// When a cell is born and when it survives, and on what grid. Bit n of a mask stands for n live neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Never has bit 0 set: empty space stays empty.
    pub birth: u16,
    pub survival: u16,
    pub grid: Grid,
}

impl Rule {
    /// Conway's rule, B3/S23, on the unbounded plane.
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3, grid: Grid::Unbounded };
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

const ONLY_COUNTS: &str = "which is not supported here; only two-state B/S rules such as B3/S23 are";

/// Rules that files call by name, in lower case and without spaces.
const NAMED: [(&str, &str); 8] = [
    ("life", "b3/s23"),
    ("conway", "b3/s23"),
    ("conway'slife", "b3/s23"),
    ("highlife", "b36/s23"),
    ("seeds", "b2/s"),
    ("day&night", "b3678/s34678"),
    ("dayandnight", "b3678/s34678"),
    ("lifewithoutdeath", "b3/s012345678"),
];

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |why: String| Error::Invalid(format!("the rule {} {why}", quoted(text.trim())));
        let compact: String = text.split_whitespace().collect();
        let (name, grid) = compact.split_once(':').map_or((&*compact, None), |(name, grid)| (name, Some(grid)));
        let name = name.to_ascii_lowercase().replace('_', "/");
        let name = NAMED.iter().find(|(known, _)| *known == name).map_or(&*name, |(_, counts)| counts);
        let (birth, survival) = parse_counts(name).ok_or_else(|| refuse(refusal_reason(name)))?;
        if birth & 1 != 0 {
            return Err(refuse(format!("has B0 (birth with no neighbours), {ONLY_COUNTS}")));
        }
        let grid = grid.map_or(Ok(Grid::Unbounded), Grid::parse).map_err(refuse)?;
        Ok(Self { birth, survival, grid })
    }
}

/// The birth and survival masks.
fn parse_counts(text: &str) -> Option<(u16, u16)> {
    let (birth, survival) = split_birth_and_survival(text)?;
    Some((mask(birth)?, mask(survival)?))
}

/// Takes `b3/s23`, `s23b3`, `b3` or `23/3`.
pub(crate) fn split_birth_and_survival(text: &str) -> Option<(&str, &str)> {
    if let Some(rest) = text.strip_prefix('b') {
        return Some(split_halves(rest, 's'));
    }
    let (survival, birth) = match text.strip_prefix('s') {
        Some(rest) => split_halves(rest, 'b'),
        None if text.contains('/') => split_halves(text, 'b'),
        None => return None,
    };
    Some((birth, survival))
}

/// Splits at the letter that opens the second half, or else at a slash.
fn split_halves(text: &str, letter: char) -> (&str, &str) {
    let (first, second) = text.split_once(letter).or_else(|| text.split_once('/')).unwrap_or((text, ""));
    (first.strip_suffix('/').unwrap_or(first), second)
}

fn mask(digits: &str) -> Option<u16> {
    digits.chars().try_fold(0, |mask, digit| Some(mask | 1 << digit.to_digit(9)?))
}

/// Completes the sentence "the rule R ..." for a name that is no B/S rule.
fn refusal_reason(name: &str) -> String {
    let made_of = |letters: &str| name.chars().all(|char| char.is_ascii_digit() || letters.contains(char));
    let numbered =
        |letter| name.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let with_suffix = |letter| name.strip_suffix(letter).and_then(parse_counts).is_some();
    let has_counts = name.contains(|char: char| char.is_ascii_digit());
    let family = if name.matches('/').count() == 2 && has_counts || numbered('g') {
        "a Generations rule"
    } else if with_suffix('h') {
        "a hexagonal rule"
    } else if with_suffix('v') {
        "a von Neumann rule"
    } else if numbered('r') && name.contains(',') || name.matches(',').count() == 4 {
        "a Larger than Life rule"
    } else if numbered('w') {
        "a one-dimensional (Wolfram) rule"
    } else if made_of("bs/") {
        return "is malformed; write B, the counts (0 to 8) that give birth, /S and those that survive: B3/S23".into();
    } else if name.starts_with("map") || has_counts && made_of("bs/-cekainyqjrtwz") {
        "a non-totalistic rule"
    } else {
        return format!("is no B/S rule, {ONLY_COUNTS}");
    };
    format!("is {family}, {ONLY_COUNTS}")
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, mask) in [("B", self.birth), ("/S", self.survival)] {
            f.write_str(label)?;
            (0..=8).filter(|count| mask >> count & 1 == 1).try_for_each(|count| write!(f, "{count}"))?;
        }
        write!(f, "{}", self.grid)
    }
}
