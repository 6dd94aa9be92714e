//! Any text is refused, or is a rule that runs and that can be made again from its definition.
#![no_main]

use warren_life::{Automaton, Options, Universe};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(rule) = text.parse::<Automaton>() else { return };
    assert_eq!(rule.definition().parse::<Automaton>().unwrap(), rule);
    let mut board = Universe { rule, ..Universe::default() };
    board.set(0, 0, 1).unwrap();
    // Running out of memory is an answer too.
    let _ = board.jump(2, &Options { threads: 1, memory_bytes: 1 << 22, ..Options::default() }, &mut |_| ());
});
