//! Ways to divide a total: among the values of a sum, and among the rows of an input.

use super::Random;

/// How rows share a total.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    /// None takes more than its share.
    Even,
    /// None takes more than twice that.
    Rough,
    /// Each takes what it likes of what is left.
    Greedy,
    /// All but one or two take the least.
    AllInOne,
}

impl Sharing {
    pub fn any(random: &mut Random) -> Sharing {
        random.pick(&[Sharing::Even, Sharing::Rough, Sharing::Greedy, Sharing::AllInOne])
    }
}

/// How a sum is made up.
#[derive(Clone, Copy)]
pub enum Split {
    Even,
    /// In the proportions that were drawn.
    Scaled,
    /// At random cuts.
    Cut,
    /// Each value takes a random part of what is left.
    Skewed,
    AllInOne,
}

impl Split {
    pub fn any(random: &mut Random) -> Split {
        use Split::*;
        random.weighted(&[(1, Even), (2, Scaled), (3, Cut), (2, Skewed), (1, AllInOne)])
    }

    /// As many parts as were `drawn`, of at most `room` each, that add up to `total`.
    pub fn parts(self, random: &mut Random, drawn: &[i128], total: i128, room: i128) -> Vec<i128> {
        let (count, drawn_total) = (drawn.len(), drawn.iter().sum::<i128>().max(1));
        let mut parts: Vec<i128> = match self {
            Split::Even | Split::AllInOne => vec![0; count],
            Split::Scaled => {
                let scaled =
                    |&part: &i128| (part as f64 / drawn_total as f64 * total as f64) as i128;
                drawn.iter().map(scaled).collect()
            }
            Split::Cut => {
                let mut cuts: Vec<i128> =
                    (1..count).map(|_| random.uniform(0, total)).chain([0, total]).collect();
                cuts.sort_unstable();
                cuts.windows(2).map(|pair| pair[1] - pair[0]).take(count).collect()
            }
            Split::Skewed => {
                let mut left = total;
                let part = |_| {
                    let part = random.uniform(0, room.min(left));
                    left -= part;
                    part
                };
                (0..count).map(part).collect()
            }
        };
        let mut left = total;
        for part in &mut parts {
            *part = (*part).min(room).min(left);
            left -= *part;
        }
        // What is still left is dealt out evenly, and then to whichever parts have room.
        let even_passes = usize::from(!matches!(self, Split::AllInOne));
        for pass in 0..=even_passes {
            for (part, others) in parts.iter_mut().zip((1..=count as i128).rev()) {
                let more = if pass < even_passes { left / others } else { left }.min(room - *part);
                (*part, left) = (*part + more, left - more);
            }
        }
        parts
    }
}
