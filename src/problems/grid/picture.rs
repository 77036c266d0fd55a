//! Draws a board with some cells marked. Marks are brackets, so they read without colour.

use std::fmt::Write;

use super::Board;

/// A side up to this long is shown whole.
const MOST_LINES: usize = 30;
/// Lines shown on each side of what matters, on a larger board.
const CONTEXT: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    None,
    /// `[A]`
    Main,
    /// `(A)`
    Aside,
}

/// The board, or the part of it around the `focus` cells, with rows and columns numbered from 1.
pub(crate) fn picture(
    board: &Board,
    focus: &[(usize, usize)],
    mark: impl Fn(usize, usize) -> Mark,
) -> String {
    let cell = |row, column| (board.get(row, column), mark(row, column));
    picture_of((board.height(), board.width()), focus, cell)
}

/// Like [`picture`], for cells that are not kept in a [`Board`].
pub(crate) fn picture_of(
    (height, width): (usize, usize),
    focus: &[(usize, usize)],
    cell: impl Fn(usize, usize) -> (u8, Mark),
) -> String {
    let rows = shown(height, focus.iter().map(|cell| cell.0));
    let columns = shown(width, focus.iter().map(|cell| cell.1));
    let gutter = height.to_string().len();
    let mut text = String::new();
    let mut line = |label: String, cells: &mut dyn Iterator<Item = String>| {
        let _ = writeln!(
            text,
            "{}",
            format!("{label:>gutter$} {}", cells.collect::<String>()).trim_end()
        );
    };
    // Column numbers are two digits wide; their hundreds go on a line above.
    let numbers = |part: fn(usize) -> String| {
        columns.iter().map(move |it| it.map_or("   ".into(), |column| part(column + 1)))
    };
    if columns.last().is_some_and(|&last| last >= Some(99)) {
        line(
            String::new(),
            &mut numbers(
                |number| if number < 100 { "   ".into() } else { format!("{:<3}", number / 100) },
            ),
        );
    }
    line(
        String::new(),
        &mut numbers(|number| {
            if number < 100 { format!("{number:>2} ") } else { format!("{:02} ", number % 100) }
        }),
    );
    for row in rows {
        let Some(row) = row else {
            line("⋮".to_owned(), &mut std::iter::empty());
            continue;
        };
        let mut cells = columns.iter().map(|column| match column.map(|column| cell(row, column)) {
            Some((letter, Mark::Main)) => format!("[{}]", letter as char),
            Some((letter, Mark::Aside)) => format!("({})", letter as char),
            Some((letter, Mark::None)) => format!(" {} ", letter as char),
            None => " … ".to_owned(),
        });
        line((row + 1).to_string(), &mut cells);
    }
    text
}

/// The lines to show of `count`; `None` stands for lines left out in the middle.
fn shown(count: usize, focus: impl Iterator<Item = usize> + Clone) -> Vec<Option<usize>> {
    if count <= MOST_LINES {
        return (0..count).map(Some).collect();
    }
    let start = focus.clone().min().unwrap_or(0).saturating_sub(CONTEXT);
    let end = (focus.max().unwrap_or(CONTEXT * 2) + CONTEXT + 1).min(count);
    if end - start <= MOST_LINES {
        return (start..end).map(Some).collect();
    }
    let half = MOST_LINES / 2 - 3;
    (start..start + half).map(Some).chain([None]).chain((end - half..end).map(Some)).collect()
}

/// A stretch of a row or a column, as its cells.
pub(crate) fn stretch(
    vertical: bool,
    line: usize,
    start: usize,
    length: usize,
) -> Vec<(usize, usize)> {
    (start..start + length).map(|at| if vertical { (at, line) } else { (line, at) }).collect()
}

/// A [`stretch`] in words, such as `row 2, columns 1-3`.
pub(crate) fn stretch_in_words(vertical: bool, line: usize, start: usize, length: usize) -> String {
    let (along, across) = if vertical { ("column", "row") } else { ("row", "column") };
    match length {
        1 => format!("{along} {}, {across} {}", line + 1, start + 1),
        _ => format!("{along} {}, {across}s {}-{}", line + 1, start + 1, start + length),
    }
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    #[test]
    fn a_large_board_shows_only_the_part_that_matters() {
        let board = Board::from_fn(200, 200, |_, column| b'A' + (column % 3) as u8);
        let mark = |row, column| if (row, column) == (0, 99) { Mark::Main } else { Mark::None };
        let expected = [
            "          1  1  1",
            "    98 99 00 01 02",
            "  1  B  C [A] B  C",
            "  2  B  C  A  B  C",
            "  3  B  C  A  B  C\n",
        ];
        assert_eq!(picture(&board, &[(0, 99)], mark), expected.join("\n"));
    }
}
