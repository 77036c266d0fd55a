//! Slow, plain answers that every tool compares the crates with.

use std::ops::Range;

/// Every (pattern index, start, end), sorted.
pub fn all_matches(pats: &[String], hay: &str) -> Vec<(usize, usize, usize)> {
    let mut out = vec![];
    for (p, pat) in pats.iter().enumerate() {
        for i in 0..=hay.len() {
            if hay.as_bytes()[i..].starts_with(pat.as_bytes()) {
                out.push((p, i, i + pat.len()));
            }
        }
    }
    out
}

/// Jaro similarity, with half the out-of-order matches rounded down.
pub fn jaro(a: &str, b: &str) -> f64 {
    let (a, b): (Vec<char>, Vec<char>) = (a.chars().collect(), b.chars().collect());
    if a.is_empty() && b.is_empty() {
        return 1.0;
    }
    let window = (a.len().max(b.len()) / 2).saturating_sub(1);
    let mut used = vec![false; b.len()];
    let mut from_a = vec![];
    for (i, &c) in a.iter().enumerate() {
        if let Some(j) = (0..b.len()).find(|&j| i.abs_diff(j) <= window && !used[j] && b[j] == c) {
            used[j] = true;
            from_a.push(c);
        }
    }
    if from_a.is_empty() {
        return 0.0;
    }
    let from_b = (0..b.len()).filter(|&j| used[j]).map(|j| b[j]);
    let t = (from_b.zip(&from_a).filter(|(x, y)| x != *y).count() / 2) as f64;
    let m = from_a.len() as f64;
    (m / a.len() as f64 + m / b.len() as f64 + (m - t) / m) / 3.0
}

/// Unrestricted Damerau-Levenshtein distance (Lowrance-Wagner recurrence).
pub fn damerau(a: &str, b: &str) -> usize {
    let (a, b): (Vec<char>, Vec<char>) = (a.chars().collect(), b.chars().collect());
    let mut d = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            if i == 0 || j == 0 {
                d[i][j] = i + j;
                continue;
            }
            let swap = (1..i)
                .rfind(|&k| a[k - 1] == b[j - 1])
                .zip((1..j).rfind(|&l| b[l - 1] == a[i - 1]));
            let swap = swap.map_or(usize::MAX, |(k, l)| d[k - 1][l - 1] + (i - k) + (j - l) - 1);
            let subst = d[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            d[i][j] = subst.min(d[i - 1][j] + 1).min(d[i][j - 1] + 1).min(swap);
        }
    }
    d[a.len()][b.len()]
}

/// An unsigned LEB128 prefix of at most ten bytes, and its length.
pub fn varint<T: TryFrom<u128>>(src: &[u8]) -> Option<(T, usize)> {
    let n = src.iter().take(10).position(|b| b & 0x80 == 0)? + 1;
    let v = src[..n].iter().rev().fold(0u128, |v, b| v << 7 | u128::from(b & 0x7f));
    Some((T::try_from(v).ok()?, n))
}

/// The bits of the nearest binary16, ties to even. `x` must not be NaN.
pub fn f16_bits(x: f32) -> u16 {
    let a = f64::from(x.abs()).min(65536.0);
    let e = (-14..=16).rfind(|&e| a >= 2f64.powi(e)).unwrap_or(-14);
    let steps = (a / 2f64.powi(e - 10)).round_ties_even() as i32;
    ((e + 14) * 1024 + steps) as u16 | u16::from(x.is_sign_negative()) << 15
}

/// The shortest big-endian two's complement form.
pub fn signed_bytes(x: i64) -> Vec<u8> {
    let n = (1..8).find(|n| matches!(x >> (8 * n - 1), 0 | -1)).unwrap_or(8);
    x.to_be_bytes()[8 - n..].to_vec()
}

/// The maximal runs of equal `Some` values in `cells`.
pub fn runs<V: PartialEq + Copy>(cells: &[Option<V>]) -> Vec<(Range<usize>, V)> {
    let (mut at, mut out) = (0, vec![]);
    for run in cells.chunk_by(|a, b| a == b) {
        out.extend(run[0].map(|v| (at..at + run.len(), v)));
        at += run.len();
    }
    out
}

/// The least common multiple, by Euclid's algorithm.
pub fn lcm(a: i64, b: i64) -> i64 {
    let (mut gcd, mut rest) = (a, b);
    while rest != 0 {
        (gcd, rest) = (rest, gcd % rest);
    }
    (a * b).checked_div(gcd).unwrap_or(0).abs()
}

/// A cache that forgets the entry used longest ago, which comes first.
#[derive(Clone)]
pub struct Lru {
    capacity: usize,
    pub entries: Vec<(u8, u8)>,
}

impl Lru {
    pub fn new(capacity: usize) -> Self {
        Lru { capacity, entries: Vec::new() }
    }

    pub fn pop(&mut self, key: u8) -> Option<u8> {
        let at = self.entries.iter().position(|entry| entry.0 == key)?;
        Some(self.entries.remove(at).1)
    }

    pub fn get(&mut self, key: u8) -> Option<u8> {
        self.pop(key).inspect(|&value| self.entries.push((key, value)))
    }

    pub fn put(&mut self, key: u8, value: u8) -> Option<u8> {
        let old = self.pop(key);
        self.entries.push((key, value));
        if self.entries.len() > self.capacity {
            self.entries.remove(0);
        }
        old
    }
}

/// A form that is the same for strings that differ only in case. Lowercase alone would keep `ς`
/// apart from `σ`, and `ß` from `ss`. Folding keeps the dotless `ı` apart from `i`.
pub fn fold_case(text: &str) -> Vec<String> {
    text.split('ı').map(|part| part.to_lowercase().to_uppercase()).collect()
}

pub fn not_nan(x: f64) -> Option<f64> {
    (!x.is_nan()).then_some(x)
}

/// The range between two ends, cut to a length.
pub fn within((a, b): (usize, usize), len: usize) -> Range<usize> {
    a.min(b).min(len)..a.max(b).min(len)
}

/// Bytes as a string literal, with ASCII controls and invalid bytes in lower-case hex.
pub fn quoted(bytes: &[u8]) -> String {
    let mut out = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\x01'..='\x7f' => out += &(c as u8).escape_ascii().to_string(),
                _ => out.extend(c.escape_debug()),
            }
        }
        out += &chunk.invalid().escape_ascii().to_string();
    }
    format!("\"{out}\"")
}

/// The bytes that pairs of hex digits stand for, or the message for the first fault.
pub fn from_hex(text: &str) -> Result<Vec<u8>, String> {
    if text.len() % 2 == 1 {
        return Err("Odd number of digits".into());
    }
    if let Some((i, c)) =
        text.bytes().map(char::from).enumerate().find(|it| !it.1.is_ascii_hexdigit())
    {
        return Err(format!("Invalid character {c:?} at position {i}"));
    }
    Ok((0..text.len())
        .step_by(2)
        .map(|i| u8::from_str_radix(&text[i..i + 2], 16).unwrap())
        .collect())
}

/// The text, if HTTP allows it as a method or as a header's name.
pub fn token(text: &str) -> Option<String> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
    (!text.is_empty() && text.chars().all(allowed)).then(|| text.to_owned())
}

/// Every choice of `k` items, in the order of their positions.
pub fn combinations(items: &[u8], k: usize) -> Vec<Vec<u8>> {
    if k == 0 {
        return vec![vec![]];
    }
    let starting_at = |i: usize| {
        let rests = combinations(&items[i + 1..], k - 1).into_iter();
        rests.map(move |rest| [vec![items[i]], rest].concat())
    };
    (0..items.len()).flat_map(starting_at).collect()
}
