//! `twincheck replay`

use std::fs;

use anyhow::Context;
use twincheck::__private::search::{Extent, Options};
use twincheck::__private::source::FuzzReader;
use twincheck::__private::{erase_problem, store};
use twincheck::Search;

use super::{Amend, verify};
use crate::args::ReplayArgs;
use crate::program::text::{decode_file, with_plain_line_ends};
use crate::terminal::progress::{self, Progress};
use crate::terminal::{Status, output};

pub(super) fn run(args: &ReplayArgs, amend: Amend) -> anyhow::Result<Status> {
    let (problem, name) = (erase_problem(amend(args.problem.problem())), args.artifact.display());
    let bytes = fs::read(&args.artifact).with_context(|| format!("cannot read {name}"))?;
    let text = with_plain_line_ends(&decode_file(&bytes));
    // Any trace of a header marks a regression file, even a damaged one.
    let input = match text.contains("twincheck") {
        true => store::parse_regression(&*problem.inputs, &text)
            .with_context(|| format!("cannot replay {name}"))?,
        false => {
            output::note(&format!(
                "reading {name} as a fuzzer's bytes; for a judge's input, use `solve`"
            ));
            FuzzReader::new(&problem)
                .decode(&*problem.inputs, &bytes)
                .with_context(|| format!("{name} stands for no input"))?
        }
    };
    progress::catch_interrupts();
    let search = Search::new().regressions("proptest-regressions");
    let options = Options { given: vec![input], extent: Extent::Given, ..Options::default() };
    let report = Progress::default().watch(&problem.name, &search, &problem, options);
    Ok(verify::present(&[report], args.json))
}
