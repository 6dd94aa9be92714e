use warren_three::{Kind, Move, Player, Refusal, STARTS, parse_start};

fn game(start: u32) -> (Vec<u32>, Player) {
    let moves: Vec<Move> = Move::opening(start).play_out().collect();
    (moves.iter().map(|made| made.move_value).collect(), moves.last().unwrap().player)
}

#[test]
fn whoever_reaches_one_wins() {
    assert_eq!(game(56), (vec![56, 19, 6, 2, 1], Player::One));
    assert_eq!(game(4), (vec![4, 1], Player::Two));
    assert_eq!(game(1), (vec![1, 1], Player::Two));
    assert_eq!(game(*STARTS.end()).0.len(), 21);
}

#[test]
fn exactly_one_addend_is_legal_and_every_move_agrees_with_itself() {
    for start in (2..2_000).chain(STARTS.rev().take(10)) {
        let opening = Move::opening(start);
        let legal: Vec<Move> = (-2..=2).filter_map(|addend| opening.reply_adding(addend).ok()).collect();
        assert_eq!(legal, [opening.reply().unwrap()]);
        assert!(opening.play_out().all(|made| made.check_alone().is_ok()));
    }
}

#[test]
fn starts_are_decimal_or_hex_within_the_range() {
    for text in ["56", "056", "0x38", "0X38"] {
        assert_eq!(parse_start(text), Ok(56));
    }
    for text in ["0", "-5", "2147483647", "99999999999999999999", "abc", "1.5", "0x", ""] {
        assert_eq!(parse_start(text), Err(Refusal::BadStart(text.into())));
    }
}

#[test]
fn a_wrong_reply_is_refused_with_its_fault() {
    let opening = Move::opening(56);
    let reply = opening.reply().unwrap();
    assert_eq!(opening.accept(&Move { previous_move_value: 0, ..reply }), Ok(reply));
    for (wrong, words) in [
        (Move { move_value: 18, ..reply }, "the move after 56 is 19, not 18"),
        (Move { player: Player::One, ..reply }, "it is the turn of player 2"),
        (Move { kind: Kind::EndGame, ..reply }, "`type` should be NEXT_MOVE"),
        (Move { previous_move_value: 57, ..reply }, "`previousMoveValue` should be 56"),
    ] {
        assert_eq!(opening.accept(&wrong).unwrap_err().to_string(), words);
    }
}

#[test]
fn moves_read_as_arithmetic() {
    let story: Vec<String> = Move::opening(7).play_out().map(|made| made.to_string()).collect();
    assert_eq!(story, ["player 1 starts with 7", "player 2: (7 - 1) / 3 = 2", "player 1: (2 + 1) / 3 = 1, and wins"]);
}
