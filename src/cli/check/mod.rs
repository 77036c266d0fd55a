//! `twincheck check`: a user's program as one more solver in the pipeline.

mod alone;
mod bench;
mod build;
mod builtin;
mod call;
mod culprit;
mod custom;
mod diagnosis;
mod evidence;
mod folder;
mod origin;
mod parts;
mod reference;
mod report;
mod samples;
mod saved;
mod search;
mod tested;
mod vetting;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Context;

pub(super) use self::evidence::FEW_CASES;
use self::tested::Tested;
use super::Status;
use super::args::{CheckArgs, ProblemName};
use super::progress::{self, Progress};
use crate::engine::search::{Extent, Run};
use crate::input_spec::Inputs;
use crate::program::process;
use crate::program::text::{decode_file, with_plain_line_ends};
use crate::{Input, Problem, Report, Search};

/// The default limit for one run on a small input.
const LEAST_TIMEOUT: Duration = Duration::from_secs(5);

/// Runs `check`, or with `rivals`, `bench`.
pub(super) fn run(args: &CheckArgs, rivals: Option<&[PathBuf]>) -> anyhow::Result<Status> {
    rivals.map(|_| bench::refuse_answers(args)).transpose()?;
    process::adopt_orphans();
    let check =
        Check { args, rivals, stop: progress::catch_interrupts(), progress: Arc::default() };
    let status = match args.problem {
        Some(ProblemName::BuiltIn(puzzle)) => builtin::run(&check, puzzle),
        _ => custom::run(&check),
    };
    process::kill_strays();
    status
}

/// A spec from the command line, or from the file that `@FILE` names.
pub(super) fn read_spec(argument: &str, max_size: Option<usize>) -> anyhow::Result<Inputs> {
    let inputs = match argument.strip_prefix('@') {
        Some(file) => {
            Inputs::new(&with_plain_line_ends(&read_text(Path::new(file))?), file, max_size)
        }
        None => Inputs::new(argument, "--input", max_size),
    };
    Ok(inputs?)
}

/// With its line ends as they are.
fn read_text(path: &Path) -> anyhow::Result<String> {
    Ok(decode_file(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?))
}

struct Check<'a> {
    args: &'a CheckArgs,
    /// Under `bench`, the programs after the first.
    rivals: Option<&'a [PathBuf]>,
    stop: Arc<AtomicBool>,
    progress: Arc<Progress>,
}

impl Check<'_> {
    /// Runs all of `inputs` and nothing else, however long that takes, and shrinks the first that fails.
    fn try_all<I: Input>(
        &self,
        problem: &Problem<I, String>,
        run: Run<'_, I, String>,
        inputs: Vec<I>,
    ) -> Report<I, String> {
        let search = self.args.search.search(None).cases(inputs.len() as u64);
        let given = inputs.into_iter().map(Into::into).collect();
        self.watch(&search, problem, Run { given, extent: Extent::Given, ..run })
    }

    /// Runs the `--from` input in its tidy form, which can be shrunk, and then as `file` has it.
    fn try_file<'r, I: Input>(
        &self,
        problem: &Problem<I, String>,
        run: impl Fn() -> Run<'r, I, String>,
        tested: &Tested<I>,
        (input, file): &(I, String),
    ) -> Report<I, String> {
        let report = self.try_all(problem, run(), vec![input.clone()]);
        if !report.agreed() || !tested.sends_verbatim(input, file) {
            return report;
        }
        let mut report = self.try_all(problem, run(), vec![input.clone()]);
        for found in &mut report.counterexamples {
            found.text = tested.text_and_time(found.input()).0;
        }
        report
    }

    fn watch<I: Input>(
        &self,
        search: &Search,
        problem: &Problem<I, String>,
        run: Run<'_, I, String>,
    ) -> Report<I, String> {
        let label = self.args.program.to_string_lossy();
        self.progress.watch(&label, search, problem, Run { is_costly: true, ..run })
    }
}
