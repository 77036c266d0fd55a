//! `twincheck gen`

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use twincheck::__private::source::{DynInput, Source, erase};
use twincheck::__private::values::{Purpose, Random};

use crate::args::{DEFAULT_MEMORY, GenArgs};
use crate::program::BuildOptions;
use crate::sources::Validator;
use crate::spec::Instance;
use crate::task::read_spec;
use crate::terminal::{output, progress};

const ATTEMPTS: u64 = 1000;
/// Each of these is already a search of its own.
const VALIDATOR_ATTEMPTS: u64 = 20;
/// The size of an input from a spec or a validator, unless one is asked for.
const READABLE_SIZE: usize = 10;

pub(super) fn run(args: &GenArgs) -> anyhow::Result<()> {
    let seed = args.seed.get();
    let text = match (args.problem, &args.validator, &args.input) {
        (Some(puzzle), ..) => legal_input(
            &*erase(puzzle.judge_inputs(args.max_size)),
            args,
            usize::MAX,
            ATTEMPTS,
            |cases| puzzle.is_legal(cases.get::<Vec<_>>()),
        )?,
        (None, Some(validator), _) => from_validator(validator, args)?,
        (None, None, spec) => {
            let inputs = read_spec(spec.as_deref().unwrap_or_default(), args.max_size)?;
            inputs.warnings().iter().for_each(|warning| output::warning(warning));
            match args.largest {
                true => {
                    let input = inputs.largest_input(seed)?;
                    warn_if_small(input.load.size, inputs.largest());
                    input.text
                }
                false => legal_input(
                    &inputs,
                    args,
                    args.max_size.unwrap_or(READABLE_SIZE),
                    ATTEMPTS,
                    |_| true,
                )?,
            }
        }
    };
    if args.seed.is_random() {
        output::note(&format!("seed {seed}"));
    }
    output::print(&text);
    Ok(())
}

fn from_validator(path: &Path, args: &GenArgs) -> anyhow::Result<String> {
    fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        Validator::uses_testlib(path),
        "inputs can be drawn only from a validator in C++ that uses testlib.h"
    );
    let options = BuildOptions {
        memory: DEFAULT_MEMORY << 20,
        stop: progress::catch_interrupts(),
        ..BuildOptions::default()
    };
    let validator = Validator::build(path, &options, args.max_size)?;
    let size = args.max_size.unwrap_or(if args.largest { usize::MAX } else { READABLE_SIZE });
    let is_legal = |input: &DynInput| {
        validator.validate(&input.get::<Instance>().text).is_ok_and(|read| read.is_ok())
    };
    let input = legal_input(&validator, args, size, VALIDATOR_ATTEMPTS, is_legal)
        .map_err(|error| validator.check_can_draw().err().map_or(error, Into::into))?;
    if args.largest {
        let size = validator.validate(&input)?.map_or(0, |input| input.load.size);
        warn_if_small(size, validator.largest());
    }
    Ok(input)
}

fn warn_if_small(size: usize, largest: usize) {
    if 2 * size < largest {
        output::warning(&format!(
            "this input has size {size}; a larger one may be legal, but none was found"
        ));
    }
}

fn legal_input(
    inputs: &dyn Source,
    args: &GenArgs,
    size: usize,
    attempts: u64,
    is_legal: impl Fn(&DynInput) -> bool,
) -> anyhow::Result<String> {
    let purpose = if args.largest { Purpose::Extreme(None) } else { Purpose::Check };
    let draw = |attempt| {
        let random = Random::for_case(args.seed.get(), attempt, size.min(inputs.largest()));
        inputs.invent(&mut random.for_purpose(purpose).into()).filter(&is_legal)
    };
    (0..attempts)
        .find_map(draw)
        .map(|input| inputs.print(&input))
        .context("no legal input of this size was found")
}
