//! `twincheck gen`

use anyhow::Context;

use super::args::GenArgs;
use super::{check, output};
use crate::Generator;
use crate::engine::draw::Random;

const ATTEMPTS: u64 = 1000;
/// The size of a spec's input, unless one is asked for.
const READABLE_SIZE: usize = 10;

pub(super) fn run(args: &GenArgs) -> anyhow::Result<()> {
    let seed = args.seed.get();
    let text = match (args.problem, &args.input) {
        (Some(puzzle), _) => {
            legal_input(&puzzle.judge_inputs(args.max_size), args, usize::MAX, |cases| {
                puzzle.is_legal(cases)
            })?
        }
        (None, spec) => {
            let inputs = check::read_spec(spec.as_deref().unwrap_or_default(), args.max_size)?;
            inputs.warnings().iter().for_each(|warning| output::warning(warning));
            match args.largest {
                true => inputs.largest_input(seed)?.text,
                false => {
                    legal_input(&inputs, args, args.max_size.unwrap_or(READABLE_SIZE), |_| true)?
                }
            }
        }
    };
    if args.seed.is_random() {
        output::note(&format!("seed {seed}"));
    }
    output::print(&text);
    Ok(())
}

fn legal_input<G: Generator>(
    inputs: &G,
    args: &GenArgs,
    size: usize,
    is_legal: impl Fn(&G::Input) -> bool,
) -> anyhow::Result<String> {
    let draw = |attempt| {
        let random = Random::for_case(args.seed.get(), attempt, size.min(inputs.largest()));
        inputs.draw(&mut random.at_full_size(args.largest).into()).filter(&is_legal)
    };
    (0..ATTEMPTS)
        .find_map(draw)
        .map(|input| inputs.print(&input))
        .context("no legal input of this size was found")
}
