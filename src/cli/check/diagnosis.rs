//! What more can be learnt about a counterexample, whatever the problem.

use super::Check;
use super::report::Commentary;
use super::tested::Tested;
use crate::engine::solver::Halt;
use crate::program::Language;
use crate::{Counterexample, FailureKind};

/// An input is tiny if it has no more tokens than this, none of them longer.
const TINY_TOKENS: usize = 30;
const TINY_TOKEN: usize = 4;

/// Adds to `commentary` where that has nothing of its own to say.
pub(super) fn add_to<I>(
    commentary: &mut Commentary,
    check: &Check<'_>,
    tested: &Tested<I>,
    found: &Counterexample<I, String>,
) {
    commentary.errors = errors(check, tested, found);
    if tested.is_verbatim(&found.text) {
        let habit = untidiness(&found.text);
        commentary.hint =
            Some(format!("It passes on the same values laid out tidily: the file has {habit}."));
    } else if found.kind() == FailureKind::Timeout && commentary.hint.is_none() {
        commentary.hint = Some(timeout_advice(&found.text).to_owned());
    }
}

/// What the program says on standard error, beyond what the failure shows already.
fn errors<I>(
    check: &Check<'_>,
    tested: &Tested<I>,
    found: &Counterexample<I, String>,
) -> Option<(&'static str, String)> {
    let running = &check.args.running;
    let is_c = matches!(Language::of(&check.args.program), Some(Language::C | Language::Cpp));
    let may_sanitize = is_c && running.run.is_none() && !running.sanitize;
    match found.kind() {
        FailureKind::WrongAnswer => {
            let errors = tested.run_build(&tested.program, found.input()).ok()?.excerpt();
            Some(("Standard error", errors)).filter(|(_, errors)| !errors.is_empty())
        }
        FailureKind::Crash if may_sanitize && found.fault.detail.starts_with("signal") => {
            let sanitized = check.build_sanitized(tested.program.entry())?;
            let Err(Halt::Fault(fault)) = tested.run_build(&sanitized, found.input()) else {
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
