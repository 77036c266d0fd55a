//! The kinds of fault seen in published solutions, and near relations of them.

use super::{Bug, Grid};

pub const BUGS: &[Bug] = &[
    Bug {
        problem: "candy",
        name: "no-last-column-swap",
        solve: |g, _| candy(g, Candy::NoLastColumnSwap),
        smallest: 3,
    },
    Bug {
        problem: "candy",
        name: "no-swap-along-line",
        solve: |g, _| candy(g, Candy::NoSwapAlongLine),
        smallest: 3,
    },
    Bug {
        problem: "candy",
        name: "swap-forced",
        solve: |g, _| candy(g, Candy::SwapForced),
        smallest: 1,
    },
    Bug {
        problem: "candy",
        name: "buffer-of-49",
        solve: |g, _| candy(g, Candy::BufferOf49),
        smallest: 50,
    },
    Bug {
        problem: "blocks",
        name: "x-is-empty",
        solve: |g, _| blocks(g, Blocks::XIsEmpty),
        smallest: 4,
    },
    Bug {
        problem: "blocks",
        name: "sides-exchanged",
        solve: |g, _| blocks(g, Blocks::SidesExchanged),
        // For a wrong answer, which the examples show first. A crash needs only two cells.
        smallest: 6,
    },
    Bug {
        problem: "blocks",
        name: "falls-one-cell",
        solve: |g, _| blocks(g, Blocks::FallsOneCell),
        smallest: 8,
    },
    Bug {
        problem: "blocks",
        name: "ten-rounds",
        solve: |g, _| blocks(g, Blocks::TenRounds),
        smallest: 44,
    },
    Bug {
        problem: "palindrome",
        name: "length-one-missed",
        solve: |g, _| longest(g, |_, n, _| n > 1),
        smallest: 1,
    },
    Bug {
        problem: "palindrome",
        name: "length-100-missed",
        solve: |g, _| longest(g, |_, n, _| n != 100),
        smallest: 100,
    },
    Bug {
        problem: "palindrome",
        name: "first-cell-skipped",
        solve: |g, _| longest(g, |at, n, _| at > 0 || n < 20),
        smallest: 20,
    },
    Bug {
        problem: "palindrome",
        name: "last-cell-skipped",
        solve: |g, _| longest(g, |at, n, line| at + n < line || n == 1),
        smallest: 2,
    },
    Bug {
        problem: "palindrome-count",
        name: "length-one-is-zero",
        solve: |g, l| count(g, l, |_, n, _| n > 1),
        smallest: 1,
    },
    Bug {
        problem: "palindrome-count",
        name: "whole-line-missed",
        solve: |g, l| count(g, l, |_, n, _| n != 8),
        smallest: 8,
    },
    Bug {
        problem: "palindrome-count",
        name: "window-across-words",
        solve: |g, l| count(g, l, |at, n, _| at / 64 == (at + n - 1) / 64),
        smallest: 65,
    },
];

fn column(grid: &Grid, at: usize) -> Vec<u8> {
    grid.iter().map(|row| row[at]).collect()
}

fn transposed(grid: &Grid) -> Grid {
    (0..grid[0].len()).map(|at| column(grid, at)).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Candy {
    NoLastColumnSwap,
    /// After a swap, only the two lines that it crosses are scanned.
    NoSwapAlongLine,
    /// The board as given is never scanned.
    SwapForced,
    /// A line is copied into a buffer one cell too short for the judge's largest.
    BufferOf49,
}

fn candy(grid: &Grid, fault: Candy) -> usize {
    let run = |line: &[u8]| {
        let kept = if fault == Candy::BufferOf49 { line.len().min(49) } else { line.len() };
        line[..kept].chunk_by(|a, b| a == b).map(<[u8]>::len).max().unwrap_or(0)
    };
    let mut best = 0;
    for (vertical, mut lines) in [(false, grid.clone()), (true, transposed(grid))] {
        for line in 0..lines.len() {
            if fault != Candy::SwapForced {
                best = best.max(run(&lines[line]));
            }
            if fault == Candy::NoLastColumnSwap && vertical && line + 1 == lines.len() {
                continue;
            }
            for at in 1..lines[line].len() {
                lines[line].swap(at - 1, at);
                best = best.max(run(&column(&lines, at - 1))).max(run(&column(&lines, at)));
                if fault != Candy::NoSwapAlongLine {
                    best = best.max(run(&lines[line]));
                }
                lines[line].swap(at - 1, at);
            }
        }
    }
    best
}

#[derive(Clone, Copy, PartialEq)]
enum Blocks {
    XIsEmpty,
    /// The bound on columns is the number of rows.
    SidesExchanged,
    /// One pass of single steps stands in for gravity.
    FallsOneCell,
    /// A fixed number of rounds is taken to be enough.
    TenRounds,
}

fn blocks(grid: &Grid, fault: Blocks) -> usize {
    let empty = if fault == Blocks::XIsEmpty { b'X' } else { b'.' };
    let (mut grid, mut vanished) = (grid.clone(), 0);
    let (height, width) = (grid.len(), grid[0].len());
    let scanned = if fault == Blocks::SidesExchanged { height } else { width };
    for _ in 0..if fault == Blocks::TenRounds { 10 } else { usize::MAX } {
        let (before, so_far) = (grid.clone(), vanished);
        for (r, c) in (1..height).flat_map(|r| (1..scanned).map(move |c| (r, c))) {
            let square = [(r - 1, c - 1), (r - 1, c), (r, c - 1), (r, c)];
            if before[r][c] != empty && square.iter().all(|&(y, x)| before[y][x] == before[r][c]) {
                for (y, x) in square {
                    vanished += usize::from(std::mem::replace(&mut grid[y][x], empty) != empty);
                }
            }
        }
        if vanished == so_far {
            break;
        }
        let mut columns = transposed(&grid);
        for cells in &mut columns {
            if fault != Blocks::FallsOneCell {
                cells.sort_by_key(|&cell| cell != empty);
            }
            for row in (1..height).rev() {
                if cells[row] == empty {
                    cells.swap(row, row - 1);
                }
            }
        }
        grid = transposed(&columns);
    }
    vanished
}

/// Takes a window's start, its length and its line's length, and says whether it is looked at.
type Sees = fn(usize, usize, usize) -> bool;

fn count(grid: &Grid, length: usize, sees: Sees) -> usize {
    count_in(grid, length, sees) + count_in(&transposed(grid), length, sees)
}

fn count_in(lines: &Grid, length: usize, sees: Sees) -> usize {
    let windows = lines.iter().flat_map(|line| line.windows(length).enumerate());
    windows
        .filter(|(at, it)| sees(*at, length, lines[0].len()) && it.iter().eq(it.iter().rev()))
        .count()
}

fn longest(grid: &Grid, sees: Sees) -> usize {
    let columns = transposed(grid);
    let mut lengths = (1..=grid.len().max(columns.len())).rev();
    lengths.find(|&n| count_in(grid, n, sees) + count_in(&columns, n, sees) > 0).unwrap_or(0)
}
