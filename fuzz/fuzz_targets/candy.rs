#![no_main]

twincheck::fuzz_target!(twincheck_fuzz::amend(twincheck::problems::candy()));
