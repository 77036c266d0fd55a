#![no_main]

#[path = "../../tests/problems/mod.rs"]
mod problems;

twincheck::fuzz_target!(problems::inversions());
