//! Times by size as a table.

use std::collections::BTreeSet;

use super::growth::{Curve, Point, show_seconds};
use super::plot::plot;

/// A heading, and the cell for a size.
pub type Column<'a> = (&'a str, &'a dyn Fn(usize) -> Option<String>);

/// A Markdown table with a column for each curve, and a plot. Others race against the first.
pub fn table_and_plot(curves: &[Curve], last: Option<Column<'_>>) -> String {
    let row = |label: String, cell: &dyn Fn(&Curve) -> Option<String>| -> Vec<String> {
        let cells = curves.iter().map(|curve| cell(curve).unwrap_or_else(|| "-".to_owned()));
        [label].into_iter().chain(cells).collect()
    };
    let sizes: BTreeSet<usize> =
        curves.iter().flat_map(|curve| &curve.points).map(|point| point.size).collect();
    let time = |point: &Point| {
        format!("{} {}", show_seconds(point.seconds), point.remark).trim_end().to_owned()
    };
    let mut rows = vec![row("Size".to_owned(), &|curve| Some(curve.name.clone()))];
    rows.extend(sizes.iter().map(|&size| row(size.to_string(), &|curve| curve.at(size).map(time))));
    if let Some((heading, cell)) = last {
        let cells = sizes.iter().map(|&size| cell(size).unwrap_or_else(|| "-".to_owned()));
        rows.iter_mut()
            .zip([heading.to_owned()].into_iter().chain(cells))
            .for_each(|(row, cell)| row.push(cell));
    }
    if sizes.len() < 2 {
        return aligned(&rows);
    }
    rows.push(row("Exponent".to_owned(), &|curve| Some(format!("{:.2}", curve.exponent()?))));
    if let [first, _, ..] = curves {
        let wins_from =
            |curve: &Curve| curve.wins_from(first).filter(|_| !std::ptr::eq(curve, first));
        rows.push(row("Wins from".to_owned(), &wins_from));
    }
    format!("{}\n{}", aligned(&rows), plot(curves))
}

fn aligned(rows: &[Vec<String>]) -> String {
    let width = |at: usize| {
        rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max().unwrap_or(0)
    };
    let line = |cell: &dyn Fn(usize, usize) -> String| {
        format!(
            "|{}|\n",
            Vec::from_iter((0..rows[0].len()).map(|at| cell(at, width(at)))).join("|")
        )
    };
    let mut lines = Vec::from_iter(rows.iter().map(|row| {
        line(&|at, width| format!(" {:>width$} ", row.get(at).map_or("", String::as_str)))
    }));
    lines.insert(1, line(&|_, width| format!("{:-<width$}-:", "")));
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::speed::growth::tests::curve;

    #[test]
    fn the_table_has_a_row_for_each_size_and_each_figure() {
        let text = table_and_plot(
            &[curve("slow", 0.0, |n| n * n * 1e-9), curve("fast", 0.0, |n| n * 3e-7)],
            None,
        );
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
