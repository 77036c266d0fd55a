//! Whether two outputs are the same, token by token, as judges compare them.

use bigdecimal::BigDecimal;
use std::sync::Mutex;
use twincheck::__private::problem::{Fault, RunError};
use twincheck::__private::support::lock;
use twincheck::FailureKind;

use super::text::{is_invisible, without_invisibles};
use super::value::spaced_value;

/// Numbers with a longer exponent are not worked out, which could take all the memory there is.
const LARGEST_EXPONENT: u64 = 5000;
/// The tolerance that most problems with real answers have.
const USUAL_TOLERANCE: f64 = 1e-6;
/// In an output with more tokens than this, the one that differs is pointed out.
const TOKENS_AT_A_GLANCE: usize = 8;

/// What may differ between two tokens. By default, nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Leeway {
    /// How much numbers may differ absolutely, and how much relatively. Either will do.
    pub(crate) tolerance: Option<[f64; 2]>,
    pub(crate) ignores_case: bool,
}

/// Compares outputs by their tokens, and keeps an eye on how those are laid out.
#[derive(Default)]
pub(crate) struct Outputs {
    pub(crate) leeway: Leeway,
    /// Whether another layout is a wrong answer.
    is_exact: bool,
    /// Of those that have been let through, the one in the shortest output, after that length.
    layout_difference: Mutex<Option<(usize, String)>>,
}

impl Outputs {
    pub(crate) fn new(leeway: Leeway, is_exact: bool) -> Self {
        Outputs { leeway, is_exact, ..Outputs::default() }
    }

    pub(crate) fn compare(&self, expected: &str, actual: &str) -> Result<(), RunError> {
        self.leeway.compare(expected, actual)?;
        let Some(difference) = layout_difference(expected, actual) else { return Ok(()) };
        if self.is_exact {
            let fault = Fault::new(
                FailureKind::WrongAnswer,
                format!("Only spaces or line ends differ: {difference}."),
            );
            return Err(Fault { is_cosmetic: true, ..fault }.into());
        }
        let kept = &mut *lock(&self.layout_difference);
        *kept = kept.take().into_iter().chain([(expected.len(), difference)]).min();
        Ok(())
    }

    /// A difference of layout since the last call.
    pub(crate) fn take_layout_difference(&self) -> Option<String> {
        lock(&self.layout_difference).take().map(|(_, difference)| difference)
    }
}

/// The first line whose spaces differ, of two outputs that have the same tokens. Spaces at the end of a
/// line and blank lines at the end do not count.
fn layout_difference(expected: &str, actual: &str) -> Option<String> {
    fn spaces(line: &str) -> impl Iterator<Item = &str> {
        let line = line.trim_ascii_end();
        let indent = &line[..line.len() - line.trim_ascii_start().len()];
        let gaps = line
            .trim_ascii_start()
            .split(|c: char| !c.is_ascii_whitespace())
            .filter(|gap| !gap.is_empty());
        [indent].into_iter().chain(gaps).chain(line.is_empty().then_some("\n"))
    }
    let lines = (1..).zip(expected.trim_ascii_end().lines().zip(actual.trim_ascii_end().lines()));
    let mut differing =
        lines.filter(|(_, (wanted, found))| wanted != found && !spaces(wanted).eq(spaces(found)));
    let (number, (wanted, found)) = differing.next()?;
    Some(format!("line {number} is `{found:.40}`, where `{wanted:.40}` is expected"))
}

fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_ascii_whitespace() || c == '\x0b').filter(|token| !token.is_empty())
}

fn number(token: &str) -> Option<BigDecimal> {
    // `f64` settles what a number looks like; the other type would take `1_000` too.
    token.parse::<f64>().ok()?;
    let number: BigDecimal = token.parse().ok()?;
    (number.fractional_digit_count().unsigned_abs() <= LARGEST_EXPONENT).then_some(number)
}

fn is_close(expected: &str, actual: &str, tolerance: [f64; 2]) -> Option<bool> {
    let (expected, actual) = (number(expected)?, number(actual)?);
    // By way of its shortest text, the tolerance is the decimal that the user wrote.
    let [absolute, relative] = tolerance.map(|error| number(&format!("{error:e}")));
    let allowed = absolute?.max(relative? * expected.abs());
    Some((expected - actual).abs() <= allowed)
}

impl Leeway {
    fn allows(self, expected: &str, actual: &str) -> bool {
        let is_same = expected == actual
            || self.ignores_case && expected.to_lowercase() == actual.to_lowercase();
        match self.tolerance {
            None => is_same,
            // A name such as `Nan` is a word; these are how programs print the number.
            Some(_) if is_same => !["nan", "-nan", "NaN"].contains(&expected),
            Some(tolerance) => is_close(expected, actual, tolerance) == Some(true),
        }
    }

    /// The index of the first token that differs, or that only one side has.
    pub(crate) fn first_difference(self, expected: &str, actual: &str) -> Option<usize> {
        let padded = |text| tokens(text).map(Some).chain([None]);
        padded(expected).zip(padded(actual)).position(|pair| match pair {
            (Some(expected), Some(actual)) => !self.allows(expected, actual),
            (expected, actual) => expected != actual,
        })
    }

    pub(crate) fn compare(self, expected: &str, actual: &str) -> Result<(), RunError> {
        let Some(at) = self.first_difference(expected, actual) else {
            return Ok(());
        };
        let [wanted, found] = [expected, actual].map(|text| {
            tokens(text).nth(at).map_or("nothing".into(), |token| format!("`{token:.40}`"))
        });
        let cosmetic = self.cosmetic_difference(expected, actual);
        let detail = match cosmetic {
            Some(difference) => difference.to_owned(),
            None if wanted == found
                && self.tolerance.is_some()
                && wanted.len() <= "`-nan`".len() =>
            {
                format!("Both print {found}, which is not a number and is close to none.")
            }
            None if tokens(expected).nth(TOKENS_AT_A_GLANCE).is_some() => {
                format!("Token {} should be {wanted}, but is {found}.", at + 1)
            }
            None => String::new(),
        };
        let fault = Fault::new(FailureKind::WrongAnswer, detail);
        Err(Fault { is_cosmetic: cosmetic.is_some(), ..fault }.into())
    }

    /// For what two functions return.
    pub(crate) fn compare_values(self, expected: &str, actual: &str) -> Result<(), RunError> {
        self.compare(&spaced_value(expected), &spaced_value(actual)).map_err(|mut error| {
            // Brackets and commas count as tokens here, so a token's number would mislead.
            if let RunError::Fault(fault) = &mut error
                && !fault.is_cosmetic
            {
                fault.detail.clear();
            }
            error
        })
    }

    /// What to say of outputs that differ in form alone.
    fn cosmetic_difference(self, expected: &str, actual: &str) -> Option<&'static str> {
        let would_pass = |leeway: Leeway| leeway.first_difference(expected, actual).is_none();
        let has_fraction =
            |text| tokens(text).any(|token| token.contains(['.', 'e']) && number(token).is_some());
        if lacks_only_prefixes(expected, actual) {
            Some("The `#1`, `#2`, ... prefixes are missing. Add them, and check again.")
        } else if [expected, actual].iter().any(|text| text.contains(is_invisible))
            && self
                .first_difference(&without_invisibles(expected), &without_invisibles(actual))
                .is_none()
        {
            Some(
                "Only an invisible character differs, such as a no-break space or a byte-order mark.",
            )
        } else if would_pass(Leeway { ignores_case: true, ..self }) {
            Some(
                "Only capital and small letters differ. If the judge allows that, add --ignore-case.",
            )
        } else if self.tolerance.is_none()
            && would_pass(Leeway { tolerance: Some([USUAL_TOLERANCE; 2]), ..self })
            && has_fraction(expected) | has_fraction(actual)
        {
            Some(
                "The numbers are equal or nearly so. If the judge allows that, add --tolerance 1e-6.",
            )
        } else {
            None
        }
    }
}

fn lacks_only_prefixes(expected: &str, actual: &str) -> bool {
    expected.starts_with('#')
        && tokens(expected).filter(|token| !token.starts_with('#')).eq(tokens(actual))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spaces_at_the_ends_are_no_difference_of_layout() {
        assert_eq!(layout_difference("1 2\n3\n", "1 2 \r\n3\n\n"), None);
        assert_eq!(layout_difference("1.0 YES\n", "1.000 yes"), None);
        for (actual, line) in [
            ("1  2\n3\n", 1),
            ("1\t2\n3\n", 1),
            ("1 2 3\n", 1),
            ("1 2\n 3\n", 2),
            ("1 2\n\n3\n", 2),
            ("\n1 2\n3", 1),
        ] {
            let difference = layout_difference("1 2\n3\n", actual).unwrap();
            assert!(difference.starts_with(&format!("line {line} ")), "{actual:?}");
        }
    }

    #[test]
    fn white_space_does_not_matter_but_every_token_does() {
        let difference = |expected, actual| Leeway::default().first_difference(expected, actual);
        assert_eq!(difference("1 2\n", " 1\r\n2"), None);
        assert_eq!(difference("1 2", "1 2 3"), Some(2));
        assert_eq!(difference("1 2", "1"), Some(1));
        assert_eq!(difference("1", "1.0"), Some(0));
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_exact() {
        let (huge, next) = (format!("1{:0400}", 0), format!("1{:0400}", 1));
        for (tolerance, expected, actual, agree) in [
            (0.0, huge.as_str(), next.as_str(), false),
            (1e-6, &huge, &next, true),
            (0.0, "0.1", "0.10000000000000000001", false),
            (0.0, "-0.50", "-.5", true),
            (1e-6, "0.5", "0.500001", true),
            (1e-6, "1e9", "1000000500", true),
            (1e-6, "0.5", "0.5000011", false),
            (1e-6, "0.5", "nan", false),
            (1e-6, "nan", "nan", false),
            (1e-6, "inf", "1", false),
            (1e-6, "1", "1e999999999999", false),
        ] {
            let leeway = Leeway { tolerance: Some([tolerance; 2]), ..Leeway::default() };
            assert_eq!(leeway.compare(expected, actual).is_ok(), agree, "{expected} {actual}");
        }
    }

    #[test]
    fn a_flag_is_advised_only_where_it_would_help() {
        let advice =
            |expected, actual| Leeway::default().compare(expected, actual).unwrap_err().to_string();
        assert!(advice("YES", "Yes").contains("--ignore-case"));
        assert!(advice("0.5", "0.500000").contains("--tolerance"));
        assert_eq!([advice("YES 1", "Yes 2"), advice("1000000007", "1000000008")], ["", ""]);
    }
}
