//! What more can be learnt about a counterexample, whatever the problem.

use twincheck::__private::problem::RunError;
use twincheck::__private::report::{DynCounterexample, DynReport};
use twincheck::FailureKind;

use super::commentary::Commentary;
use crate::task::{Task, Tested};

/// An input is tiny if it has no more tokens than this, none of them longer.
const TINY_TOKENS: usize = 30;
const TINY_TOKEN: usize = 4;

/// Adds to `commentary` where that has nothing of its own to say.
pub(super) fn add_to(
    commentary: &mut Commentary,
    task: &Task,
    tested: &Tested,
    found: &DynCounterexample,
) {
    commentary.errors = errors(task, tested, found);
    if tested.is_verbatim(&found.text) {
        let habit = untidiness(&found.text);
        commentary.hint =
            Some(format!("It passes on the same values laid out tidily: the file has {habit}."));
    } else if found.fault.kind == FailureKind::Timeout && commentary.hint.is_none() {
        commentary.hint = Some(timeout_advice(&found.text).to_owned());
    } else if found.fault.detail.contains("EOFError") && !found.fault.printed.is_empty() {
        let advice = "It reads past the end of the input. If it waits for a reply, note that interactive problems are not supported.";
        commentary.hint = Some(advice.to_owned());
    }
}

/// An interactive program reads the judge's replies, and so cannot but fail where there are none.
pub(super) fn rule_out_interactive(report: &mut DynReport, tested: &Tested) {
    const UNSUPPORTED: &str = "the program seems interactive, since it prints questions that start with `?`. Interactive problems are not supported";
    let has_no_answer = report.first_failure().is_some_and(|found| found.actual.is_none());
    if tested.has_asked() && has_no_answer {
        (report.error, report.reference_failure) = (Some(UNSUPPORTED.to_owned()), None);
        report.counterexamples.clear();
    } else if tested.has_asked() {
        report.warnings.push(UNSUPPORTED.to_owned());
    }
}

/// What the program says on standard error, beyond what the failure shows already.
fn errors(
    task: &Task,
    tested: &Tested,
    found: &DynCounterexample,
) -> Option<(&'static str, String)> {
    match found.fault.kind {
        FailureKind::WrongAnswer => {
            let errors = tested.observe(&tested.program, found.input.value()).ok()?.excerpt();
            Some(("Standard error", errors)).filter(|(_, errors)| !errors.is_empty())
        }
        FailureKind::Crash if found.fault.detail.starts_with("signal") => {
            let sanitized = task.builder.sanitized(&tested.solution, tested.program.entry())?;
            let Err(RunError::Fault(fault)) = tested.observe(&sanitized, found.input.value())
            else {
                return None;
            };
            let (_, errors) = fault.detail.split_once('\n')?;
            let is_news = errors.contains("Sanitizer")
                || errors.contains("runtime error")
                || !found.fault.detail.contains(errors);
            is_news.then(|| ("With --sanitize", errors.to_owned()))
        }
        _ => None,
    }
}

fn untidiness(file: &str) -> &'static str {
    if file.contains('\r') {
        "carriage returns at its line ends"
    } else if file.lines().any(|line| line.ends_with([' ', '\t'])) {
        "a space at the end of a line"
    } else if file.lines().any(str::is_empty) {
        "a blank line"
    } else if !file.ends_with('\n') {
        "no line end after its last line"
    } else {
        "other spacing, or other spelling of a number"
    }
}

fn timeout_advice(input: &str) -> &'static str {
    let mut tokens = input.split_whitespace();
    match tokens.by_ref().take(TINY_TOKENS).all(|it| it.len() <= TINY_TOKEN)
        && tokens.next().is_none()
    {
        true => {
            "On so small an input, look for an endless loop or recursion, or a search that explodes."
        }
        false => "If the program is only slow, raise --timeout.",
    }
}
