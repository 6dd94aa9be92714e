//! Each built-in pattern does what its description says, figures included.

use warren_life::{BuiltIn, Ending, Options, Pattern, Run};

use crate::after;

fn population(pattern: &Pattern) -> u128 {
    pattern.cells.population().try_into().unwrap()
}

fn ending(pattern: Pattern) -> (Ending, u128) {
    let mut run = Run::new(pattern, 0, &Options::default()).unwrap();
    (run.advance(200_000).unwrap().expect("the run ends"), run.generation())
}

#[test]
fn patterns_behave_as_described() {
    for built_in in BuiltIn::all() {
        let BuiltIn { name, kind, description, .. } = *built_in;
        let stated: Vec<u128> = description.split(' ').filter_map(|word| word.parse().ok()).collect();
        let pattern = built_in.pattern(None).unwrap();
        let cells = population(&pattern);
        let observed = match kind {
            "gun" | "growth" => {
                let (period, later) = (stated[stated.len() - 1], after(&pattern, 3000));
                let gained = population(&after(&later, period)) - population(&later);
                if kind == "gun" { vec![period * 5 / gained] } else { vec![cells, gained / 4, period] }
            }
            _ => match (kind, ending(pattern)) {
                ("still-life", (Ending::StillLife, 1)) => vec![cells],
                ("oscillator", (Ending::Oscillator { period }, at)) if at == period.into() => vec![at],
                ("spaceship", (Ending::Spaceship { period, dx, dy }, at)) if at == period.into() => {
                    let way = if dx == 0 && dy < 0 {
                        "upwards"
                    } else if dy == 0 {
                        "sideways"
                    } else {
                        "diagonally"
                    };
                    assert!(description.contains(way), "{name} moves {way}");
                    vec![dx.abs().max(dy.abs()) as u128, at]
                }
                ("methuselah", (Ending::Settled { since: at }, _) | (Ending::Extinction, at)) => vec![cells, at],
                ("methuselah", (Ending::Oscillator { period }, at)) => vec![cells, at - u128::from(period)],
                (_, other) => panic!("{name} is no {kind}: {other:?}"),
            },
        };
        assert_eq!(observed, stated, "{name}");
    }
}

#[test]
fn names_and_titles_find_their_own_pattern() {
    for built_in in BuiltIn::all() {
        for name in [built_in.name, built_in.title, &built_in.name.to_uppercase().replace('-', "_")] {
            assert_eq!(BuiltIn::find(name).unwrap().name, built_in.name);
        }
    }
    assert!(BuiltIn::find("glider.rle").is_none());
}
