//! The bytes of a dialogue. A number is 64 bits in native byte order; a text is its length, and then
//! its bytes.
//!
//! A message from the program is a run of records, each a tag and then its fields. The last one calls
//! for a reply: the mode of the run (0 to stop), and a text that holds the offers as reads.

use std::collections::HashMap;
use std::iter;
use std::sync::Arc;

use twincheck::__private::choice::Site;

use super::pattern::Pattern;
use super::{Kind, Mode, Read, Reals, Rejection};

const KINDS: [Kind; 5] = [Kind::Number, Kind::More, Kind::Token, Kind::Line, Kind::Character];

const REALS: [Reals; 3] = [Reals::All, Reals::OneSpelling, Reals::FewerDecimals];

/// In the order of their tags.
pub(super) enum Record {
    Start,
    Taken(Read),
    Asked(Read),
    Refused(Rejection),
    Ended {
        is_whole: bool,
        reals: Reals,
        comparisons: u64,
        bytes: Vec<u8>,
    },
    /// The validator holds a word of its own against a pattern.
    Matching(Read),
    /// The line of the source that a site is on.
    Placed(Site, usize),
}

#[derive(Default)]
pub(super) struct Decoder {
    /// For each kind of read, those met so far.
    patterns: [HashMap<Vec<u8>, Arc<Pattern>>; KINDS.len()],
}

fn number(rest: &mut &[u8]) -> Option<i64> {
    let (bytes, later) = rest.split_first_chunk()?;
    *rest = later;
    Some(i64::from_ne_bytes(*bytes))
}

fn text<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::try_from(number(rest)?).ok()?;
    rest.split_off(..length)
}

impl Decoder {
    /// As many as are whole.
    pub(super) fn records(&mut self, mut message: &[u8]) -> impl Iterator<Item = Record> {
        iter::from_fn(move || self.record(&mut message))
    }

    fn record(&mut self, rest: &mut &[u8]) -> Option<Record> {
        Some(match number(rest)? {
            0 => Record::Start,
            1 => Record::Taken(self.read(rest)?),
            2 => Record::Asked(self.read(rest)?),
            3 => {
                let (checks, message) =
                    (number(rest)?, String::from_utf8_lossy(text(rest)?).into());
                let pairs = (0..number(rest)?).map(|_| Some([number(rest)?, number(rest)?]));
                Record::Refused(Rejection {
                    message,
                    reads: 0,
                    checks,
                    compared: pairs.collect::<Option<_>>()?,
                })
            }
            4 => Record::Ended {
                is_whole: number(rest)? != 0,
                reals: *REALS.get(number(rest)? as usize)?,
                comparisons: number(rest)? as u64,
                bytes: text(rest)?.to_vec(),
            },
            5 => Record::Matching(self.read(rest)?),
            _ => Record::Placed(Site(number(rest)? as u32), number(rest)? as usize),
        })
    }

    fn read(&mut self, rest: &mut &[u8]) -> Option<Read> {
        let mut read = Read {
            kind: *KINDS.get(number(rest)? as usize)?,
            site: Site(number(rest)? as u32),
            starts_line: number(rest)? != 0,
            low: number(rest)?,
            high: number(rest)?,
            run: number(rest)? as usize,
            value: number(rest)?,
            ..Read::default()
        };
        let (source, word) = (text(rest)?, text(rest)?);
        if matches!(read.kind, Kind::Number | Kind::More) {
            return Some(read);
        }
        let known = &mut self.patterns[read.kind as usize];
        let pattern = known.get(source).cloned().unwrap_or_else(|| {
            let pattern = Arc::new(Pattern::new(source, read.kind));
            Arc::clone(known.entry(source.to_vec()).or_insert(pattern))
        });
        (read.low, read.high) = pattern.lengths().into_inner();
        Some(Read { pattern: Some(pattern), ..read }.with_word(word.to_vec()))
    }
}

/// With no offers, not even an empty list, the program is told to stop.
pub(super) fn reply(mode: Mode, offers: Option<Vec<Read>>) -> Vec<u8> {
    let mut body = Vec::new();
    for read in offers.iter().flatten() {
        let Read { kind, site, starts_line, low, high, run, value, .. } = *read;
        let numbers =
            [kind as i64, site.0.into(), starts_line.into(), low, high, run as i64, value];
        body.extend(numbers.into_iter().flat_map(i64::to_ne_bytes));
        for text in [read.pattern.as_ref().map_or(&[][..], |it| it.source()), &read.word] {
            body.extend((text.len() as i64).to_ne_bytes());
            body.extend(text);
        }
    }
    let head = [offers.map_or(0, |_| mode as i64), body.len() as i64];
    [head.map(i64::to_ne_bytes).as_flattened(), &body].concat()
}
