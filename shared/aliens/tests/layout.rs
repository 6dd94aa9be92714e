//! Places for drawing a map.

mod common;

use std::collections::HashSet;

use common::{generated, parse, seeded, square};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;
use warren_aliens::Layout;

fn assert_one_city_a_spot(layout: &Layout) {
    let spots: HashSet<_> = layout.cities.iter().map(|city| (city.x, city.y)).collect();
    assert_eq!(spots.len(), layout.cities.len());
    assert!(spots.iter().all(|&(x, y)| x < layout.width && y < layout.height));
}

#[test]
fn follows_the_compass_along_and_against_roads() {
    let expected = json!({"width": 2, "height": 2, "cities": [
        {"name": "Ash", "x": 0, "y": 1, "roads": [2, null, null, null]},
        {"name": "Cedar", "x": 1, "y": 0, "roads": [null, null, null, 2]},
        {"name": "Birch", "x": 0, "y": 0, "roads": [null, null, null, null]},
    ]});
    assert_eq!(json!(parse("Ash north=Birch\nCedar west=Birch\n").layout()), expected);
}

#[test]
fn the_parts_of_a_grid_keep_their_shapes() {
    let layout = parse(generated(square(40, 1).missing(0.5).unwrap())).layout();
    assert_one_city_a_spot(&layout);
    for city in &layout.cities {
        for (road, (dx, dy)) in city.roads.iter().zip([(0, -1), (1, 0), (0, 1), (-1, 0)]) {
            if let Some(to) = road.map(|to| &layout.cities[to as usize]) {
                assert_eq!((to.x, to.y), (city.x.wrapping_add_signed(dx), city.y.wrapping_add_signed(dy)));
            }
        }
    }
}

#[test]
fn cities_that_all_want_one_spot_stay_close_together() {
    let layout = parse((0..10_000).map(|n| format!("C{n} north=Hub\n")).collect::<String>()).layout();
    assert_one_city_a_spot(&layout);
    assert!(layout.width <= 102 && layout.height <= 102);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_two_cities_share_a_spot(cities in vec(vec(0..80u32, 0..=4), 1..60)) {
        let mut text = String::new();
        for (city, ends) in cities.iter().enumerate() {
            text += &format!("\nC{city}");
            text.extend(["north", "west", "south", "east"].iter().zip(ends).map(|(way, to)| format!(" {way}=C{to}")));
        }
        assert_one_city_a_spot(&parse(text).layout());
    }
}
