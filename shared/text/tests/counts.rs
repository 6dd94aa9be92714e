//! The reader of counts.

use warren_text::{parse_count, parse_count_in};

#[test]
fn every_spelling_gives_the_same_count() {
    for text in ["5000", " 5000\r\n", "5,000", "5_000", "5e3", "5E+3", "0.5e4", "50000e-1", "5000.0", "5,000.00"] {
        assert_eq!(parse_count::<u16>(text), Ok(5000), "{text}");
    }
    assert_eq!(parse_count::<u64>("2^40"), Ok(1 << 40));
    assert_eq!(parse_count::<i32>("-5e3"), Ok(-5000));
    assert_eq!(parse_count::<u8>("-0.0"), Ok(0));
}

#[test]
fn nothing_is_rounded_up_to_the_ends_of_the_widest_types() {
    assert_eq!(parse_count::<u64>("9007199254740993.0"), Ok((1 << 53) + 1));
    assert_eq!(parse_count::<u64>("1.8446744073709551615e19"), Ok(u64::MAX));
    assert_eq!(parse_count::<u128>("340,282,366,920,938,463,463,374,607,431,768,211,455"), Ok(u128::MAX));
    assert_eq!(parse_count::<u128>("3e38"), Ok(3 * 10u128.pow(38)));
    assert_eq!(parse_count::<i128>("-2^127"), Ok(i128::MIN));
}

#[test]
fn the_odd_spellings_that_the_first_release_took_are_still_taken() {
    for (text, count) in [
        ("+5", 5),
        ("007", 7),
        ("+2^+3", 8),
        ("+5e+3", 5000),
        ("+1,000", 1000),
        ("1234,567", 1_234_567),
        (",500", 500),
        ("0^0", 1),
        ("1^4294967295", 1),
        ("0e38", 0),
    ] {
        assert_eq!(parse_count::<u64>(text), Ok(count), "{text}");
    }
}

#[test]
fn a_refusal_names_the_fault() {
    let not_whole =
        ["", "many", "1.5", "1,5", "1,0000", "1.25e1", "1e-3", "2^-1", "2^", "2^3^2", "--5", "+-5", "NaN", "inf", "５"];
    let too_large =
        ["18446744073709551616", "2^64", "2^99999999999", "2^99999999999999999999999", "1e20", "4e38", "1e99999999999"];
    for (texts, fault) in [
        (&not_whole[..], "is not a whole number, such as 5000, 5e3 or 2^40"),
        (&["5000.0000000000000001", "1e-99999999999999999999"], "is not a whole number, such as 5000, 5e3 or 2^40"),
        (&too_large, "is too large"),
        (&["-1", "-2^3"], "is negative"),
    ] {
        for text in texts {
            assert_eq!(parse_count::<u64>(text).unwrap_err().to_string(), format!("`{text}` {fault}"));
        }
    }
}

#[test]
fn a_range_is_named_whichever_way_it_is_missed() {
    assert_eq!(parse_count_in::<u8>("2e2", 1..=200), Ok(200));
    for text in ["0", "201", "-1", "2^999"] {
        let refusal = parse_count_in::<u8>(text, 1..=200).unwrap_err();
        assert_eq!(refusal.to_string(), format!("`{text}` is not from 1 to 200"));
    }
}

#[test]
fn a_refusal_quotes_little_and_no_control_characters() {
    let refusal = parse_count::<u64>(&"9".repeat(1_000_000)).unwrap_err();
    assert_eq!(refusal.to_string(), format!("`{}…` is too large", "9".repeat(50)));
    assert!(parse_count::<u64>("5\x1b[2J").unwrap_err().to_string().starts_with("`5\u{fffd}[2J` "));
}
