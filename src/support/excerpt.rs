//! Long inputs and answers, cut to what fits a screen.

use std::env;
use std::fmt::Debug;
use std::io::{self, IsTerminal};

use pretty_assertions::StrComparison;

use super::folding::folded;

/// Of an answer on one line, so many characters are shown; one within half that needs no pointer.
const COLUMNS: usize = 90;
/// Of an input, so many lines and characters, shared between its start and its end.
const LINES: usize = 30;
const CHARACTERS: usize = 1200;
/// Lines on each side of a difference.
const CONTEXT: usize = 2;
const INDENT: usize = 4;

pub fn wants_colour() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || io::stderr().is_terminal())
}

pub fn cut(value: &dyn Debug) -> String {
    cut_short(&format!("{value:?}"))
}

/// For a print that is much like one which has been shown.
pub fn cut_short(print: &str) -> String {
    without_middle(&folded(print), COLUMNS, LINES)
}

pub fn cut_text(text: &str) -> String {
    without_middle(text.trim_end(), CHARACTERS, LINES)
}

fn without_middle(text: &str, characters: usize, lines: usize) -> String {
    let (places, line_ends) =
        (|| text.char_indices().map(|(at, _)| at), || text.match_indices('\n').map(|(at, _)| at));
    let head = places()
        .nth(characters / 2)
        .into_iter()
        .chain(line_ends().nth(lines / 2).map(|at| at + 1))
        .min();
    let tail =
        places().nth_back(characters / 2).into_iter().chain(line_ends().nth_back(lines / 2)).max();
    let Some((head, tail)) = head.zip(tail).filter(|(head, tail)| head + COLUMNS / 2 < *tail)
    else {
        return text.to_owned();
    };
    let left_out = &text[head..tail];
    let amount = match left_out.lines().count() {
        1 => format!("{} characters", left_out.chars().count()),
        lines => format!("{lines} lines"),
    };
    format!("{} … {amount} … {}", &text[..head], &text[tail..])
}

/// Where two long answers part, and what is around it. Empty for ones that can be read whole.
pub fn first_difference(expected: &dyn Debug, actual: &dyn Debug) -> String {
    let is_short = format!("{expected:?}{actual:?}").len() <= COLUMNS;
    let texts = [format!("{expected:#?}"), format!("{actual:#?}")];
    let [expected, actual] = texts.each_ref().map(|text| text.lines().collect::<Vec<_>>());
    let Some(at) = expected.iter().zip(&actual).position(|(a, b)| a != b).filter(|_| !is_short)
    else {
        return String::new();
    };
    let column = expected[at].chars().zip(actual[at].chars()).take_while(|(a, b)| a == b).count();
    let skipped = if column > COLUMNS / 2 { column - COLUMNS / 4 } else { 0 };
    // If they soon agree again, both parts end at the same line of that, or the diff would show it as a difference.
    let common = expected[at..]
        .iter()
        .rev()
        .zip(actual[at..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let is_local = expected.len().max(actual.len()) - common <= at + 2 * CONTEXT;
    let [expected_part, actual_part] = [&expected, &actual].map(|lines| {
        let end = if is_local { lines.len() - common + CONTEXT } else { at + 1 };
        let shown = &lines[at.saturating_sub(CONTEXT)..lines.len().min(end)];
        let clipped =
            |line: &&str| line.chars().skip(skipped).take(COLUMNS * 2 / 3).collect::<String>();
        shown.iter().map(clipped).collect::<Vec<_>>().join("\n")
    });
    // Where one ends early, the other has the element.
    let longer = if depth(expected[at]) >= depth(actual[at]) { &expected } else { &actual };
    let mut place = path_to(&longer[..=at]);
    if skipped > 0 || place.is_empty() {
        place = format!("{place} column {}", column + 1).trim_start().to_owned();
    }
    let diff = StrComparison::new(&expected_part, &actual_part).to_string();
    // The first line of the diff is a legend, which the heading replaces.
    let diff = diff.split_once('\n').map_or("", |(_, rest)| rest);
    let diff = if wants_colour() { diff.to_owned() } else { without_colour(diff) };
    format!("\nfirst difference at {place} (< expected, > actual):\n{diff}")
}

fn depth(line: &str) -> usize {
    (line.len() - line.trim_start().len()) / INDENT
}

/// The indexes, keys and fields that lead to the last of some lines of `{:#?}`.
fn path_to(lines: &[&str]) -> String {
    let mut steps: Vec<(usize, &str)> = Vec::new();
    for line in lines.iter().filter(|line| !line.trim_start().starts_with([']', ')', '}'])) {
        let index = steps.get(depth(line)).map_or(0, |(index, _)| index + 1);
        steps.truncate(depth(line));
        steps.push((index, line.trim_start()));
    }
    let step = |pair: &[(usize, &str)]| match (pair[0].1.ends_with('{'), pair[1].1.split_once(": "))
    {
        (true, Some((field, _))) if field.starts_with(char::is_alphabetic) => format!(".{field}"),
        (true, Some((key, _))) => format!("[{key}]"),
        _ if pair[0].1.ends_with('(') => format!(".{}", pair[1].0),
        _ => format!("[{}]", pair[1].0),
    };
    steps.windows(2).map(step).collect()
}

fn without_colour(text: &str) -> String {
    let mut parts = text.split('\x1b');
    parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once('m')?.1))).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_difference_is_shown_with_its_place_and_little_else() {
        let rows = |wrong: usize| {
            (0..300).map(|at| vec![at, at + usize::from(at == wrong)]).collect::<Vec<_>>()
        };
        let answer = |wrong| (7, BTreeMap::from([("rows", rows(wrong))]));
        let shown = without_colour(&first_difference(&answer(999), &answer(137)));
        assert!(
            shown.contains(r#"at .1["rows"][137][1] "#) && shown.lines().count() < 10,
            "{shown}"
        );
        assert!(first_difference(&vec![5; 99], &vec![5; 100]).contains("at [99] "));

        let long = |middle| format!("{0}{middle}{0}", "é".repeat(500));
        let shown = without_colour(&first_difference(&long('a'), &long('b')));
        assert!(
            shown.contains("at column 502") && shown.contains("ébé") && shown.len() < 400,
            "{shown}"
        );
        let without = Vec::from_iter((0..100).filter(|&it| it != 50));
        let shown = without_colour(&first_difference(&Vec::from_iter(0..100), &without));
        assert_eq!(
            Vec::from_iter(shown.lines().filter(|line| line.starts_with(['<', '>']))),
            ["<    50,"]
        );
        assert_eq!(first_difference(&[1, 2], &[1, 3]), "");
    }

    #[test]
    fn a_long_text_keeps_its_start_and_its_end() {
        let shown = cut_text(&(0..1000).map(|line| format!("line {line}\n")).collect::<String>());
        assert!(
            shown.starts_with("line 0\n")
                && shown.ends_with("line 999")
                && shown.contains("… 968 lines …"),
            "{shown}"
        );
        assert_eq!(cut(&[1, 2, 3]), "[1, 2, 3]");
    }
}
