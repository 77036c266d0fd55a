//! Makes up the answer to each read of a validator, in the shapes that a spec's values take. Once a
//! loop shows, its next passes are answered before they are asked.

mod columns;
mod shaped;

use rustc_hash::FxHashMap as HashMap;
use twincheck::__private::choice::{self, Site};
use twincheck::__private::values::grids::Rows;
use twincheck::__private::values::quotes::Quotes;
use twincheck::__private::values::words::{Words, grid_palette};
use twincheck::__private::values::{Purpose, Random, Scale, Timing, integers, sizes};

use super::Subject;
use super::habit::Habit;
use super::layout::Layout;
use super::plan::Plan;
use super::rules::{Rule, Rules};
use super::transcript::{Scope, Transcript};
use super::words::{self, Speller};
use crate::sources::dialogue::{Kind, Read};

/// Inside a loop, counts and lengths may always reach this; beyond it they share the input's size.
const SMALL: usize = 6;
/// Values that are tried against the rules, before the range is gone through in order.
const GUESSES: usize = 8;
const MOST_SCANNED: usize = 256;
/// Passes through a loop are foreseen once the input has this many reads, and at most this many reads.
const LEAST_TO_FORESEE: usize = 24;
const MOST_FORESEEN: usize = 4096;

pub(super) struct Inventor<'a> {
    subject: &'a Subject,
    rules: &'a Rules,
    plan: &'a Plan,
    random: Random,
    transcript: Transcript<'a>,
    habits: HashMap<Site, Habit>,
    /// How much of the transcript was heard. The rest is foreseen.
    heard: usize,
    /// The answer that ended a loop on this line. The rest of the line follows it.
    ending: Option<Read>,
    quotes: Quotes,
    grid: Rows,
}

impl<'a> Inventor<'a> {
    /// Runs of one plan have the same habits and columns, whatever their `stream`.
    pub(super) fn new(
        subject: &'a Subject,
        layout: &'a Layout,
        rules: &'a Rules,
        plan: &'a Plan,
        stream: u64,
    ) -> Self {
        let (random, transcript) = (plan.random(stream.wrapping_add(2)), Transcript::new(layout));
        Inventor {
            subject,
            rules,
            plan,
            random,
            transcript,
            habits: HashMap::default(),
            heard: 0,
            ending: None,
            quotes: Quotes::default(),
            grid: Rows::default(),
        }
    }

    pub(super) fn size(&self) -> usize {
        self.plan.size.min(self.transcript.layout.largest)
    }

    pub(super) fn answer(&mut self, reads: &[Read], question: &Read) -> Vec<Read> {
        let taken = (self.heard..reads.len().min(self.transcript.len()))
            .take_while(|&at| self.transcript.get(at).starts_line == reads[at].starts_line)
            .count();
        let reach = (2 * (reads.len() - self.heard) + 2).min(MOST_FORESEEN);
        self.transcript.truncate(self.heard + taken);
        reads[self.heard + taken..].iter().for_each(|read| self.transcript.push(read.clone()));
        self.heard = reads.len() + 1;

        let is_looping =
            reads.len() >= LEAST_TO_FORESEE && !self.transcript.visits(question.site).is_empty();
        let (mut offers, mut next) = (Vec::new(), Some(question.clone()));
        while let Some(answer) = next.and_then(|question| self.invent(&question))
            && self.transcript.weight() + answer.word.len()
                <= self.plan.heaviest(self.transcript.layout)
        {
            self.transcript.push(answer.clone());
            offers.push(answer);
            next = (is_looping && offers.len() <= reach && self.ending.is_none())
                .then(|| self.transcript.foreseen())
                .flatten();
        }
        offers
    }

    /// Another answer in place of `old`, with no regard for its site's habit.
    pub(super) fn another(&mut self, before: &[Read], old: &Read) -> Read {
        before.iter().for_each(|read| self.transcript.push(read.clone()));
        let is_new = |new: &Read| !new.has_answer_of(old) && new.is_legal();
        let tries = (0..GUESSES).filter_map(|_| {
            let mut habit = Habit::new(&mut self.random, None, self.subject);
            (habit.echo_odds, habit.literal_odds, habit.is_notable) = (8, 4, self.random.one_in(4));
            habit.scale = if self.random.one_in(2) { Scale::Uniform } else { habit.scale };
            let room = if self.random.one_in(4) {
                (old.low, old.high)
            } else {
                self.rules.room(&self.transcript, old)
            };
            let new = self.fresh(&habit, old, room)?;
            Some(if new.pattern.is_some() && self.random.one_in(2) {
                self.crossed(old, &new)
            } else {
                new
            })
        });
        tries.into_iter().find(is_new).unwrap_or_else(|| old.clone())
    }

    /// `old` with one character from `new`, which may take the place of one of its own; or without one.
    fn crossed(&mut self, old: &Read, new: &Read) -> Read {
        let (mut word, at) = (old.word.clone(), self.random.below(old.word.len()));
        let letter = new.word.get(at).or(new.word.first()).copied();
        let (gone, letter) =
            self.random.pick(&[(1, letter), (1, letter), (1, letter), (0, letter), (1, None)]);
        word.splice(at..(at + gone).min(word.len()), letter);
        old.with_word(word)
    }

    fn invent(&mut self, question: &Read) -> Option<Read> {
        let ending = self.transcript.layout.ending(question);
        if let Some(answer) = self.ending_of_loop(question, ending.as_ref()) {
            return Some(answer);
        }
        let visit = self.transcript.visits(question.site).len();
        if let Some((probe, _)) = &self.plan.probe {
            if question.pattern.is_none() {
                let place = self.transcript.len() - self.transcript.start_of(Scope::Line, question);
                let is_in_array = visit > 0
                    && !self
                        .transcript
                        .visits_since(question.site, self.transcript.len() - place)
                        .is_empty();
                return Some(question.with_value(probe.number(
                    question,
                    visit,
                    if is_in_array { 0 } else { place.min(2) },
                )));
            }
            self.random = probe.random(question.site, visit);
        }
        let mut habit =
            self.habits.remove(&question.site).unwrap_or_else(|| self.habit(question.site));
        let (low, high) = self.rules.room(&self.transcript, question);
        let room =
            (low, self.plan.limits.get(&question.site).map_or(high, |&most| most.clamp(low, high)));
        let is_good = |inventor: &Self, read: &Read| {
            read.is_legal()
                && !inventor.plan.avoids(read)
                && inventor.rules.allow(&inventor.transcript, read)
                && ending.as_ref().is_none_or(|it| !it.has_answer_of(read))
        };
        let shaped = self.in_shape(question, room).find(|read| is_good(self, read));
        let mut answer = shaped
            .or_else(|| self.in_column(&mut habit, question))
            .or_else(|| self.fresh(&habit, question, room));
        for guess in 0..GUESSES {
            if answer.as_ref().is_some_and(|it| is_good(self, it)) {
                break;
            }
            let plain = (guess > 1).then(|| Habit::plain(&habit));
            answer = self.fresh(plain.as_ref().unwrap_or(&habit), question, room).or(answer);
        }
        self.habits.insert(question.site, habit);
        let answer = answer?;
        if self.plan.avoids(&answer) {
            let earlier = self.transcript.visits(question.site).iter().rev().take(MOST_SCANNED);
            let mut earlier = earlier.map(|&at| question.with_answer_of(self.transcript.get(at)));
            if let Some(kind) = earlier.find(|read| is_good(self, read)) {
                return Some(kind);
            }
        }
        if answer.pattern.is_some() || is_good(self, &answer) {
            return Some(answer);
        }
        let start = answer.value.clamp(room.0, room.1);
        let others = (start..=room.1)
            .chain(room.0..start)
            .take(MOST_SCANNED.min(visit + 2))
            .map(|value| question.with_value(value));
        Some(others.into_iter().find(|read| is_good(self, read)).unwrap_or(answer))
    }

    /// The answer, if it is time for a loop with no count to end, or one has just done so.
    fn ending_of_loop(&mut self, question: &Read, ending: Option<&Read>) -> Option<Read> {
        self.ending = self.ending.take().filter(|_| !question.starts_line);
        if let Some(ended) = &self.ending {
            let alike = question.with_answer_of(ended);
            let least = || {
                question
                    .pattern
                    .is_none()
                    .then(|| question.with_value(0.clamp(question.low, question.high)))
            };
            return Some(alike)
                .filter(|read| read.pattern.is_some() == ended.pattern.is_some() && read.is_legal())
                .or_else(least);
        }
        let ending = ending?;
        let visits = self.transcript.visits(question.site);
        let is_ending = |&at: &usize| self.transcript.get(at).has_answer_of(ending);
        let most = match self.plan.probe {
            Some(_) => 2,
            None if self.transcript.weight() > self.plan.total() * 4 => 1,
            None => {
                sizes::length(&mut self.plan.random(u64::from(question.site.0)), 1..=self.plan.size)
            }
        };
        let passes = visits.iter().rev().take(most).take_while(|at| !is_ending(at)).count();
        let is_over = visits.len() >= most && passes >= most;
        self.ending = (is_over && ending.kind != Kind::More).then(|| ending.clone());
        match is_over {
            true => Some(ending.clone()),
            false => (ending.kind == Kind::More).then(|| question.with_value(1)),
        }
    }

    fn habit(&self, site: Site) -> Habit {
        let salt = self.plan.salts.get(&site).copied();
        let own = &mut self.plan.random(self.plan.stream_of(site));
        // The values of one input tend to share a scale and a style of word.
        let shared = &mut self.plan.random(u64::MAX);
        let (scale, words, is_own) =
            (integers::scale(shared), Words::new(shared), salt.is_some() || own.one_in(4));
        let mut habit = Habit::new(own, (!is_own).then_some((scale, words)), self.subject);
        habit.is_notable |=
            self.transcript.layout.largest == 1 && integers::wants_notable(own, false);
        match self.plan.purpose.scale().filter(|_| salt.is_none()) {
            Some(scale) => Habit { scale, ..Habit::plain(&habit) },
            None => match &self.plan.probe {
                Some((probe, _)) => {
                    Habit { literal_odds: probe.literal_odds(), ..Habit::plain(&habit) }
                }
                None => habit,
            },
        }
    }

    /// An answer whose measure is in `room`, that owes nothing to its neighbours.
    fn fresh(&mut self, habit: &Habit, question: &Read, room: (i64, i64)) -> Option<Read> {
        if self.rules.of(question.site).contains(&Rule::KnownPair)
            && let Some(partners) =
                self.transcript.partners(question.site).filter(|all| !all.is_empty())
            && let partner = question.with_answer_of(self.random.pick(&partners))
            && partner.is_legal()
        {
            return Some(partner);
        }
        let source = self.rules.of(question.site).iter().find_map(|rule| match rule {
            Rule::Among(site) => {
                Some(self.transcript.visits(*site)).filter(|visits| !visits.is_empty())
            }
            _ => None,
        });
        let echoed = match source {
            Some(visits) => Some(self.random.pick(visits)),
            None => self
                .random
                .one_in(habit.echo_odds)
                .then(|| self.random.below(self.transcript.len())),
        };
        let is_count = self.transcript.layout.is_count(question.site);
        let echo = echoed
            .filter(|&at| at < self.transcript.len() && !is_count)
            .map(|at| self.transcript.get(at));
        let echo = echo
            .filter(|read| read.pattern.is_some() == question.pattern.is_some())
            .map(|read| question.with_answer_of(read));
        if let Some(echo) = echo.filter(|it| it.is_legal() && (room.0..=room.1).contains(&it.value))
        {
            return Some(echo);
        }
        match &question.pattern {
            Some(_) => self.word(habit, question, room),
            None if is_count => Some(question.with_value(self.count(question.site, room))),
            None => Some(question.with_value(habit.number(&mut self.random, room))),
        }
    }

    fn word(&mut self, habit: &Habit, question: &Read, room: (i64, i64)) -> Option<Read> {
        let literals = &self.subject.literals.words;
        if !literals.is_empty() && self.random.one_in(habit.literal_odds) {
            let mut picked = (0..GUESSES).map(|_| question.with_word(self.random.pick(literals)));
            if let Some(literal) = picked.find(Read::is_legal) {
                return Some(literal);
            }
        }
        let pieces = words::path(&mut self.random, question.pattern.as_ref()?.root.as_ref()?, room);
        let (least, most) = words::lengths(&pieces);
        // Few validators take an empty word, whatever their pattern says.
        let least = if least == 0 && most > 0 && !self.random.one_in(20) { 1 } else { least };
        let length =
            self.count(question.site, (room.0.clamp(least, most), room.1.clamp(least, most)));
        let letters = self
            .rules
            .of(question.site)
            .iter()
            .find_map(|rule| if let Rule::Letters(it) = rule { Some(it) } else { None });
        let speller = Speller {
            words: habit.words,
            letters: letters.unwrap_or(&habit.palette),
            is_optional: letters.is_none(),
        };
        if length as usize > self.plan.heaviest(self.transcript.layout) {
            return None;
        }
        if let (Some(shape), [only]) =
            (self.plan.shape(question.site, choice::Kind::Number), &pieces[..])
        {
            return Some(question.with_word(self.letters_in(
                shape,
                &speller.class(only),
                length as usize,
            )));
        }
        let word = speller.spell(&mut self.random, &pieces, length);
        let shared = &mut self.plan.random(self.plan.stream_of(question.site));
        let marked = words::marked(shared, &word, &self.subject.literals)
            .map(|word| question.with_word(word));
        if let Some(marked) = marked.filter(Read::is_legal) {
            return Some(marked);
        }
        Some(question.with_word(match pieces[..] {
            [only] => self.related(
                question,
                word,
                &speller.class(only),
                room.0 == room.1 || least == most,
            ),
            _ => word,
        }))
    }

    /// Now and then a row of a grid in place of `word`, or `word` with part of the last one in it.
    fn related(
        &mut self,
        question: &Read,
        word: Vec<u8>,
        class: &[i64],
        is_fixed: bool,
    ) -> Vec<u8> {
        let (rows, width) = (self.expected_visits(question).unwrap_or(1).max(1), word.len());
        let random = &mut self.random;
        if is_fixed && rows > 1 && self.grid.is_due(random) {
            let palette = grid_palette(random, class);
            self.grid.start(random, (rows, width), &palette);
        }
        let row = self.grid.next(width).filter(|row| row.iter().all(|code| class.contains(code)));
        let mut codes = row.unwrap_or_else(|| word.into_iter().map(i64::from).collect());
        self.quotes.quote(random, &mut codes, rows, &|code| class.contains(&code));
        self.quotes.latest = codes;
        self.quotes.latest.iter().map(|&code| code as u8).collect()
    }

    /// A count or a length. The loops around it, and those that it multiplies, take their share.
    fn count(&mut self, site: Site, (low, high): (i64, i64)) -> i64 {
        let layout = self.transcript.layout;
        let value = |count: &Site| {
            self.transcript
                .latest(*count)
                .filter(|_| *count != site)
                .map_or(1, |read| read.value.max(1) as usize)
        };
        let product = |counts: &[Site]| counts.iter().map(value).fold(1, usize::saturating_mul);
        let rows = layout
            .factors_beside(site)
            .chain([layout.counts_of(site)])
            .map(product)
            .max()
            .unwrap_or(1);
        let rows = rows.max(self.transcript.visits(site).len());
        let is_outer = rows == 1 && layout.factors_beside(site).next().is_some();
        // A judge is sure to try one test that takes the whole total.
        let wants_one_test = matches!(
            self.plan.purpose,
            Purpose::Timing(Timing::Typical) | Purpose::Extreme(None | Some(Scale::High))
        );
        let is_whole_grid = self.plan.area() > self.plan.total() && !layout.has_tests();
        let cap = match self.random.below(4) {
            _ if is_outer
                && wants_one_test
                && self.plan.probe.is_none()
                && layout.holds_tests(site) =>
            {
                1
            }
            _ if is_whole_grid
                && self.plan.size.saturating_mul(self.plan.size) <= self.plan.area() =>
            {
                SMALL.max(self.plan.area() / rows)
            }
            // Many small tests, one large one, or a square.
            0 if is_outer => self.plan.size,
            1 if is_outer => 1,
            _ if is_outer => self.plan.total().isqrt().max(SMALL),
            0 if !self.plan.purpose.fills_size() && self.plan.size <= 64 => self.plan.size,
            _ => SMALL.max(self.plan.total() / rows),
        };
        let least = low.max(0).min(high);
        let most = high.min(cap.min(self.plan.size).min(self.plan.max_size) as i64).max(least);
        // A least size above the input's own still leaves room to vary.
        let most = if most == least && self.plan.size > 1 && self.plan.max_size == usize::MAX {
            high.min(least.saturating_add(2))
        } else {
            most
        };
        let kind = if layout.is_count(site) { choice::Kind::Number } else { choice::Kind::Length };
        if let Some(shape) = self.plan.shape(site, kind) {
            return shape.value(0, 1, [least.into(), most.into()], &mut self.random) as i64;
        }
        least + sizes::length(&mut self.random, 0..=(most - least) as usize) as i64
    }
}
