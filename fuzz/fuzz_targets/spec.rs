#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| twincheck_cli::exercise_spec(text));
