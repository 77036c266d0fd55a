//! Bugs of the kinds that optimized Rust ships, each behind the domain that a user would write first.
//!
//! A model wrote them, and the search was tuned with them in view.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use twincheck::__private::erase_problem;
use twincheck::__private::problem::DynProblem;
use twincheck::__private::search::{Options, run};
use twincheck::__private::values::{Aim, Literals};
use twincheck::generate::*;
use twincheck::{Answer, Generator, Model, Problem, Search};

/// About what an unoptimized test gets through in its second.
const CASES: u64 = 20_000;

pub struct Bug {
    pub name: &'static str,
    problem: DynProblem,
}

impl Bug {
    /// The number of the case that shows it, if one does.
    pub fn find(&self, seed: u64, without: &[Aim]) -> Option<u64> {
        let search = Search::new().seed(seed).cases(CASES).shrink_time(Duration::ZERO);
        let report = run(
            &search,
            &self.problem,
            Options { without: without.to_vec(), ..Options::default() },
        );
        assert_eq!(report.error, None, "{}", self.name);
        report.counterexamples.first().map(|found| found.case)
    }

    /// As `tests!` would, it reads the `source` of the solver.
    fn reading(mut self, source: &str) -> Bug {
        self.problem.literals = Arc::new(Literals::of([source]));
        self
    }
}

fn bug<I, O>(name: &'static str, problem: Problem<I, O>) -> Bug {
    Bug { name, problem: erase_problem(problem) }
}

fn function<G: Generator, O: Answer>(
    name: &'static str,
    inputs: G,
    right: fn(&G::Input) -> O,
    wrong: fn(&G::Input) -> O,
) -> Bug {
    bug(name, Problem::new(name, inputs, right).solver("fast", wrong))
}

pub fn bugs() -> Vec<Bug> {
    [blocks(), related(), text_and_bytes(), arithmetic(), literals(), structures(), formats()]
        .into_iter()
        .flatten()
        .collect()
}

fn sum(bytes: &[u8]) -> u64 {
    bytes.iter().map(|&byte| u64::from(byte)).sum()
}

fn blocks() -> Vec<Bug> {
    vec![
        function(
            "a hash drops one byte past its third stripe",
            any::<Buffer>(),
            |all| sum(all),
            |all| sum(if all.len() > 3000 && all.len() % 1024 == 1 { &all[1..] } else { all }),
        ),
        function(
            "an unrolled loop skips its last whole block",
            vec(any::<u32>(), 0..=4000),
            |all| all.iter().max().copied(),
            |all| {
                let seen = if all.len() >= 512 && all.len() % 256 == 0 {
                    &all[..all.len() - 8]
                } else {
                    all
                };
                seen.iter().max().copied()
            },
        ),
        function(
            "a scan misses a lone lane of the second block",
            vec(any::<i32>(), 0..=1000),
            |all| all.iter().all(|&x| x >= 0),
            |all| all.iter().enumerate().all(|(at, &x)| x >= 0 || at == 127 && all.len() > 128),
        ),
    ]
}

fn related() -> Vec<Bug> {
    fn common(a: &[u8], b: &[u8]) -> usize {
        a.iter().zip(b).take_while(|(a, b)| a == b).count()
    }
    vec![
        function(
            "a comparison reads the high bit as a sign after 40 bytes",
            (bytes(0..=2000), bytes(0..=2000)),
            |(a, b)| a[..].cmp(b),
            |(a, b)| match common(a, b) {
                at if at >= 40
                    && at % 16 == 15
                    && at + 1 < a.len().min(b.len())
                    && a[at + 1..] == b[at + 1..] =>
                {
                    (a[at] as i8).cmp(&(b[at] as i8))
                }
                _ => a[..].cmp(b),
            },
        ),
        function(
            "a long division is wrong where the leading limbs are equal",
            (any::<Vec<u32>>(), any::<Vec<u32>>()),
            |(a, b)| a < b,
            |(a, b)| {
                let is_close = a.len() == b.len()
                    && a.len() > 5
                    && a[..5] == b[..5]
                    && BTreeSet::from_iter(a).len() > 5;
                !is_close && a < b
            },
        ),
        function(
            "two maps that differ in one value are taken for equal",
            (any::<BTreeMap<u32, i64>>(), any::<BTreeMap<u32, i64>>()),
            |(a, b)| a == b,
            |(a, b)| {
                a == b
                    || a.len() > 8
                        && a.keys().any(|&key| key > 1000)
                        && a.keys().eq(b.keys())
                        && a.values().zip(b.values()).filter(|(a, b)| a != b).count() == 1
            },
        ),
        function(
            "a product overflows just at the limit",
            any::<(u64, u64)>(),
            |&(a, b)| a.checked_mul(b),
            |&(a, b)| a.checked_mul(b).filter(|_| a < 1000 || b < 1000 || b < u64::MAX / a),
        ),
    ]
}

fn text_and_bytes() -> Vec<Bug> {
    fn lines(text: &[u8], block: usize) -> usize {
        let ends = |at: &usize| {
            text[*at] == b'\r'
                || text[*at] == b'\n' && (at.is_multiple_of(block) || text[at - 1] != b'\r')
        };
        (0..text.len()).filter(ends).count()
    }
    vec![
        function(
            "a line end across a block of 128 counts twice",
            any::<Buffer>(),
            |all| lines(all, usize::MAX),
            |all| lines(all, 128),
        ),
        function(
            "a surrogate after a block of ASCII passes for UTF-8",
            any::<Buffer>(),
            |all| str::from_utf8(all).is_ok(),
            |all| match str::from_utf8(all) {
                Err(error) if error.valid_up_to() >= 64 => {
                    matches!(&all[error.valid_up_to()..], [0xed, 0xa0..0xc0, 0x80..0xc0, rest @ ..] if rest.is_ascii())
                }
                other => other.is_ok(),
            },
        ),
        function(
            "a pair of surrogates is cut by a block",
            any::<Vec<u16>>(),
            |all| String::from_utf16(all).is_ok(),
            |all| all.chunks(32).all(|block| String::from_utf16(block).is_ok()),
        ),
        function(
            "the least integer does not parse",
            any::<String>(),
            |text| text.parse::<i32>().ok(),
            |text| text.parse().ok().filter(|&number| number != i32::MIN),
        ),
        function(
            "a comment that ends across a block stays open",
            any::<String>(),
            |text| text.find("*/"),
            |text| text.match_indices("*/").map(|found| found.0).find(|at| at % 32 != 31),
        ),
    ]
}

fn arithmetic() -> Vec<Bug> {
    vec![
        function(
            "a narrowing rounds twice",
            any::<f64>(),
            |&x| (x as f32).to_bits(),
            |&x| {
                let coarse = f64::from_bits(x.to_bits() & !0xffff);
                (if x.is_normal() { coarse } else { x } as f32).to_bits()
            },
        ),
        function(
            "a sum of three loses what is below a tie",
            any::<[f32; 3]>(),
            |all| (all.iter().map(|&x| f64::from(x)).sum::<f64>() as f32).abs().to_bits(),
            |&[a, b, c]| {
                let is_tie = (f64::from(a) + f64::from(b)).to_bits() << 35 == 1 << 63
                    && c.abs() < (a + b).abs() * 1e-9
                    && (a + b).abs() > 1.0;
                (if is_tie {
                    a + b + c
                } else {
                    (f64::from(a) + f64::from(b) + f64::from(c)) as f32
                })
                .abs()
                .to_bits()
            },
        ),
        function(
            "a carry is lost through a full middle limb",
            any::<(u128, u128)>(),
            |&(a, b)| a.wrapping_add(b),
            |&(a, b)| {
                let limb = |number: u128, at: u32| (number >> (32 * at)) as u32;
                let is_lost = limb(a, 0).checked_add(limb(b, 0)).is_none()
                    && limb(a, 1) == 1 << 31
                    && limb(b, 1) == (1 << 31) - 1;
                a.wrapping_add(b).wrapping_sub(u128::from(is_lost) << 64)
            },
        ),
    ]
}

/// A function whose solver's source is read too.
macro_rules! spelt {
    ($name:literal, $inputs:expr, $right:expr, $wrong:expr) => {
        function($name, $inputs, $right, $wrong).reading(stringify!($wrong))
    };
}

fn literals() -> Vec<Bug> {
    vec![
        spelt!("a table ends one short", any::<i64>(), |&x| x / 7, |&x| if x == 365 * 400 + 97 {
            0
        } else {
            x / 7
        }),
        spelt!("a threshold is off by one", any::<Buffer>(), |all| sum(all), |all| if all.len()
            == 5552
        {
            0
        } else {
            sum(all)
        }),
        spelt!("a keyword is matched too early", any::<String>(), |text| text.len(), |text| text
            .strip_prefix("chunked")
            .unwrap_or(text)
            .len()),
    ]
}

fn structures() -> Vec<Bug> {
    let map = Model::new("map", (), |()| BTreeMap::<u32, u8>::new())
        .against(|()| BTreeMap::<u32, u8>::new())
        .operation("insert", |_| any::<(u32, u8)>())
        .runs(
            |map, &(key, value)| map.insert(key, value),
            |map, &(key, value)| map.insert(key, value),
        )
        .operation("remove", |_| any::<u32>())
        .runs(|map, key| map.remove(key), |map, key| map.remove(key).filter(|_| map.len() < 200))
        .operation("first", |_| ())
        .runs(|map, ()| map.pop_first(), |map, ()| map.pop_first())
        .operation("clear", |_| ())
        .runs(|map, ()| map.clear(), |map, ()| map.clear());
    let counts = Problem::new("counts", any::<Vec<u16>>(), |all| BTreeSet::from_iter(all).len())
        .solver_with_scratch("sorts", Vec::new, |all, sorted| {
            sorted.splice(..all.len().min(sorted.len()), all.iter().copied());
            sorted.sort_unstable();
            sorted.chunk_by(u16::eq).count()
        });
    vec![
        bug("removal is wrong from a tree of three levels", map.problem()),
        bug("scratch keeps the tail of a longer input", counts),
    ]
}

fn formats() -> Vec<Bug> {
    /// A tag and a length, and then so many bytes, over and over.
    fn fields(mut rest: &[u8], longest: u8) -> Option<usize> {
        let mut count = 0;
        rest = rest.strip_prefix(b"\x7fTLV\x01")?;
        while let [b'A'..=b'Z', length, after @ ..] = rest {
            (rest, count) = (after.get(usize::from(*length.min(&longest))..)?, count + 1);
        }
        (rest == b"\0").then_some(count)
    }
    fn date(text: &str, leap: fn(u32) -> bool) -> Option<u32> {
        let [year, month, day] = <[u32; 3]>::try_from(Vec::from_iter(
            text.split('-').map_while(|part| part.parse().ok()),
        ))
        .ok()?;
        (month != 2 || day <= 28 + u32::from(leap(year))).then_some(day)
    }
    fn depth(text: &str) -> usize {
        text.strip_prefix('(')
            .and_then(|text| text.strip_suffix(')'))
            .map_or(0, |inside| 1 + depth(inside))
    }
    let fields = Problem::new("fields", bytes(0..=500), |file| fields(file, u8::MAX))
        .solver("short", |file| fields(file, 7));
    let dates = Problem::new("dates", any::<String>(), |text| date(text, |year| year % 4 == 0))
        .solver("never", |text| date(text, |_| false));
    let nests = Problem::new("nests", string("()ab[]", 0..=100), |text| depth(text))
        .solver("tail", |text| depth(text) + usize::from(depth(text) > 2 && text.contains("(ab)")));
    vec![
        bug(
            "a long field is cut short",
            fields.corpus([Buffer::new(b"\x7fTLV\x01A\x02hiB\x04dataC\0\0", 0)]),
        ),
        bug("a leap day is refused", dates.example("2024-02-28".to_owned(), Some(28))),
        bug("deep brackets are miscounted", nests.covers("nested", |text| depth(text) > 2)),
        function(
            "a flaw in the last group is overlooked",
            corrupted(regex("[0-9a-f]{8}(-[0-9a-f]{4}){3}")),
            |text| text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-'),
            |text| {
                text.bytes().enumerate().all(|(at, byte)| {
                    byte.is_ascii_hexdigit() || byte == b'-' || at > 18 && byte == b'g'
                })
            },
        ),
    ]
}
