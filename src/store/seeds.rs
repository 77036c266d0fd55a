//! Files of proptest's own seeds, as the first release of `tests!` left them.
//!
//! That release saved no input beside a seed if the generator could not read one back, so such a seed
//! is all that a user has of that failure. It must be drawn by the rules of that release.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use proptest::prelude::{RngExt, Strategy};
use proptest::strategy::{Just, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::choice::{Choice, Draw, Kind, Role, Supply, choice_to_float, float_to_choice};
use crate::source::{Source, Traced, tracing};
use crate::support::fingerprint;
use crate::tuning::values::DEFAULT_LARGEST;
use crate::values::{Random, Scale, integers};

/// How many bytes one seed stands for.
const BYTES_PER_SEED: usize = 256;

pub fn load(file: &Path, inputs: &dyn Source) -> Vec<Traced> {
    let draw = |(rng, largest): (TestRng, usize)| {
        let bytes = Just(()).prop_perturb(|(), mut rng| rng.random::<[u8; BYTES_PER_SEED]>());
        let bytes =
            bytes.new_tree(&mut TestRunner::new_with_rng(Config::default(), rng)).ok()?.current();
        let mut random = Random::from_bytes(&bytes, fingerprint(&bytes));
        random.size = first_releases_size(&mut random).min(largest);
        tracing::decode(inputs, Draw::supplied(FirstRelease { scale: None }, random))
    };
    let text = fs::read_to_string(file).unwrap_or_default();
    // That release took a generator that did not state its largest size to have the default.
    let sizes = BTreeSet::from([inputs.largest(), inputs.largest().min(DEFAULT_LARGEST)]);
    let seeds = text.trim_start_matches('\u{feff}').lines().filter_map(generator_in);
    seeds
        .flat_map(|rng| sizes.iter().map(move |&size| (rng.clone(), size)))
        .filter_map(draw)
        .collect()
}

fn first_releases_size(random: &mut Random) -> usize {
    const STEPS: usize = 1 << 16;
    let share = (STEPS - random.below(STEPS)) as f64 / STEPS as f64;
    (4.0 * share.powf(-4.0 / 3.0)) as usize
}

/// Answers as the first release did, wherever today's distributions differ from its.
struct FirstRelease {
    scale: Option<Scale>,
}

impl FirstRelease {
    fn integer(&mut self, random: &mut Random, low: i128, high: i128) -> i128 {
        let scale = *self.scale.get_or_insert_with(|| integers::usual_scale(random));
        integers::at_scale(random, scale, low, high)
    }

    fn float(&mut self, random: &mut Random, low: f64, high: f64) -> f64 {
        let share = random.below(1 << 30) as f64 / f64::from(1 << 30);
        let float = match random.below(4) {
            0 => random.pick(&[0.0, low, high]),
            1 => low * (1.0 - share) + high * share,
            _ => {
                self.integer(random, -1 << 60, 1 << 60) as f64 / random.pick(&[1.0, 2.0, 10.0, 1e9])
            }
        };
        float.max(low).min(high)
    }
}

impl Supply for FirstRelease {
    fn answer(&mut self, request: &Choice, random: &mut Random) -> Option<i128> {
        let Choice { low, high, .. } = *request;
        match request.kind {
            Kind::Length => Some(random.biased(low as usize..=high as usize) as i128),
            Kind::Float => Some(float_to_choice(self.float(
                random,
                choice_to_float(low),
                choice_to_float(high),
            ))),
            Kind::Number => (request.role != Role::Pick).then(|| self.integer(random, low, high)),
        }
    }

    fn is_random(&self) -> bool {
        true
    }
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
