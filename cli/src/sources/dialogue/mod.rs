//! A program that asks for its values as it runs: a validator for what it reads, or a Python
//! generator for its random numbers. Whoever answers decides the input.
//!
//! A question costs two context switches, so an answer comes with *offers* for the reads that are
//! likely to follow. The program takes them while they fit, and reports those when it next asks.

pub(super) mod pattern;
mod replay;
mod wire;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use twincheck::__private::choice::Site;
use twincheck::__private::problem::{self, RunError};

use self::pattern::Pattern;
pub(super) use self::replay::{Replayer, TiedLengths};
use self::wire::{Decoder, Record};
use crate::program::{Finished, Job, Program};

/// The parts of a word have its site, with their number in the bits from this one up.
const PART_SHIFT: u32 = 24;

/// Whether `part` is `site` itself, or a part of its word.
pub(super) fn belongs_to(part: Site, site: Site) -> bool {
    (part.0 ^ site.0).trailing_zeros() >= PART_SHIFT
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Number,
    /// Whether the input, or the line, goes on.
    More,
    Token,
    Line,
    Character,
}

/// A question, or a question with its answer.
#[derive(Clone, Default)]
pub(super) struct Read {
    pub(super) kind: Kind,
    pub(super) site: Site,
    pub(super) starts_line: bool,
    /// The bounds of `value`.
    pub(super) low: i64,
    pub(super) high: i64,
    /// How many are being read in a row, or 0 if that is not known.
    pub(super) run: usize,
    /// The number, or the length of the word.
    pub(super) value: i64,
    /// What a word must match. A number has none.
    pub(super) pattern: Option<Arc<Pattern>>,
    pub(super) word: Vec<u8>,
}

impl Read {
    pub(super) fn with_value(&self, value: i64) -> Read {
        Read { value, ..self.clone() }
    }

    pub(super) fn with_word(&self, word: Vec<u8>) -> Read {
        Read { value: word.len() as i64, word, pattern: self.pattern.clone(), ..*self }
    }

    pub(super) fn with_answer_of(&self, other: &Read) -> Read {
        Read { value: other.value, ..self.with_word(other.word.clone()) }
    }

    pub(super) fn has_answer_of(&self, other: &Read) -> bool {
        (self.value, &self.word) == (other.value, &other.word)
    }

    pub(super) fn text(&self) -> String {
        match self.pattern {
            Some(_) => String::from_utf8_lossy(&self.word).into_owned(),
            None => self.value.to_string(),
        }
    }

    pub(super) fn is_legal(&self) -> bool {
        match &self.pattern {
            Some(pattern) => pattern.matches(&self.word),
            None => (self.low..=self.high).contains(&self.value),
        }
    }
}

/// How a program gets its values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// It asks nothing: a validator reads its input, and a generator uses its own random numbers.
    Standalone = 1,
    Answered,
    /// Likewise, and a validator goes on after a check has failed.
    Patient,
    /// A validator reads its input, and tells only of the words, which have yet to be matched.
    Judging,
}

/// A validator's first rejection.
pub(super) struct Rejection {
    pub(super) message: String,
    /// How many reads, and how many checks, came before it.
    pub(super) reads: usize,
    pub(super) checks: i64,
    /// The two sides of the last few comparisons, the latest first.
    pub(super) compared: Vec<[i64; 2]>,
}

/// Which of the real numbers that a validator allows can be drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reals {
    #[default]
    All,
    /// Each value, but none with needless zeros at its end.
    OneSpelling,
    FewerDecimals,
}

/// What was heard of one run.
#[derive(Default)]
pub(super) struct Heard {
    pub(super) has_started: bool,
    pub(super) reads: Vec<Read>,
    pub(super) rejection: Option<Rejection>,
    /// Whether it ran to its end, refused or not.
    pub(super) is_whole: bool,
    pub(super) reals: Reals,
    /// A measure of its work that is the same on every machine.
    pub(super) comparisons: u64,
    /// The input that a validator was given piece by piece, or the numbers that a generator drew.
    pub(super) bytes: Vec<u8>,
    /// For a validator that has read a text, the line of each site.
    pub(super) lines: Vec<(Site, usize)>,
}

/// Given the reads so far and a question, gives its answer and then any offers. With no question,
/// gives the opening offers. No answer ends the run.
pub(super) type Answerer<'a> = dyn FnMut(&[Read], Option<&Read>) -> Vec<Read> + 'a;

impl Program {
    pub(super) fn converse(
        &self,
        mode: Mode,
        input: &str,
        time: Duration,
        answerer: &mut Answerer<'_>,
    ) -> (Heard, Result<Finished, RunError>) {
        let talk = RefCell::new((Heard::default(), Decoder::default(), answerer));
        let reply = |message: &[u8]| {
            let (heard, decoder, answerer) = &mut *talk.borrow_mut();
            let offers = decoder.records(message).find_map(|record| heard.take(record, answerer));
            wire::reply(mode, offers.flatten())
        };
        let result =
            self.run(&Job { dialogue: Some(&reply), ..Job::new(input, time, problem::Mode::Warm) });
        (talk.into_inner().0, result)
    }
}

impl Heard {
    /// Gives the offers to reply with, or that there are none to come, at the end of a message.
    fn take(&mut self, record: Record, answerer: &mut Answerer<'_>) -> Option<Option<Vec<Read>>> {
        match record {
            Record::Start => {
                self.has_started = true;
                return Some(Some(answerer(&[], None)));
            }
            Record::Asked(question) => {
                let offers = answerer(&self.reads, Some(&question));
                self.reads.extend(offers.first().cloned());
                return Some(Some(offers).filter(|it| !it.is_empty()));
            }
            Record::Matching(read) => {
                return Some(Some(vec![read.with_value(read.is_legal().into())]));
            }
            Record::Placed(site, line) => self.lines.push((site, line)),
            Record::Taken(read) => self.reads.push(read),
            Record::Refused(rejection) => {
                self.rejection = Some(Rejection { reads: self.reads.len(), ..rejection });
            }
            Record::Ended { is_whole, reals, comparisons, bytes } => {
                (self.is_whole, self.reals, self.comparisons, self.bytes) =
                    (is_whole, reals, comparisons, bytes);
                return Some(Some(Vec::new()));
            }
        }
        None
    }
}
