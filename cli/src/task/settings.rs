//! The flags of `check` and `bench`, resolved.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, bail};
use twincheck::__private::problem::DynProblem;
use twincheck::__private::report::DynReport;
use twincheck::__private::search::{Extent, Options};
use twincheck::__private::source::DynInput;
use twincheck::Search;
use twincheck::problems::Puzzle;

use super::build::Builder;
use super::folder::Files;
use super::saved::Saved;
use crate::args::{CheckArgs, ProblemName};
use crate::program::compare::{Leeway, Outputs};
use crate::program::{CheckerStyle, process};
use crate::terminal::progress::{self, Progress};

/// The problem that a program is held to.
pub(crate) enum Subject {
    BuiltIn(&'static Puzzle),
    Own(Box<Files>),
}

pub(crate) struct Task {
    pub(crate) program: PathBuf,
    pub(crate) subject: Subject,
    /// The one input to run, in place of a search.
    pub(crate) from: Option<PathBuf>,
    /// The function that the programs define, as `--call` names it.
    pub(crate) call: Option<String>,
    pub(crate) outputs: Arc<Outputs>,
    pub(crate) checker_style: CheckerStyle,
    pub(crate) builder: Builder,
    /// The limit for one run, if the user chose it.
    pub(crate) timeout: Option<Duration>,
    /// The search with no budget of time, and that budget.
    search: Search,
    pub(crate) time: Option<Duration>,
    pub(crate) seed: u64,
    pub(crate) max_size: Option<usize>,
    pub(crate) saved: Saved,
    pub(crate) is_json: bool,
    pub(crate) progress: Progress,
}

impl Task {
    /// Without `wants_answers`, a folder's reference and samples are left out.
    pub(crate) fn new(args: &CheckArgs, wants_answers: bool) -> anyhow::Result<Task> {
        let subject = match args.problem {
            Some(ProblemName::BuiltIn(puzzle)) => {
                refuse_other_parts(args)?;
                Subject::BuiltIn(puzzle)
            }
            _ => Subject::Own(Box::new(Files::of(args, wants_answers)?)),
        };
        let builder = Builder::new(args, progress::catch_interrupts())?;
        process::adopt_orphans();
        Ok(Task {
            program: args.program.clone(),
            subject,
            from: args.from.clone(),
            call: args.call.clone(),
            outputs: Arc::new(Outputs::new(
                Leeway { tolerance: args.tolerance, ignores_case: args.ignore_case },
                args.exact,
            )),
            checker_style: args.checker_style,
            builder,
            timeout: args.running.timeout,
            search: args.search.search(None),
            time: args.search.time(),
            seed: args.search.seed.get(),
            max_size: args.search.max_size.filter(|_| args.from.is_none()),
            saved: Saved::new(!args.search.no_save),
            is_json: args.search.json,
            progress: Progress::default(),
        })
    }

    /// Adds what has come up outside the search, and what the comparison has let through.
    pub(crate) fn add_warnings(&self, report: &mut DynReport) {
        if let Subject::Own(files) = &self.subject {
            report.warnings.extend(files.warnings.iter().cloned());
        }
        report.warnings.extend(self.saved.warning());
        if let Some(difference) =
            self.outputs.take_layout_difference().filter(|_| report.is_clean())
        {
            report.is_lenient = true;
            report.warnings.push(format!("the answers agree only token by token: {difference}. If spaces and line ends count, add --exact"));
        }
    }

    pub(crate) fn call_hint(&self) -> Option<String> {
        let Subject::Own(files) = &self.subject else { return None };
        files.call_hint(&self.program, self.call.is_some())
    }

    pub(crate) fn with_call_hint(&self, error: anyhow::Error) -> anyhow::Error {
        let hint = self.call_hint().map(|hint| format!("\n{hint}"));
        anyhow!("{error:#}{}", hint.unwrap_or_default())
    }

    /// The search, with `time` as its budget.
    pub(crate) fn search(&self, time: Option<Duration>) -> Search {
        time.into_iter().fold(self.search.clone(), Search::time)
    }

    /// Runs `given`, and then drawn inputs for as long as `time` and `--cases` allow.
    pub(crate) fn run(
        &self,
        problem: &DynProblem,
        given: Vec<DynInput>,
        time: Option<Duration>,
    ) -> DynReport {
        self.watch(&self.search(time), problem, given, Extent::Endless)
    }

    /// Runs all of `inputs` and nothing else, however long that takes, and shrinks the first that fails.
    pub(crate) fn run_only(&self, problem: &DynProblem, inputs: Vec<DynInput>) -> DynReport {
        self.watch(&self.search(None).cases(inputs.len() as u64), problem, inputs, Extent::Given)
    }

    fn watch(
        &self,
        search: &Search,
        problem: &DynProblem,
        given: Vec<DynInput>,
        extent: Extent,
    ) -> DynReport {
        let given = given.into_iter().map(Into::into).collect();
        let options = Options { given, extent, ..Options::default() };
        self.progress.watch(&self.program.to_string_lossy(), search, problem, options)
    }
}

/// However a task ends, nothing that it started is left running.
impl Drop for Task {
    fn drop(&mut self) {
        process::kill_strays();
    }
}

/// A built-in problem has its own reference, inputs and comparison.
fn refuse_other_parts(args: &CheckArgs) -> anyhow::Result<()> {
    let flags = [
        ("--reference", args.reference.is_some()),
        ("--input", args.input.is_some()),
        ("--generator", args.generator.is_some()),
        ("--validator", args.validator.is_some()),
        ("--checker", args.checker.is_some() || args.checker_style != CheckerStyle::default()),
        ("--samples", args.samples.is_some()),
        ("--call", args.call.is_some()),
        ("--tolerance", args.tolerance.is_some()),
        ("--ignore-case", args.ignore_case),
    ];
    match flags.into_iter().find(|&(_, is_given)| is_given) {
        Some((flag, _)) => bail!(
            "{flag} cannot be used with a built-in --problem; for a folder of that name, write ./NAME"
        ),
        None => Ok(()),
    }
}
