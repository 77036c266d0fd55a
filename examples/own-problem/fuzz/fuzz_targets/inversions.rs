#![no_main]
twincheck::fuzz_target!(own_problem::problem());
