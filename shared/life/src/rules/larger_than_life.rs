//! The notations of Larger than Life: Golly's `R5,C0,M1,S34..58,B34..45,NM`, Kellie Evans's `5,34,45,34,58`, and HROT's
//! `R2,C2,S6-9,12,B7-8,NM`, which has lists of counts and never counts the middle cell.

use std::ops::RangeInclusive;

use super::counting::{Counting, Shape, merged};
use super::notation::Parsed;
use super::transition::{ByteRule, MAX_STATES, Transition};

/// Golly's.
const MAX_RANGE: u32 = 500;

/// Each range of counts costs a pass over the board.
const MAX_RANGES_OF_COUNTS: usize = 256;

const MALFORMED: &str = "is malformed; write Larger than Life as R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,12,B7-8";

#[derive(Default)]
struct Fields {
    range: u32,
    states: u32,
    /// Whether a cell counts itself. HROT does not say.
    counts_middle: Option<bool>,
    survival: Vec<RangeInclusive<u32>>,
    birth: Vec<RangeInclusive<u32>>,
    shape: Option<String>,
}

/// `text` has no spaces.
pub(super) fn parse(text: &str) -> Parsed {
    let text = text.to_ascii_uppercase();
    let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.parse().ok()).collect();
    if let Some(&[range, least_birth, most_birth, least_survival, most_survival]) = numbers.as_deref() {
        return parse(&format!("R{range},C0,M1,S{least_survival}..{most_survival},B{least_birth}..{most_birth},NM"));
    }
    // Only a text that starts like `R5,` is in this notation. Any other may be a rule's name.
    let _range: u64 = text.strip_prefix('R')?.split_once(',')?.0.parse().ok()?;
    Some(read_fields(&text).ok_or_else(|| MALFORMED.to_owned()).and_then(transition))
}

fn read_fields(text: &str) -> Option<Fields> {
    let mut fields = Fields::default();
    let mut key = "";
    let mut keys_seen = String::new();
    for field in text.split(',') {
        let mut value = field;
        // A field that starts with a digit goes on with the list before it.
        if !field.starts_with(|char: char| char.is_ascii_digit()) || !["S", "B"].contains(&key) {
            (key, value) = field.split_at_checked(1).filter(|(key, _)| !keys_seen.contains(key))?;
            keys_seen.push_str(key);
        }
        match key {
            "R" => fields.range = value.parse().ok()?,
            "C" => fields.states = value.parse().ok()?,
            "M" if value == "0" || value == "1" => fields.counts_middle = Some(value == "1"),
            "S" | "B" if value.is_empty() => {}
            "S" => fields.survival.push(read_counts(value)?),
            "B" => fields.birth.push(read_counts(value)?),
            "N" => fields.shape = Some(value.into()),
            _ => return None,
        }
    }
    (keys_seen.contains('S') && keys_seen.contains('B')).then_some(fields)
}

fn read_counts(text: &str) -> Option<RangeInclusive<u32>> {
    let (least, most) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
    Some(least.parse().ok()?..=most.parse().ok()?).filter(|counts| !counts.is_empty())
}

fn transition(fields: Fields) -> Result<Transition, String> {
    let Fields { range, states, counts_middle, survival, birth, shape } = fields;
    if !(1..=MAX_RANGE).contains(&range) {
        return Err(format!("has a range of {range}, but ranges are from 1 to {MAX_RANGE}"));
    }
    if states > MAX_STATES {
        return Err(format!("has {states} states, but the most is {MAX_STATES}"));
    }
    let is_named = |(letter, _): &(char, Shape)| shape.as_deref().unwrap_or("M").chars().eq([*letter]);
    let Some((letter, shape)) = Shape::ALL.into_iter().find(is_named) else {
        let known = Shape::ALL.map(|(letter, _)| format!("N{letter}")).join(", ");
        return Err(format!("has a neighbourhood that is not supported; these are: {known}"));
    };
    let mut counting = Counting::new(range, shape, states.max(2));
    let uncounted_middle = u32::from(counts_middle != Some(true));
    let most = counting.size - uncounted_middle;
    if survival.iter().chain(&birth).any(|counts| *counts.end() > most) {
        return Err(format!("has a count above {most}, which is all the cells of its neighbourhood"));
    }
    let (survival, birth) = (merged(survival), merged(birth));
    if survival.len() + birth.len() > MAX_RANGES_OF_COUNTS {
        return Err(format!("has more than {MAX_RANGES_OF_COUNTS} separate ranges of counts"));
    }

    let name = match (counts_middle, &survival[..], &birth[..]) {
        (Some(middle), [stays], [born]) => {
            let states = if states > 2 { states } else { 0 };
            let [stays, born] = [stays, born].map(|counts| format!("{}..{}", counts.start(), counts.end()));
            format!("R{range},C{states},M{},S{stays},B{born},N{letter}", u8::from(middle))
        }
        (Some(_), ..) => return Err("has M with lists of counts; leave out M, and do not count the middle cell".into()),
        (None, ..) => {
            let shape = if shape == Shape::Moore { String::new() } else { format!(",N{letter}") };
            format!("R{range},C{},S{},B{}{shape}", counting.states, listed(&survival), listed(&birth))
        }
    };
    let with_middle = |counts: RangeInclusive<u32>| counts.start() + uncounted_middle..=counts.end() + uncounted_middle;
    counting.survival = survival.into_iter().map(with_middle).collect();
    counting.birth = birth;
    Ok(Transition::of_bytes(name, ByteRule::Counting(counting)))
}

fn listed(ranges: &[RangeInclusive<u32>]) -> String {
    let spelt = |counts: &RangeInclusive<u32>| match counts.clone().into_inner() {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}-{most}"),
    };
    Vec::from_iter(ranges.iter().map(spelt)).join(",")
}
