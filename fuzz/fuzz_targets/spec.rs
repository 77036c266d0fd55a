#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| twincheck::__private::exercise_spec(text));
