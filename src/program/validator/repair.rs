//! Changes a refused input a little and runs it again, keeping whatever gets further.
//!
//! The change is to one of the last few reads, or to any, or is taken from what the validator last
//! compared: where one side stands in the input, the other is put in its place.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::Subject;
use super::invent::Inventor;
use super::rules::Rules;
use super::style::Style;
use super::transcript::weight;
use crate::engine::draw::Random;
use crate::program::dialogue::{Heard, Kind, Manner, Read, Refusal};

/// Work is counted, so that a seed gives the same input on any machine. Starting a run costs as much
/// as this many reads, and a read as much as this many comparisons.
const READS_PER_RUN: u64 = 300;
const COMPARISONS_PER_READ: u64 = 300;
/// For a validator whose time goes on something else, this much for each run is the backstop.
const TIME_PER_RUN: Duration = Duration::from_millis(8);

/// The runs that one style gets, and the tries in a row that may gain nothing.
const RUNS_PER_STYLE: u64 = 80;
const RUNS_WITHOUT_RULES: [(usize, u64); 2] = [(5, 1), (1, 16)];
const MOST_STALLS: usize = 24;
/// An input that uses up the effort by its size still gets this many runs.
const LEAST_RUNS: u64 = 4;
/// The size of each try at an input, as a part of the size wanted.
const SHRINKAGE: [usize; 5] = [1, 1, 4, 32, 1024];
/// Up to this size, the first try keeps no rules.
const FREE_SIZE: usize = 10;
const SMALLEST_SIZE: usize = 2;
/// How many refused runs are kept for the study.
const REFUSALS_KEPT: usize = 6;
/// The latest so many reads are searched for a side of a comparison.
const READS_SEARCHED: usize = 2000;

pub(super) struct Effort {
    left: u64,
    deadline: Instant,
}

impl Effort {
    pub(super) fn of_runs(runs: u64) -> Effort {
        Effort { left: runs * READS_PER_RUN, deadline: Instant::now() + TIME_PER_RUN * runs as u32 }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.left == 0 || Instant::now() > self.deadline
    }

    pub(super) fn lend<T>(&mut self, runs: u64, work: impl FnOnce(&mut Effort) -> T) -> T {
        let mut part = Effort::of_runs(runs);
        let result = work(&mut part);
        self.left = self.left.saturating_sub(runs * READS_PER_RUN - part.left);
        result
    }

    fn spend_on(&mut self, heard: &Heard) {
        let reads = heard.reads.len() as u64 + heard.comparisons / COMPARISONS_PER_READ;
        self.left = self.left.saturating_sub(READS_PER_RUN + reads);
    }
}

/// A run that the validator accepts: in this style and size, or else in others and smaller.
pub(super) fn draw(subject: &Subject, style: Style) -> Option<Heard> {
    if style.size <= FREE_SIZE {
        let no_rules = Rules::default();
        let runs = style.random(0).weighted(&RUNS_WITHOUT_RULES);
        if let Some(heard) = Repair::new(subject, &no_rules, style.clone())
            .until_accepted(&mut Effort::of_runs(runs))
        {
            return Some(heard);
        }
    }
    (0..).zip(SHRINKAGE).find_map(|(attempt, part)| {
        let style = style.anew(attempt, (style.size / part).max(SMALLEST_SIZE.min(style.size)));
        let (random, rules) = (&mut style.random(0), subject.rules());
        let rules = if random.one_in(8) { &rules.but_for_one_site(random) } else { rules };
        Repair::new(subject, rules, style).until_accepted(&mut Effort::of_runs(RUNS_PER_STYLE))
    })
}

#[derive(Clone, Copy)]
enum Move {
    FromComparison,
    RedrawRecent,
    RedrawAny,
    /// Gives a site another style, and starts again from its first read.
    Restyle,
}

const MOVES: [(usize, Move); 4] =
    [(7, Move::FromComparison), (6, Move::RedrawRecent), (3, Move::RedrawAny), (2, Move::Restyle)];

pub(super) struct Repair<'a> {
    subject: &'a Subject,
    rules: &'a Rules,
    style: Style,
    random: Random<'static>,
    pub(super) refused: Vec<Vec<Read>>,
    pub(super) last_objection: Option<String>,
}

/// How far a refused run got, and then how nearly its last comparison came out even.
fn progress(refusal: &Refusal) -> ((usize, i64), Reverse<u64>) {
    let gap = refusal.compared.first().map_or(0, |[one, other]| one.abs_diff(*other));
    ((refusal.reads, refusal.checks), Reverse(gap))
}

impl<'a> Repair<'a> {
    pub(super) fn new(subject: &'a Subject, rules: &'a Rules, style: Style) -> Self {
        Repair {
            subject,
            rules,
            random: style.random(1),
            style,
            refused: Vec::new(),
            last_objection: None,
        }
    }

    pub(super) fn until_accepted(&mut self, effort: &mut Effort) -> Option<Heard> {
        let (mut best, mut stalls) = (None::<(Vec<Read>, Refusal)>, 0);
        let least_runs = LEAST_RUNS.min(effort.left / READS_PER_RUN);
        for run in 0.. {
            if stalls > MOST_STALLS || effort.is_spent() && run >= least_runs {
                break;
            }
            let mut style = self.style.clone();
            let offers = best
                .as_ref()
                .map_or_else(Vec::new, |(reads, refusal)| self.changed(reads, refusal, &mut style));
            let inventor =
                Inventor::new(self.subject, self.subject.layout(), self.rules, &style, run);
            let heard = self.subject.run(Manner::Answered, offers, inventor);
            effort.spend_on(&heard);
            stalls += 1;
            let refusal = match heard.refusal {
                None if heard.is_whole => return Some(heard),
                None if best.is_none() => return None,
                None => continue,
                Some(refusal) if refusal.reads == 0 => return None,
                Some(refusal) => refusal,
            };
            self.refused.extend((self.refused.len() < REFUSALS_KEPT).then(|| heard.reads.clone()));
            let (new, old) = (progress(&refusal), best.as_ref().map(|it| progress(&it.1)));
            if old.is_none_or(|old| new >= old || new.0 == old.0 && self.random.one_in(4)) {
                stalls = if old.is_none_or(|old| new > old) { 0 } else { stalls };
                self.last_objection = Some(refusal.message.clone());
                (self.style, best) = (style, Some((heard.reads, refusal)));
            }
        }
        None
    }

    /// The reads to offer next. Those that no longer fit after the change are made up again.
    fn changed(&mut self, reads: &[Read], refusal: &Refusal, style: &mut Style) -> Vec<Read> {
        let mut reads = reads.to_vec();
        let recent =
            reads.len() - 1 - (0..reads.len() - 1).take_while(|_| self.random.one_in(2)).count();
        let (at, replacement) = match self.random.weighted(&MOVES) {
            Move::FromComparison => {
                let suggested = self.suggested(&reads, refusal, style);
                suggested.unwrap_or_else(|| (recent, self.redrawn(&reads, recent, style)))
            }
            Move::RedrawRecent => (recent, self.redrawn(&reads, recent, style)),
            Move::RedrawAny => {
                let at = self.random.below(reads.len());
                (at, self.redrawn(&reads, at, style))
            }
            Move::Restyle => {
                let site = reads
                    [if self.random.one_in(3) { self.random.below(reads.len()) } else { recent }]
                .site;
                style.restyle(site, &mut self.random);
                let first =
                    reads.iter().position(|it| it.site == site).filter(|_| self.random.one_in(2));
                reads.truncate(first.unwrap_or(recent));
                return reads;
            }
        };
        reads[at] = replacement;
        if self.random.one_in(5) {
            reads.truncate(at + 1);
        }
        reads
    }

    fn redrawn(&mut self, reads: &[Read], at: usize, style: &Style) -> Read {
        let seed = self.random.below(usize::MAX) as u64;
        Inventor::new(self.subject, self.subject.layout(), self.rules, style, seed)
            .another(&reads[..at], &reads[at])
    }

    /// A change that would make one of the last comparisons come out even, or just either side of that.
    fn suggested(
        &mut self,
        reads: &[Read],
        refusal: &Refusal,
        style: &mut Style,
    ) -> Option<(usize, Read)> {
        let latest = refusal.compared.len().checked_sub(1)?;
        let heaviest = style.heaviest(self.subject.layout());
        (0..8).find_map(|_| {
            let mut sides =
                refusal.compared[(0..latest).take_while(|_| !self.random.one_in(3)).count()];
            self.random.shuffle(&mut sides);
            let (from, to) =
                (sides[0], sides[1].saturating_add(self.random.pick(&[0, 0, 0, 1, -1])));
            let shows = |read: &Read| {
                read.value == from || u8::try_from(from).is_ok_and(|it| read.word.contains(&it))
            };
            let searched = reads.len().saturating_sub(READS_SEARCHED)..reads.len();
            let mut places: Vec<usize> = searched.clone().filter(|&at| shows(&reads[at])).collect();
            // A total stands nowhere, but any of its terms can make up the difference.
            if places.is_empty() || self.random.one_in(5) {
                places = searched.filter(|&at| reads[at].kind == Kind::Number).collect();
            }
            let at = if self.random.one_in(2) {
                *places.last()?
            } else {
                *places.get(self.random.below(places.len()))?
            };
            let (old, shifted) =
                (&reads[at], reads[at].value.saturating_add(to.saturating_sub(from)));
            let new = match old.word.iter().filter(|&&it| i64::from(it) == from).count() {
                _ if old.pattern.is_none() => old.with_value(shifted.clamp(old.low, old.high)),
                0 => old.with_word(resized(
                    &old.word,
                    usize::try_from(shifted).ok().filter(|&it| it <= heaviest)?,
                )),
                _ => old.with_word(self.respelt(&old.word, from as u8, u8::try_from(to).ok()?)),
            };
            let is_new = !new.has_answer_of(old);
            let is_too_large = self.subject.layout().is_count(new.site)
                && new.value > old.value.max(heaviest as i64);
            if old.value == from && old.value > new.value && weight(old) > 1 {
                style.limit(old.site, new.value);
            }
            (is_new && !is_too_large && new.is_legal()).then_some((at, new))
        })
    }

    fn respelt(&mut self, word: &[u8], from: u8, to: u8) -> Vec<u8> {
        let places: Vec<usize> = memchr::memchr_iter(from, word).collect();
        let changed = match self.random.below(3) {
            0 => &places[..],
            1 => &places[..1],
            _ => &places[self.random.below(places.len())..][..1],
        };
        let mut word = word.to_vec();
        changed.iter().for_each(|&at| word[at] = to);
        word
    }
}

fn resized(word: &[u8], length: usize) -> Vec<u8> {
    word.iter().copied().cycle().take(length).collect()
}
