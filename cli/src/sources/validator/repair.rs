//! Changes a refused input a little and runs it again, keeping whatever gets further.
//!
//! The change is to one of the last few reads, or to any, or is taken from what the validator last
//! compared: where one side stands in the input, the other is put in its place.
//!
//! Each change costs a run, so a large input cannot be mended line by line. It goes on without the kind of
//! query that was refused, such as a removal that must name an edge.

use std::cmp::Reverse;
use std::time::Instant;

use twincheck::__private::support::lock;
use twincheck::__private::values::Random;

use super::Subject;
use super::invent::Inventor;
use super::plan::Plan;
use super::rules::Rules;
use super::transcript::{may_branch, weight};
use crate::budget;
use crate::sources::dialogue::{Heard, Kind, Mode, Read, Rejection};
use crate::tuning::phases::SMALL_SIZE;
use crate::tuning::validator::{
    COMPARISONS_PER_READ, FREE_SIZE, LEAST_RUNS, MOST_AVOIDED, MOST_STALLS, READS_PER_RUN,
    READS_SEARCHED, RUNS_PER_STYLE, TIME_PER_RUN,
};

const RUNS_WITHOUT_RULES: [(usize, u64); 2] = [(5, 1), (1, 16)];
/// Each try at an input divides the wanted size by the next of these.
const SHRINKAGE: [usize; 5] = [1, 1, 4, 32, 1024];
const SMALLEST_SIZE: usize = 2;
/// How many refused runs are kept for the study.
const REFUSALS_KEPT: usize = 6;

pub(super) struct Effort {
    left: u64,
    deadline: Instant,
}

impl Effort {
    pub(super) fn of_runs(runs: u64) -> Effort {
        Effort { left: runs * READS_PER_RUN, deadline: Instant::now() + TIME_PER_RUN * runs as u32 }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.left == 0 || Instant::now() > self.deadline || budget::time_left().is_zero()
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
pub(super) fn draw(subject: &Subject, plan: Plan) -> Option<Heard> {
    if plan.size <= FREE_SIZE {
        let no_rules = Rules::default();
        let runs = plan.random(0).weighted(&RUNS_WITHOUT_RULES);
        if let Some(heard) =
            Repair::new(subject, &no_rules, plan.clone()).until_accepted(&mut Effort::of_runs(runs))
        {
            return Some(heard);
        }
    }
    let is_in_time = |&(attempt, _): &(u64, usize)| attempt == 0 || !budget::time_left().is_zero();
    (0..).zip(SHRINKAGE).take_while(is_in_time).find_map(|(attempt, part)| {
        let plan = plan.anew(attempt, (plan.size / part).max(SMALLEST_SIZE.min(plan.size)));
        let (random, rules) = (&mut plan.random(0), subject.rules());
        let rules = if random.one_in(8) { &rules.but_for_one_site(random) } else { rules };
        Repair::new(subject, rules, plan).until_accepted(&mut Effort::of_runs(RUNS_PER_STYLE))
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
    plan: Plan,
    random: Random,
    pub(super) refused: Vec<Vec<Read>>,
    pub(super) last_rejection: Option<String>,
}

/// How far a refused run got, and then how nearly its last comparison came out even.
fn progress(rejection: &Rejection) -> ((usize, i64), Reverse<u64>) {
    let gap = rejection.compared.first().map_or(0, |[one, other]| one.abs_diff(*other));
    ((rejection.reads, rejection.checks), Reverse(gap))
}

impl<'a> Repair<'a> {
    pub(super) fn new(subject: &'a Subject, rules: &'a Rules, plan: Plan) -> Self {
        Repair {
            subject,
            rules,
            random: plan.random(1),
            plan,
            refused: Vec::new(),
            last_rejection: None,
        }
    }

    pub(super) fn until_accepted(&mut self, effort: &mut Effort) -> Option<Heard> {
        let (mut best, mut stalls) = (None::<(Vec<Read>, Rejection)>, 0);
        let mut least_runs = LEAST_RUNS.min(effort.left / READS_PER_RUN);
        for run in 0.. {
            if run > 0 && budget::time_left().is_zero() {
                break;
            }
            let (is_stuck, is_spent) = (stalls > MOST_STALLS, effort.is_spent());
            let refused = best.as_ref().filter(|_| is_stuck || is_spent);
            let kept = refused.and_then(|(reads, _)| self.avoid_last_kind(reads));
            let mut plan = self.plan.clone();
            let offers = match (kept, &best) {
                (Some(kept), _) => {
                    (best, least_runs) = (None, run + LEAST_RUNS);
                    kept
                }
                _ if is_stuck || is_spent && run >= least_runs => break,
                (None, Some((reads, rejection))) => self.changed(reads, rejection, &mut plan),
                (None, None) => Vec::new(),
            };
            let inventor =
                Inventor::new(self.subject, self.subject.layout(), self.rules, &plan, run);
            let heard = self.subject.run(Mode::Answered, offers, inventor);
            effort.spend_on(&heard);
            stalls += 1;
            let rejection = match heard.rejection {
                None if heard.is_whole => {
                    lock(&self.subject.avoided).extend(plan.avoided.iter().map(Read::text));
                    return Some(heard);
                }
                None if best.is_none() => return None,
                None => continue,
                Some(rejection) if rejection.reads == 0 => return None,
                Some(rejection) => rejection,
            };
            if self.refused.len() < REFUSALS_KEPT {
                self.refused.push(heard.reads.clone());
            }
            let (new, old) = (progress(&rejection), best.as_ref().map(|best| progress(&best.1)));
            if old.is_none_or(|old| new >= old || new.0 == old.0 && self.random.one_in(4)) {
                stalls = if old.is_none_or(|old| new > old) { 0 } else { stalls };
                self.last_rejection = Some(rejection.message.clone());
                (self.plan, best) = (plan, Some((heard.reads, rejection)));
            }
        }
        None
    }

    /// If a large input was refused at a query, and not after its last one, gives the reads before that.
    fn avoid_last_kind(&mut self, reads: &[Read]) -> Option<Vec<Read>> {
        let at = reads.iter().rposition(|read| read.starts_line)?;
        let (kind, layout) = (&reads[at], self.subject.layout());
        let counts = layout.counts_of(kind.site);
        let has_more = match reads.iter().rposition(|read| counts.contains(&read.site)) {
            Some(count) => {
                let passes = reads[count..].iter().filter(|read| read.site == kind.site).count();
                (passes as i64) < reads[count].value
            }
            None => layout.ending(kind).is_some_and(|ending| !ending.has_answer_of(kind)),
        };
        let is_kind = may_branch(kind)
            && !layout.is_count(kind.site)
            && (kind.pattern.is_none() || self.subject.literals.spell(kind));
        let is_new = !self.plan.avoids(kind) && self.plan.avoided.len() < MOST_AVOIDED;
        (self.plan.size > SMALL_SIZE && has_more && is_kind && is_new).then(|| {
            self.plan.avoided.push(kind.clone());
            reads[..at].to_vec()
        })
    }

    /// The reads to offer next. Those that no longer fit after the change are made up again.
    fn changed(&mut self, reads: &[Read], rejection: &Rejection, plan: &mut Plan) -> Vec<Read> {
        let mut reads = reads.to_vec();
        let recent =
            reads.len() - 1 - (0..reads.len() - 1).take_while(|_| self.random.one_in(2)).count();
        let (at, replacement) = match self.random.weighted(&MOVES) {
            Move::FromComparison => {
                let suggested = self.suggested(&reads, rejection, plan);
                suggested.unwrap_or_else(|| (recent, self.redrawn(&reads, recent, plan)))
            }
            Move::RedrawRecent => (recent, self.redrawn(&reads, recent, plan)),
            Move::RedrawAny => {
                let at = self.random.below(reads.len());
                (at, self.redrawn(&reads, at, plan))
            }
            Move::Restyle => {
                let site = reads
                    [if self.random.one_in(3) { self.random.below(reads.len()) } else { recent }]
                .site;
                plan.restyle(site, &mut self.random);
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

    fn redrawn(&mut self, reads: &[Read], at: usize, plan: &Plan) -> Read {
        let seed = self.random.below(usize::MAX) as u64;
        Inventor::new(self.subject, self.subject.layout(), self.rules, plan, seed)
            .another(&reads[..at], &reads[at])
    }

    /// A change that would make one of the last comparisons come out even, or just either side of that.
    fn suggested(
        &mut self,
        reads: &[Read],
        rejection: &Rejection,
        plan: &mut Plan,
    ) -> Option<(usize, Read)> {
        let latest = rejection.compared.len().checked_sub(1)?;
        let heaviest = plan.heaviest(self.subject.layout());
        (0..8).find_map(|_| {
            let mut sides =
                rejection.compared[(0..latest).take_while(|_| !self.random.one_in(3)).count()];
            self.random.shuffle(&mut sides);
            let (from, to) =
                (sides[0], sides[1].saturating_add(self.random.pick(&[0, 0, 0, 1, -1])));
            let shows = |read: &Read| {
                read.value == from || u8::try_from(from).is_ok_and(|byte| read.word.contains(&byte))
            };
            let searched = reads.len().saturating_sub(READS_SEARCHED)..reads.len();
            let mut places: Vec<usize> = searched.clone().filter(|&at| shows(&reads[at])).collect();
            // If no read holds the compared value, it may be a sum of several. Moving any one
            // number by the difference then mends the sum, so consider them all.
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
            let new = match old.word.iter().filter(|&&byte| i64::from(byte) == from).count() {
                _ if old.pattern.is_none() => old.with_value(shifted.clamp(old.low, old.high)),
                0 => old.with_word(resized(
                    &old.word,
                    usize::try_from(shifted).ok().filter(|&length| length <= heaviest)?,
                )),
                _ => old.with_word(self.respelt(&old.word, from as u8, u8::try_from(to).ok()?)),
            };
            let is_new = !new.has_answer_of(old);
            let is_too_large = self.subject.layout().is_count(new.site)
                && new.value > old.value.max(heaviest as i64);
            if old.value == from && old.value > new.value && weight(old) > 1 {
                plan.limit(old.site, new.value);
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
