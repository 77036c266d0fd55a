//! Planted bugs for `palindrome`.

use super::super::{Bug, Grid};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    TwoBitLetters,
    JumpsPastRecord,
    LongRowSkipsColumns,
    TrustsStringHash,
    GrowthStopsAt32,
}

pub const BUGS: &[Bug] = &[
    // Packs a letter into its low two bits: enough for A, B and C, but E matches A.
    Bug {
        problem: "palindrome",
        name: "two-bit-letters",
        solve: |grid, _| solve(grid, Some(Fault::TwoBitLetters)),
        smallest: 2,
    },
    // After a new record, resumes at its right end and skips the centres inside it.
    Bug {
        problem: "palindrome",
        name: "jumps-past-record",
        solve: |grid, _| solve(grid, Some(Fault::JumpsPastRecord)),
        smallest: 4,
    },
    // Skips the columns once a row's palindrome covers over two thirds of the longer side.
    Bug {
        problem: "palindrome",
        name: "long-row-skips-columns",
        solve: |grid, _| solve(grid, Some(Fault::LongRowSkipsColumns)),
        smallest: 12,
    },
    // Trusts equal forward and backward hashes (base 31, 32 bits, as in Java's strings).
    Bug {
        problem: "palindrome",
        name: "trusts-string-hash",
        solve: |grid, _| solve(grid, Some(Fault::TrustsStringHash)),
        smallest: 8,
    },
    // Finds the first mismatch in one 32-lane compare, so no centre grows past 32 pairs.
    Bug {
        problem: "palindrome",
        name: "growth-stops-at-32",
        solve: |grid, _| solve(grid, Some(Fault::GrowthStopsAt32)),
        smallest: 66,
    },
];

fn longest_by_hash(line: &[u8]) -> usize {
    let mut best = 0;
    for start in 0..line.len() {
        let (mut forward, mut backward, mut power) = (0u32, 0u32, 1u32);
        for (i, &letter) in line[start..].iter().enumerate() {
            forward = forward.wrapping_mul(31).wrapping_add(letter.into());
            backward = backward.wrapping_add(power.wrapping_mul(letter.into()));
            power = power.wrapping_mul(31);
            if forward == backward {
                best = best.max(i + 1);
            }
        }
    }
    best
}

fn solve(grid: &Grid, fault: Option<Fault>) -> usize {
    let has = |f| fault == Some(f);
    let (rows, cols) = (grid.len(), grid[0].len());
    let columns = (0..cols).map(|c| grid.iter().map(|row| row[c]).collect());
    let bits = if has(Fault::TwoBitLetters) { 3 } else { 31 };
    let reach = if has(Fault::GrowthStopsAt32) { 32 } else { usize::MAX };
    let mut best = 1;
    for (index, line) in grid.iter().cloned().chain(columns).enumerate() {
        if has(Fault::LongRowSkipsColumns) && index == rows && 3 * best > 2 * rows.max(cols) {
            break;
        }
        if has(Fault::TrustsStringHash) {
            best = best.max(longest_by_hash(&line));
            continue;
        }
        // Odd centres are letters; even centres are the gaps between them.
        let mut centre = 1;
        while centre < 2 * line.len() {
            let (left, right) = (centre / 2, centre.div_ceil(2));
            let outward = line[..left].iter().rev().zip(&line[right..]).take(reach);
            let pairs = outward.take_while(|&(a, b)| a & bits == b & bits).count();
            let len = 2 * pairs + centre % 2;
            centre += if has(Fault::JumpsPastRecord) && len > best { len - 1 } else { 1 };
            best = best.max(len);
        }
    }
    best
}
