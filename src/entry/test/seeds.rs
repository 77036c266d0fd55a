//! Files of proptest's own seeds, which users may still have beside their saved inputs.

use std::fs;
use std::path::Path;

use proptest::prelude::{RngExt, Strategy};
use proptest::strategy::{Just, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::engine::draw::Random;
use crate::engine::sample::{Sample, Traced};
use crate::engine::{Output, fingerprint, shrink};
use crate::{Input, Problem};

/// How many bytes one seed stands for.
const BYTES_PER_SEED: usize = 256;

pub(super) fn inputs<I: Input, O: Output>(
    problem: &Problem<I, O>,
    file: &Path,
) -> Vec<Traced<Sample<I>>> {
    let draw = |rng| {
        let bytes = Just(()).prop_perturb(|(), mut rng| rng.random::<[u8; BYTES_PER_SEED]>());
        let bytes =
            bytes.new_tree(&mut TestRunner::new_with_rng(Config::default(), rng)).ok()?.current();
        let random =
            Random::new(&bytes, fingerprint(&bytes), 0).with_random_size(problem.inputs.largest());
        let (input, trace) = shrink::record(&*problem.inputs, &mut random.into());
        Some(Traced { input: input?, trace: Some(trace) })
    };
    let text = fs::read_to_string(file).unwrap_or_default();
    text.trim_start_matches('\u{feff}').lines().filter_map(generator_in).filter_map(draw).collect()
}

/// `cc` and 32 bytes in hexadecimal, or `xs` and four numbers.
fn generator_in(line: &str) -> Option<TestRng> {
    match line.split('#').next()?.split_whitespace().collect::<Vec<_>>()[..] {
        ["cc", hex] => {
            let byte = |at: usize| u8::from_str_radix(hex.get(2 * at..2 * at + 2)?, 16).ok();
            Some(TestRng::from_seed(
                RngAlgorithm::ChaCha,
                &(0..32).map(byte).collect::<Option<Vec<u8>>>()?,
            ))
        }
        ["xs", a, b, c, d] => {
            let words = [a, b, c, d].map(|word| word.parse().ok().map(u32::to_le_bytes));
            Some(TestRng::from_seed(
                RngAlgorithm::XorShift,
                words.into_iter().collect::<Option<Vec<_>>>()?.as_flattened(),
            ))
        }
        _ => None,
    }
}
