//! `twincheck replay`

use std::fs;

use anyhow::Context;

use super::args::ReplayArgs;
use super::progress::{self, Progress};
use super::{Amend, Status, output, verify};
use crate::Search;
use crate::engine::search::{Extent, Run};
use crate::engine::store;
use crate::entry::fuzz;
use crate::program::text::{decode_file, with_plain_line_ends};

pub(super) fn run(args: &ReplayArgs, amend: Amend) -> anyhow::Result<Status> {
    let (problem, name) = (amend(args.problem.problem()), args.artifact.display());
    let bytes = fs::read(&args.artifact).with_context(|| format!("cannot read {name}"))?;
    let text = with_plain_line_ends(&decode_file(&bytes));
    // Any trace of a header marks a regression file, even a damaged one.
    let sample = match text.contains("twincheck") {
        true => store::parse_regression(&*problem.inputs, &text)
            .with_context(|| format!("cannot replay {name}"))?,
        false => {
            output::note(&format!(
                "reading {name} as a fuzzer's bytes; for a judge's input, use `solve`"
            ));
            fuzz::decode(&problem, &bytes).with_context(|| format!("{name} stands for no input"))?
        }
    };
    progress::catch_interrupts();
    let search = Search::new().regressions("proptest-regressions");
    let run = Run { given: vec![sample], extent: Extent::Given, ..Run::default() };
    let report = Progress::default().watch(problem.name(), &search, &problem, run);
    Ok(verify::present(&[report], args.json))
}
