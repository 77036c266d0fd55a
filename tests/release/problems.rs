//! The problems whose failures are in `saved/proptest-regressions`. `is_bad` says where each fails.

use arbitrary::Arbitrary;
use proptest::prelude::{Strategy, prop_oneof};
use twincheck::generate::{any, string, vec};
use twincheck::{Draw, Fails, Family, Generator, OutOfTime, Problem};

pub type Plain = (Vec<(i64, bool)>, String, f64, Vec<String>, u8);

pub fn plain(is_bad: impl Fn(&Plain) -> bool + Send + Sync + 'static) -> Problem<Plain, bool> {
    let words = vec(string("a\"\\\n가", 0..=4), 0..=3);
    let inputs = (any::<Vec<(i64, bool)>>(), any::<String>(), -9.0..=9.0, words, 3..=200);
    Problem::new("plain values", inputs, |_| false).solver("bad", is_bad)
}

#[derive(Arbitrary, Clone, Debug, PartialEq)]
pub enum Step {
    Push(i16),
    Rename { name: String },
    Pop,
}

pub fn arbitrary(
    is_bad: impl Fn(&Vec<Step>) -> bool + Send + Sync + 'static,
) -> Problem<Vec<Step>, bool> {
    Problem::from_arbitrary("arbitrary", |_| false).solver("bad", is_bad)
}

pub fn strategy(
    is_bad: impl Fn(&Vec<u32>) -> bool + Send + Sync + 'static,
) -> Problem<Vec<u32>, bool> {
    let element = || prop_oneof![0..10_u32, 1000..2000_u32];
    let lists =
        move || (2..9_usize).prop_flat_map(move |n| proptest::collection::vec(element(), n));
    Problem::from_strategy("strategy", lists, |_| false).solver("bad", is_bad)
}

/// A generator with every method of its own.
pub struct Spans;

impl Generator for Spans {
    type Input = (u32, u32);

    fn draw(&self, draw: &mut Draw<'_>) -> Option<(u32, u32)> {
        let start = draw.integer(0..=500) as u32;
        Some((start, start + draw.length(0..=50) as u32))
    }

    fn shrink(
        &self,
        span: &mut (u32, u32),
        fails: &mut Fails<'_, (u32, u32)>,
    ) -> Result<(), OutOfTime> {
        for simpler in [(0, span.1 - span.0), (span.0, span.1.saturating_sub(1).max(span.0))] {
            if fails(&simpler)? {
                *span = simpler;
                break;
            }
        }
        Ok(())
    }

    fn families(&self) -> Vec<Family<(u32, u32)>> {
        vec![
            Family::smallest("empty", 1, |_| (0, 0)),
            Family::edge("last", 8, 2, |index, draw| {
                Some((500, 500 + draw.below(2) as u32 + index as u32))
            }),
            Family::exhaustive(String::from("points"), 501, |at| (at as u32, at as u32)),
        ]
    }

    fn largest(&self) -> usize {
        50
    }

    fn size(&self, span: &(u32, u32)) -> usize {
        (span.1 - span.0) as usize
    }

    fn weight(&self, span: &(u32, u32)) -> usize {
        span.1 as usize
    }

    fn print(&self, span: &(u32, u32)) -> String {
        format!("from {}\nto {}\n", span.0, span.1)
    }

    fn read(&self, text: &mut &str) -> Result<(u32, u32), String> {
        let numbers: Vec<u32> =
            std::mem::take(text).split_whitespace().filter_map(|it| it.parse().ok()).collect();
        <[u32; 2]>::try_from(numbers).map(Into::into).map_err(|_| "not a span".to_owned())
    }
}

pub fn spans(
    is_bad: impl Fn(&(u32, u32)) -> bool + Send + Sync + 'static,
) -> Problem<(u32, u32), bool> {
    Problem::new("spans", Spans, |_| false).solver("bad", is_bad)
}

/// The release could save its failures only as proptest's seeds.
pub struct Tickets;

impl Generator for Tickets {
    type Input = [usize; 2];

    fn draw(&self, draw: &mut Draw<'_>) -> Option<[usize; 2]> {
        Some([draw.below(2000), draw.below(1 << 30)])
    }
}

pub fn tickets(
    is_bad: impl Fn(&[usize; 2]) -> bool + Send + Sync + 'static,
) -> Problem<[usize; 2], bool> {
    Problem::new("tickets", Tickets, |_| false).solver("bad", is_bad)
}

/// Likewise, and with every kind of choice that the first release had.
pub struct Receipts;

impl Generator for Receipts {
    type Input = (usize, Vec<(i128, bool)>, Vec<i16>, String);

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        let shop = draw.pick(&[10, 20, 30]);
        let line = |draw: &mut Draw<'_>| (draw.integer(-5..=1 << 40), draw.one_in(3));
        let lines = (0..draw.length(1..=9)).map(|_| line(draw)).collect();
        Some((shop, lines, vec(-999..=999, 3..=9).draw(draw)?, string("abc", 3..=9).draw(draw)?))
    }
}
