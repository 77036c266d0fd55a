//! `twincheck replay`

use std::fs;

use anyhow::{Context, anyhow};

use super::args::ReplayArgs;
use super::{Amend, Status, output, progress, verify};
use crate::harness::{fuzzing, store};

pub(super) fn run(args: &ReplayArgs, amend: Amend) -> anyhow::Result<Status> {
    let (problem, name) = (amend(args.problem.problem()), args.artifact.display());
    let bytes = fs::read(&args.artifact).with_context(|| format!("cannot read {name}"))?;
    let text = crate::program::decode_text(&bytes);
    let sample = match store::is_regression(&text) {
        true => store::parse_regression(&problem, &text)
            .map_err(|reason| anyhow!("cannot replay {name}: {reason}"))?,
        false => {
            output::note(&format!(
                "reading {name} as a fuzzer's bytes; for a judge's input, use `solve`"
            ));
            fuzzing::decode(&problem, &bytes)
                .with_context(|| format!("{name} stands for no input"))?
        }
    };
    let search = progress::interruptible().regressions("proptest-regressions");
    let report = progress::watching(problem.name(), &search, || search.run_one(&problem, sample));
    Ok(verify::present(&[report], args.json))
}
