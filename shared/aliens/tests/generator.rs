//! Generated maps.

mod common;

use common::{generated, parse, rewritten, square, start};
use warren_aliens::{Error, Generator, Limits, Rules, Settings};

#[test]
fn a_full_map_has_unique_names_and_every_road() {
    for side in [1, 2, 7, 300] {
        let text = generated(square(side.into(), 5));
        let map = parse(&text);
        assert_eq!((map.cities(), map.roads()), (side * side, 4 * side * (side - 1)));
        assert_eq!(text.lines().count() as u32, side * side);
    }
}

#[test]
fn a_seed_gives_the_same_bytes_for_ever() {
    let expected = "Metate east=Defafin south=Hilero\nDefafin south=Shishovon\nHilero east=Shishovon\nShishovon\n";
    assert_eq!(generated(square(2, 1).partial(true)), expected);
    assert_ne!(generated(square(2, 2).partial(true)), expected);
}

#[test]
fn rules_2_complete_a_partial_map_to_the_full_one() {
    let recipe = square(20, 9).missing(0.3).unwrap();
    let (full, partial) = (generated(recipe), generated(recipe.partial(true)));
    assert_eq!(parse(&full).roads(), 2 * parse(&partial).roads());
    assert_eq!(parse(rewritten(&partial, Rules::CitiesMove)).layout(), parse(&full).layout());
    assert_eq!(start(&full, Settings::new(1, Rules::AliensMove, 0), 1).warnings(), [""; 0]);
}

#[test]
fn the_share_of_missing_roads_is_as_asked() {
    for share in [0.0, 0.25, 1.0] {
        let roads = parse(generated(square(100, 3).missing(share).unwrap())).roads();
        assert!((1.0 - f64::from(roads) / 39_600.0 - share).abs() < 0.02, "{roads} roads for {share}");
    }
}

#[test]
fn bad_recipes_are_refused() {
    let limits = Limits { cities: 120, ..Limits::MAX };
    assert!(Generator::new(10, 0, &limits).is_ok());
    assert_eq!(Generator::new(11, 0, &limits).unwrap_err(), Error::Limit { what: "cities along a side", limit: 10 });
    assert!(matches!(Generator::new(0, 0, &limits), Err(Error::Setting(_))));
    for share in [-0.1, 1.1, f64::NAN] {
        assert!(matches!(square(2, 0).missing(share), Err(Error::Setting(_))));
    }
}
