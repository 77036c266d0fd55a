//! Planted bugs for `candy`.

use super::super::{Bug, Grid};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    TightLineBound,
    SettledCandyStays,
    RecordEndsCell,
    NibbleArms,
    NoSwapAcrossWords,
}

pub const BUGS: &[Bug] = &[
    // Prunes a line by twice its longest run, forgetting the candy that joins two runs.
    Bug {
        problem: "candy",
        name: "tight-line-bound",
        solve: |grid, _| solve(grid, Some(Fault::TightLineBound)),
        smallest: 6,
    },
    // Never moves a candy out of a run of three or more, as if that could not pay.
    Bug {
        problem: "candy",
        name: "settled-candy-stays",
        solve: |grid, _| solve(grid, Some(Fault::SettledCandyStays)),
        smallest: 7,
    },
    // Moves on to the next cell when the rightward swap sets a record, skipping the downward one.
    Bug {
        problem: "candy",
        name: "record-ends-cell",
        solve: |grid, _| solve(grid, Some(Fault::RecordEndsCell)),
        smallest: 8,
    },
    // Keeps the lengths on either side of a moved candy in four bits, which wrap at 16.
    Bug {
        problem: "candy",
        name: "nibble-arms",
        solve: |grid, _| solve(grid, Some(Fault::NibbleArms)),
        smallest: 18,
    },
    // Shifts 32-bit row masks without a carry, so columns 31 and 32 never swap.
    Bug {
        problem: "candy",
        name: "no-swap-across-words",
        solve: |grid, _| solve(grid, Some(Fault::NoSwapAcrossWords)),
        smallest: 33,
    },
];

fn longest_run(line: &[u8]) -> usize {
    line.chunk_by(u8::eq).map(<[u8]>::len).max().unwrap_or(0)
}

/// The lengths of the run through a cell: along its row, then along its column.
fn runs_through(grid: &Grid, (r, c): (usize, usize), arm_mask: usize) -> [usize; 2] {
    let arm = |dr: isize, dc: isize| {
        let at =
            |k: isize| grid.get(r.checked_add_signed(k * dr)?)?.get(c.checked_add_signed(k * dc)?);
        (1..).take_while(|&k| at(k) == Some(&grid[r][c])).count() & arm_mask
    };
    [arm(0, -1) + 1 + arm(0, 1), arm(-1, 0) + 1 + arm(1, 0)]
}

fn solve(grid: &Grid, fault: Option<Fault>) -> usize {
    let has = |f| fault == Some(f);
    let (rows, cols) = (grid.len(), grid[0].len());
    let column = |c| grid.iter().map(|row| row[c]).collect::<Vec<u8>>();
    let in_row: Vec<_> = grid.iter().map(|row| longest_run(row)).collect();
    let in_col: Vec<_> = (0..cols).map(|c| longest_run(&column(c))).collect();
    let mut best = in_row.iter().chain(&in_col).copied().max().unwrap_or(0);

    let arm_mask = if has(Fault::NibbleArms) { 15 } else { usize::MAX };
    let joiner = usize::from(!has(Fault::TightLineBound));
    let settled = |cell| runs_through(grid, cell, usize::MAX).iter().any(|&n| n >= 3);
    let mut board = grid.clone();
    for a in (0..rows).flat_map(|r| (0..cols).map(move |c| (r, c))) {
        let record = best;
        for b in [(a.0, a.1 + 1), (a.0 + 1, a.1)] {
            if b.0 == rows || b.1 == cols || grid[a.0][a.1] == grid[b.0][b.1] {
                continue;
            }
            if has(Fault::RecordEndsCell) && best > record {
                break;
            }
            if has(Fault::NoSwapAcrossWords) && a.1 / 32 != b.1 / 32 {
                continue;
            }
            (board[a.0][a.1], board[b.0][b.1]) = (grid[b.0][b.1], grid[a.0][a.1]);
            for (from, to) in [(a, b), (b, a)] {
                if has(Fault::SettledCandyStays) && settled(from) {
                    continue;
                }
                let before = [in_row[to.0], in_col[to.1]];
                for (old, new) in before.into_iter().zip(runs_through(&board, to, arm_mask)) {
                    if 2 * old + joiner > best {
                        best = best.max(new);
                    }
                }
            }
            (board[a.0][a.1], board[b.0][b.1]) = (grid[a.0][a.1], grid[b.0][b.1]);
        }
    }
    best
}
