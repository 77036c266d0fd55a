//! The flags of `check` and `bench`, resolved.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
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
use crate::package::{Package, Solution};
use crate::program::compare::{Leeway, Outputs};
use crate::program::{CheckerStyle, function, process};
use crate::terminal::progress::{self, Progress};

/// The problem that a program is held to.
pub(crate) enum Subject {
    BuiltIn(&'static Puzzle),
    Own(Box<Files>),
}

pub(crate) struct Task {
    /// There is at least one.
    pub(crate) solutions: Vec<Solution>,
    /// Whether those are all that the problem's folder has, each with a promise.
    pub(crate) is_whole_folder: bool,
    pub(crate) subject: Subject,
    /// The one input to run, in place of a search.
    pub(crate) from: Option<PathBuf>,
    /// The function that the programs define, as `--call` names it.
    pub(crate) call: Option<String>,
    pub(crate) outputs: Arc<Outputs>,
    pub(crate) checker_style: CheckerStyle,
    pub(crate) builder: Builder,
    /// The limit for one run, once the user or the package has chosen it.
    pub(crate) timeout: Arc<OnceLock<Duration>>,
    /// The search with no budget of time, and the budget that one program would get.
    search: Search,
    pub(crate) time: Option<Duration>,
    /// Whether several programs must share that.
    pub(crate) is_time_shared: bool,
    pub(crate) seed: u64,
    pub(crate) max_size: Option<usize>,
    pub(crate) saved: Saved,
    pub(crate) is_json: bool,
    pub(crate) progress: Progress,
}

impl Task {
    /// Without `wants_answers`, a folder's reference and samples are left out.
    pub(crate) fn new(args: &CheckArgs, wants_answers: bool) -> anyhow::Result<Task> {
        let given = |package: &Package| {
            Vec::from_iter(args.programs.iter().map(|path| package.named(path)))
        };
        let no_package = Package::default();
        let (subject, solutions) = match args.problem {
            Some(ProblemName::BuiltIn(puzzle)) => {
                refuse_other_parts(args)?;
                (Subject::BuiltIn(puzzle), given(&no_package))
            }
            _ => {
                let files = Files::of(args, wants_answers)?;
                let solutions = if args.programs.is_empty() {
                    files.package.solutions.clone()
                } else {
                    given(&files.package)
                };
                (Subject::Own(Box::new(files)), solutions)
            }
        };
        let Some(first) = solutions.first() else { bail!("there is no program to run: name one") };
        let package = if let Subject::Own(files) = &subject { &files.package } else { &no_package };
        let builder = Builder::new(args, &first.path, package, progress::catch_interrupts())?;
        let leeway = Leeway {
            tolerance: args.tolerance.map(|error| [error; 2]).or(package.leeway.tolerance),
            ignores_case: args.ignore_case || package.leeway.ignores_case,
        };
        let timeout =
            args.running.timeout.or(package.time_limit).map_or_else(OnceLock::new, OnceLock::from);
        process::adopt_orphans();
        Ok(Task {
            outputs: Arc::new(Outputs::new(leeway, args.exact || package.is_exact)),
            checker_style: if args.checker.is_none() && package.checker.is_some() {
                package.checker_style
            } else {
                args.checker_style
            },
            solutions,
            is_whole_folder: args.programs.is_empty(),
            subject,
            from: args.from.clone(),
            call: args.call.clone(),
            builder,
            timeout: Arc::new(timeout),
            search: args.search.search(None),
            time: args.search.time(),
            is_time_shared: args.search.is_time_given(),
            seed: args.search.seed.get(),
            max_size: args.search.max_size.filter(|_| args.from.is_none()),
            saved: Saved::new(!args.search.no_save),
            is_json: args.search.json,
            progress: Progress::default(),
        })
    }

    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.timeout.get().copied()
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

    /// Advice for programs that look like functions, if they were not called as such.
    pub(crate) fn call_hint(&self) -> Option<String> {
        let Subject::Own(files) = &self.subject else { return None };
        let programs = [&self.solutions[0].path].into_iter().chain(&files.reference);
        programs.filter(|_| self.call.is_none()).find_map(|path| function::call_hint(path))
    }

    pub(crate) fn with_call_hint(&self, error: anyhow::Error) -> anyhow::Error {
        let hint = self.call_hint().map(|hint| format!("\n{hint}"));
        anyhow!("{error:#}{}", hint.unwrap_or_default())
    }

    /// The search, with `time` as its budget.
    pub(crate) fn search(&self, time: Option<Duration>) -> Search {
        time.into_iter().fold(self.search.clone(), Search::time)
    }

    /// Runs all of `inputs` and nothing else, however long that takes, and shrinks the first that fails.
    pub(crate) fn run_only(&self, problem: &DynProblem, inputs: Vec<DynInput>) -> DynReport {
        self.run_given("given inputs", problem, inputs, true)
    }

    pub(crate) fn run_given(
        &self,
        phase: &str,
        problem: &DynProblem,
        inputs: Vec<DynInput>,
        shrinks: bool,
    ) -> DynReport {
        let search = self.search(None).cases(inputs.len() as u64);
        self.run(
            phase,
            (problem, &search),
            inputs,
            Options { extent: Extent::Given, shrinks, ..Options::default() },
        )
    }

    /// Runs `given`, and then by default drawn inputs for as long as the search allows.
    pub(crate) fn run(
        &self,
        phase: &str,
        (problem, search): (&DynProblem, &Search),
        given: Vec<DynInput>,
        options: Options<'_>,
    ) -> DynReport {
        let options = Options { given: given.into_iter().map(Into::into).collect(), ..options };
        self.progress.watch(
            &format!("{}, {phase}", problem.candidates[0].0),
            search,
            problem,
            options,
        )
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
