//! Whether a program's output is acceptable: token by token as judges do, or by a checker.

use std::time::Duration;

use super::{Job, Program, ProgramError};
use crate::FailureKind;
use crate::engine::solver::{Fault, Halt, Mode};

fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_ascii_whitespace() || c == '\x0b').filter(|token| !token.is_empty())
}

fn wrong(detail: impl Into<String>) -> Halt {
    Halt::Fault(Fault::new(FailureKind::WrongAnswer, detail))
}

/// The index of the first token that differs, or that only one side has. With a `tolerance`,
/// numbers may differ by that much, absolutely or relatively.
pub(crate) fn first_difference(
    expected: &str,
    actual: &str,
    tolerance: Option<f64>,
) -> Option<usize> {
    let close = |expected: &str, actual: &str| {
        // Large integers that differ can be the same float.
        let exact = expected
            .parse::<i128>()
            .ok()
            .zip(actual.parse().ok())
            .map(|(a, b)| a.abs_diff(b) as f64);
        let (expected, actual) = (expected.parse::<f64>().ok()?, actual.parse::<f64>().ok()?);
        // The slack lets a difference of exactly the tolerance pass despite binary rounding.
        let allowed = tolerance? * expected.abs().max(1.0) * (1.0 + 1e-9);
        Some(expected.is_finite() && exact.unwrap_or((expected - actual).abs()) <= allowed)
    };
    let padded = |text| tokens(text).map(Some).chain([None]);
    padded(expected).zip(padded(actual)).position(|pair| match pair {
        (Some(expected), Some(actual)) => {
            expected != actual && close(expected, actual) != Some(true)
        }
        (expected, actual) => expected != actual,
    })
}

pub(crate) fn by_tokens(expected: &str, actual: &str, tolerance: Option<f64>) -> Result<(), Halt> {
    let Some(at) = first_difference(expected, actual, tolerance) else {
        return Ok(());
    };
    let [wanted, found] = [expected, actual]
        .map(|text| tokens(text).nth(at).map_or("nothing".into(), |it| format!("`{it:.40}`")));
    Err(wrong(if lacks_only_prefixes(expected, actual) {
        "The numbers are right; only the `#1`, `#2`, ... prefixes are missing.".to_owned()
    } else if tokens(expected).nth(8).is_some() {
        format!("Token {} should be {wanted}, but is {found}.", at + 1)
    } else {
        String::new()
    }))
}

pub(crate) fn lacks_only_prefixes(expected: &str, actual: &str) -> bool {
    expected.starts_with('#')
        && tokens(expected).filter(|token| !token.starts_with('#')).eq(tokens(actual))
}

/// Calls a checker as testlib's are called, and reads its exit code as testlib means it.
pub(crate) fn by_checker(
    checker: &Program,
    time: Duration,
    input: &str,
    expected: &str,
    actual: &str,
) -> Result<(), Halt> {
    let ask = |output: &str, mode| {
        let files =
            [("checker.input", input), ("checker.output", output), ("checker.answer", expected)];
        let job = Job {
            files: &files,
            arguments: &files.map(|(name, _)| name),
            ..Job::new("", time, mode)
        };
        let broken = |why| ProgramError::CheckerFailed {
            name: checker.name().into(),
            why,
            input: input.into(),
        };
        let finished = checker.run(&job).map_err(|halt| broken(halt.to_string()))?;
        let comment = format!("{}\n{:.300}", finished.errors, finished.output).trim().to_owned();
        match finished.status.code() {
            Some(0) => Ok(None),
            // Wrong answer, presentation error, extra output, partial score, early end of file.
            Some(1 | 2 | 4 | 7 | 8) if !finished.shows_own_bug() => Ok(Some(comment)),
            _ => Err(broken(format!("{}\n{comment}", finished.status))),
        }
    };
    if matches!(ask(actual, Mode::Quick), Ok(None)) {
        return Ok(());
    }
    let Some(comment) = ask(actual, Mode::Exact)? else {
        checker.go_cold();
        return Ok(());
    };
    // A checker that crashes also exits with 1, and would reject anything.
    match ask(expected, Mode::Exact)? {
        None => Err(wrong(format!("The checker says: {comment}"))),
        Some(comment) => Err(ProgramError::CheckerRejectsReference {
            name: checker.name().into(),
            comment,
            input: input.into(),
        }
        .into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_space_does_not_matter_but_every_token_does() {
        assert_eq!(first_difference("1 2\n", " 1\r\n2", None), None);
        assert_eq!(first_difference("1 2", "1 2 3", None), Some(2));
        assert_eq!(first_difference("1 2", "1", None), Some(1));
        assert_eq!(first_difference("1", "1.0", None), Some(0));
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_never_passes_nan() {
        let agree = |expected, actual| first_difference(expected, actual, Some(1e-6)).is_none();
        assert_eq!(
            first_difference("1000000000000000000", "1000000000000000001", Some(0.0)),
            Some(0)
        );
        assert!(agree("0.5", "0.500001") && agree("1e9", "1000000500"));
        assert!(!agree("0.5", "0.500002") && !agree("0.5", "nan") && !agree("inf", "1"));
    }
}
