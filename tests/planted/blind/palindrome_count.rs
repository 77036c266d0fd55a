//! Planted bugs for `palindrome-count`.

use super::super::{Bug, Grid};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    ShorterSideGuard,
    FourPairsUnrolled,
    LineMemoOverflow,
    FullWordMask,
    ByteDirectionCount,
}

pub const BUGS: &[Bug] = &[
    // Answers 0 when L exceeds either side, though windows may fit the other way.
    Bug {
        problem: "palindrome-count",
        name: "shorter-side-guard",
        solve: |grid, len| solve(grid, len, Some(Fault::ShorterSideGuard)),
        smallest: 2,
    },
    // Compares only the outer four pairs of a window, which is enough up to L = 9.
    Bug {
        problem: "palindrome-count",
        name: "four-pairs-unrolled",
        solve: |grid, len| solve(grid, len, Some(Fault::FourPairsUnrolled)),
        smallest: 10,
    },
    // Caches a line's count under a 64-bit key, which its early letters overflow.
    Bug {
        problem: "palindrome-count",
        name: "line-memo-overflow",
        solve: |grid, len| solve(grid, len, Some(Fault::LineMemoOverflow)),
        smallest: 26,
    },
    // Masks the last word of windows with `(1 << n % 64) - 1`, which empties a full word.
    Bug {
        problem: "palindrome-count",
        name: "full-word-mask",
        solve: |grid, len| solve(grid, len, Some(Fault::FullWordMask)),
        smallest: 64,
    },
    // Sums each direction in a byte, which wraps at 256.
    Bug {
        problem: "palindrome-count",
        name: "byte-direction-count",
        solve: |grid, len| solve(grid, len, Some(Fault::ByteDirectionCount)),
        smallest: 256,
    },
];

fn count_in_line(line: &[u8], len: usize, fault: Option<Fault>) -> usize {
    let has = |f| fault == Some(f);
    let pairs = if has(Fault::FourPairsUnrolled) { 4 } else { len / 2 };
    let mut starts = line.windows(len).len();
    if has(Fault::FullWordMask) && starts.is_multiple_of(64) {
        starts = starts.saturating_sub(64);
    }
    let mirrored = |w: &&[u8]| w.iter().zip(w.iter().rev()).take(pairs).all(|(a, b)| a == b);
    line.windows(len).take(starts).filter(mirrored).count()
}

fn solve(grid: &Grid, len: usize, fault: Option<Fault>) -> usize {
    let has = |f| fault == Some(f);
    let (rows, cols) = (grid.len(), grid[0].len());
    if has(Fault::ShorterSideGuard) && len > rows.min(cols) {
        return 0;
    }
    let columns: Grid = (0..cols).map(|c| grid.iter().map(|row| row[c]).collect()).collect();
    let mut total = 0;
    for lines in [grid, &columns] {
        let mut memo = std::collections::BTreeMap::new();
        let mut sum = 0;
        for line in lines {
            let count = || count_in_line(line, len, fault);
            sum += if has(Fault::LineMemoOverflow) {
                let key = line.iter().fold(0u64, |key, c| key << 5 | u64::from(c & 31));
                *memo.entry(key).or_insert_with(count)
            } else {
                count()
            };
        }
        total += if has(Fault::ByteDirectionCount) { sum % 256 } else { sum };
    }
    total
}
