//! Times by size: the exponent that they grow with, where one solver overtakes another, and a table.

use std::collections::BTreeSet;
use std::time::Duration;

use super::plot::plot;

/// Time beyond start-up is lost in the noise unless it is this part of start-up.
const LEAST_SIGNAL: f64 = 0.5;
/// The exponent is fitted to sizes within this factor of the largest, where lesser terms fade.
const FITTED_SPAN: usize = 16;
/// A solver must be faster by this factor to count as ahead, or noise would decide.
const CLEAR_LEAD: f64 = 1.1;

/// One solver's times.
#[derive(Default)]
pub(crate) struct Curve {
    pub(crate) name: String,
    /// In rising order of size.
    pub(crate) points: Vec<Point>,
    /// The seconds that any run takes.
    pub(crate) start_up: f64,
}

pub(crate) struct Point {
    pub(crate) size: usize,
    pub(crate) seconds: f64,
    /// Shown beside the time.
    pub(crate) remark: String,
}

impl Curve {
    /// The slope of time against size on logarithmic scales. `None` if fewer than two sizes took
    /// clearly longer than start-up.
    pub(crate) fn exponent(&self) -> Option<f64> {
        let largest = self.points.last()?.size;
        let own_time = |point: &Point| point.seconds - self.start_up;
        let clear =
            self.points.iter().rev().take_while(|it| own_time(it) > LEAST_SIGNAL * self.start_up);
        let fitted =
            clear.enumerate().take_while(|(at, it)| *at < 2 || it.size * FITTED_SPAN >= largest);
        let logs: Vec<_> =
            fitted.map(|(_, it)| ((it.size as f64).ln(), own_time(it).ln())).collect();
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            logs.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / logs.len() as f64
        };
        let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
        let slope = mean(&|x, y| (x - mean_x) * (y - mean_y)) / mean(&|x, _| (x - mean_x).powi(2));
        Some(slope).filter(|it| it.is_finite())
    }

    pub(crate) fn at(&self, size: usize) -> Option<&Point> {
        self.points.iter().find(|it| it.size == size)
    }

    /// The size from which it stays ahead of `other`, between the measured sizes if need be.
    fn wins_from(&self, other: &Curve) -> Option<String> {
        let lead =
            |own: &Point| Some((own.size as f64, (other.at(own.size)?.seconds / own.seconds).ln()));
        let leads: Vec<(f64, f64)> = self.points.iter().filter_map(lead).collect();
        let Some(behind) = leads.iter().rposition(|it| it.1 < CLEAR_LEAD.ln()) else {
            return leads.first().map(|it| format!("≤ {}", it.0));
        };
        let Some(&[(small, lag), (large, lead)]) = leads.get(behind..behind + 2) else {
            return Some("not yet".to_owned());
        };
        let size = small * (large / small).powf((lag / (lag - lead)).max(0.0));
        let two_digits: f64 = format!("{size:.1e}").parse().ok()?;
        Some(format!("about {two_digits:.0}"))
    }
}

pub(crate) fn show_seconds(seconds: f64) -> String {
    format!("{:.1?}", Duration::from_secs_f64(seconds))
}

/// A Markdown table with a column for each curve, and a plot. Others race against the first.
pub(crate) fn table_and_plot(curves: &[Curve]) -> String {
    let row = |label: String, cell: &dyn Fn(&Curve) -> Option<String>| -> Vec<String> {
        let cells = curves.iter().map(|curve| cell(curve).unwrap_or_else(|| "-".to_owned()));
        [label].into_iter().chain(cells).collect()
    };
    let sizes: BTreeSet<usize> =
        curves.iter().flat_map(|it| &it.points).map(|it| it.size).collect();
    let time =
        |it: &Point| format!("{} {}", show_seconds(it.seconds), it.remark).trim_end().to_owned();
    let mut rows = vec![row("Size".to_owned(), &|curve| Some(curve.name.clone()))];
    rows.extend(sizes.iter().map(|&size| row(size.to_string(), &|it| it.at(size).map(time))));
    if sizes.len() < 2 {
        return aligned(&rows);
    }
    rows.push(row("Exponent".to_owned(), &|curve| Some(format!("{:.2}", curve.exponent()?))));
    if let [first, _, ..] = curves {
        let wins_from = |it: &Curve| it.wins_from(first).filter(|_| !std::ptr::eq(it, first));
        rows.push(row("Wins from".to_owned(), &wins_from));
    }
    format!("{}\n{}", aligned(&rows), plot(curves))
}

fn aligned(rows: &[Vec<String>]) -> String {
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let line = |cell: &dyn Fn(usize, usize) -> String| {
        format!(
            "|{}|\n",
            Vec::from_iter((0..rows[0].len()).map(|at| cell(at, width(at)))).join("|")
        )
    };
    let mut lines =
        Vec::from_iter(rows.iter().map(|row| line(&|at, width| format!(" {:>width$} ", row[at]))));
    lines.insert(1, line(&|_, width| format!("{:-<width$}-:", "")));
    lines.concat()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(in crate::engine::cost) fn curve(name: &str, start_up: f64, time: fn(f64) -> f64) -> Curve {
        let point = |size: usize| Point {
            size,
            seconds: start_up + time(size as f64),
            remark: String::new(),
        };
        Curve { name: name.to_owned(), points: [10, 100, 1000, 10_000].map(point).into(), start_up }
    }

    #[test]
    fn start_up_does_not_flatten_the_exponent() {
        let exponent =
            |start_up, time| curve("", start_up, time).exponent().map(|it| format!("{it:.2}"));
        assert_eq!(exponent(0.01, |n| n * n * 1e-8).unwrap(), "2.00");
        assert_eq!(exponent(0.0, |n| n * 1e-9).unwrap(), "1.00");
        assert_eq!(exponent(0.02, |n| n * 1e-9), None);
    }

    #[test]
    fn the_crossover_lies_between_the_measured_sizes() {
        let (square, line) = (curve("", 0.0, |n| n * n), curve("", 0.0, |n| 300.0 * n));
        assert_eq!(line.wins_from(&square).unwrap(), "about 300");
        assert_eq!(square.wins_from(&line).unwrap(), "not yet");
        assert_eq!(curve("", 0.0, |n| 290.0 * n).wins_from(&line).unwrap(), "not yet");
        assert_eq!(curve("", 0.0, |n| n).wins_from(&square).unwrap(), "≤ 10");
    }

    #[test]
    fn the_table_has_a_row_for_each_size_and_each_figure() {
        let text = table_and_plot(&[
            curve("slow", 0.0, |n| n * n * 1e-9),
            curve("fast", 0.0, |n| n * 3e-7),
        ]);
        assert_eq!(
            Vec::from_iter(text.lines().skip(5).take(3)),
            [
                "|     10000 | 100.0ms |     3.0ms |",
                "|  Exponent |    2.00 |      1.00 |",
                "| Wins from |       - | about 300 |"
            ]
        );
    }
}
