//! Planted bugs for `blocks`.

use super::super::{Bug, Grid};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    FourBitPlanes,
    LeftNeighbourClean,
    HalfHeightRounds,
    LongFallLost,
    ByteRoundCount,
}

pub const BUGS: &[Bug] = &[
    // Compares four bit planes of the five, so letters 16 apart (A and Q) match.
    Bug {
        problem: "blocks",
        name: "four-bit-planes",
        solve: |grid, _| solve(grid, Some(Fault::FourBitPlanes)),
        smallest: 4,
    },
    // Rescans a pair of columns only if its left column lost tiles in the last round.
    Bug {
        problem: "blocks",
        name: "left-neighbour-clean",
        solve: |grid, _| solve(grid, Some(Fault::LeftNeighbourClean)),
        smallest: 12,
    },
    // Plays at most rows / 2 rounds, though a cascade can also travel sideways.
    Bug {
        problem: "blocks",
        name: "half-height-rounds",
        solve: |grid, _| solve(grid, Some(Fault::HalfHeightRounds)),
        smallest: 16,
    },
    // Compresses by shifts of 1, 2, 4 and 8 only, so a tile that falls 16 or more is lost.
    Bug {
        problem: "blocks",
        name: "long-fall-lost",
        solve: |grid, _| solve(grid, Some(Fault::LongFallLost)),
        smallest: 36,
    },
    // Counts the tiles of one round in a byte, which wraps at 256.
    Bug {
        problem: "blocks",
        name: "byte-round-count",
        solve: |grid, _| solve(grid, Some(Fault::ByteRoundCount)),
        smallest: 256,
    },
];

fn solve(grid: &Grid, fault: Option<Fault>) -> usize {
    let has = |f| fault == Some(f);
    let (rows, cols) = (grid.len(), grid[0].len());
    let planes = if has(Fault::FourBitPlanes) { 15 } else { 31 };
    // Each column is a stack, bottom first.
    let mut stacks: Vec<Vec<u8>> =
        (0..cols).map(|c| grid.iter().rev().map(|row| row[c] & planes).collect()).collect();
    let mut dirty = vec![true; cols];
    let mut total = 0;
    for round in 0.. {
        if has(Fault::HalfHeightRounds) && round == rows / 2 {
            break;
        }
        let mut gone = vec![vec![false; rows]; cols];
        for c in 1..cols {
            if !(dirty[c - 1] || dirty[c] && !has(Fault::LeftNeighbourClean)) {
                continue;
            }
            for (h, (left, right)) in stacks[c - 1].windows(2).zip(stacks[c].windows(2)).enumerate()
            {
                if left[0] == left[1] && left == right {
                    gone[c - 1][h..h + 2].fill(true);
                    gone[c][h..h + 2].fill(true);
                }
            }
        }
        let count = gone.iter().flatten().filter(|&&g| g).count();
        if count == 0 {
            break;
        }
        total += if has(Fault::ByteRoundCount) { count % 256 } else { count };
        for (c, stack) in stacks.iter_mut().enumerate() {
            let (mut height, mut fall) = (0, 0);
            stack.retain(|_| {
                let vanishes = gone[c][height];
                height += 1;
                fall += usize::from(vanishes);
                !(vanishes || has(Fault::LongFallLost) && fall >= 16)
            });
            dirty[c] = fall > 0;
        }
    }
    total
}
