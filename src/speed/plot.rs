//! Time against size as text, on logarithmic scales, where a power of the size is a straight line.

use super::growth::{Curve, Point, show_seconds};

const COLUMNS: usize = 56;
const ROWS: usize = 10;
const LABEL_WIDTH: usize = 8;

/// Each curve is drawn in a letter, as a capital where it was measured.
pub(super) fn plot(curves: &[Curve]) -> String {
    let bounds = |of: fn(&Point) -> f64| {
        let values = curves.iter().flat_map(|curve| &curve.points).map(of);
        values.fold([f64::INFINITY, 0.0], |[low, high], value| [low.min(value), high.max(value)])
    };
    let (sizes, times) = (bounds(|point| point.size as f64), bounds(|point| point.seconds));
    let place = |value: f64, [low, high]: [f64; 2], steps: usize| {
        ((value / low).ln() / (high / low).ln() * (steps - 1) as f64).max(0.0)
    };
    let position = |point: &Point| {
        (
            place(point.size as f64, sizes, COLUMNS).round() as usize,
            place(point.seconds, times, ROWS),
        )
    };
    let mut cells = [[' '; COLUMNS]; ROWS];
    let mut mark = |column: usize, height: f64, letter: char| {
        cells[(ROWS - 1).saturating_sub(height.round() as usize)][column.min(COLUMNS - 1)] = letter;
    };
    let lettered = || curves.iter().zip('a'..='z');
    for (curve, letter) in lettered() {
        for pair in curve.points.windows(2) {
            let [(left, from), (right, to)] = [&pair[0], &pair[1]].map(position);
            let height =
                |column| from + (to - from) * (column - left) as f64 / (right - left) as f64;
            (left..right).step_by(2).for_each(|column| mark(column, height(column), letter));
        }
    }
    for (curve, letter) in lettered() {
        for (column, height) in curve.points.iter().map(position) {
            mark(column, height, letter.to_ascii_uppercase());
        }
    }

    let line = |(row, cells): (usize, &[char; COLUMNS])| {
        let label = match row {
            0 => show_seconds(times[1]),
            _ if row == ROWS - 1 => show_seconds(times[0]),
            _ => String::new(),
        };
        format!("{label:>LABEL_WIDTH$} |{}\n", String::from_iter(cells).trim_end())
    };
    let body: String = cells.iter().enumerate().map(line).collect();
    let legend = lettered().map(|(curve, letter)| format!("{letter}: {}", curve.name));
    let (margin, half) = (" ".repeat(LABEL_WIDTH), COLUMNS / 2);
    format!(
        "{body}{margin} +{}\n{margin}  {:<half$}{:>half$}\n{margin}  {}\n",
        "-".repeat(COLUMNS),
        sizes[0],
        sizes[1],
        Vec::from_iter(legend).join("  ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::speed::growth::tests::curve;

    #[test]
    fn a_power_runs_from_corner_to_corner_and_a_constant_is_level() {
        let text = plot(&[curve("square", 0.0, |n| n * n * 1e-8), curve("flat", 0.0, |_| 1e-3)]);
        let lines: Vec<&str> = text.lines().collect();
        assert!(lines[0].starts_with("    1.0s |") && lines[0].ends_with('A'), "{text}");
        assert!(lines[ROWS - 1].starts_with("   1.0µs |A"), "{text}");
        assert_eq!(lines[..ROWS].iter().filter(|it| it.contains('B')).count(), 1);
        assert!(text.ends_with("a: square  b: flat\n"));
    }
}
