#![no_main]

use twincheck::problems::Puzzle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for puzzle in Puzzle::all() {
        if let Ok(cases) = puzzle.read(bytes) {
            assert_eq!(puzzle.read(puzzle.print(&cases).as_bytes()).ok(), Some(cases));
        }
    }
});
