//! Answers a program from a [`Draw`], as when a trace is replayed. Each call in the program is a
//! site, so the shrinker finds its loops and counts as it does those of a closure.

use std::collections::HashMap;

use twincheck::__private::choice::{self, Boundary, Choice, Role, Site};
use twincheck::Draw;

use super::pattern::Branch;
use super::{Kind, PART_SHIFT, Read};

/// For a word, the site of the number that its length follows, and how much longer it is.
pub(in crate::sources) type TiedLengths = HashMap<Site, (Site, i64)>;

/// A run may make twice the choices that the trace has, and this many more.
const SPARE_CHOICES: usize = 1000;
const MOST_OFFERS: usize = 4096;

pub(in crate::sources) struct Replayer<'a, 'b> {
    draw: &'a mut Draw<'b>,
    tied: &'a TiedLengths,
    latest: HashMap<Site, i64>,
    /// How many reads the draw has answered.
    answered: usize,
    choices_left: usize,
    is_count: &'a dyn Fn(Site) -> bool,
    /// Whether all the draw's choices are being tried in turn.
    is_listing: bool,
}

impl<'a, 'b> Replayer<'a, 'b> {
    pub(in crate::sources) fn new(
        draw: &'a mut Draw<'b>,
        tied: &'a TiedLengths,
        is_count: &'a dyn Fn(Site) -> bool,
    ) -> Self {
        let choices_left = 2 * draw.upcoming(0).left + SPARE_CHOICES;
        Replayer {
            draw,
            tied,
            latest: HashMap::new(),
            answered: 0,
            choices_left,
            is_count,
            is_listing: false,
        }
    }

    pub(in crate::sources) fn listing(self, is_listing: bool) -> Self {
        Replayer { is_listing, ..self }
    }

    pub(in crate::sources) fn answer(
        &mut self,
        reads: &[Read],
        question: Option<&Read>,
    ) -> Vec<Read> {
        let taken = reads.len() - self.answered;
        self.catch_up(reads);
        let answer = match question.map(|question| self.choose(question)) {
            Some(None) => return Vec::new(),
            answer => answer.flatten(),
        };
        self.answered += usize::from(answer.is_some());
        let offer = |(site, value)| Read { site, value: value as i64, ..Read::default() };
        let offers =
            self.draw.upcoming((2 * taken + 8).min(MOST_OFFERS)).numbers.into_iter().map(offer);
        answer.into_iter().chain(offers).collect()
    }

    /// The offers were the draw's next values, so it gives those again now that they are asked for.
    pub(in crate::sources) fn catch_up(&mut self, reads: &[Read]) {
        for read in &reads[self.answered..] {
            self.choose(read);
        }
        self.answered = reads.len();
    }

    fn choose(&mut self, question: &Read) -> Option<Read> {
        // A loop with no count may have any number of passes, which is too many to list.
        if self.is_listing && question.kind == Kind::More {
            self.number(question.site, choice::Kind::Length, 0, i64::MAX);
            return None;
        }
        let Some(pattern) = &question.pattern else {
            let value =
                self.number(question.site, choice::Kind::Number, question.low, question.high)?;
            self.latest.insert(question.site, value);
            return Some(question.with_value(value));
        };
        let tie = self.tied.get(&question.site);
        let length = tie.and_then(|(other, more)| Some(self.latest.get(other)? + more));
        let word = self.word(question.site, pattern.root.as_ref()?, length)?;
        self.latest.insert(question.site, word.len() as i64);
        Some(question.with_word(word))
    }

    fn number(&mut self, site: Site, kind: choice::Kind, low: i64, high: i64) -> Option<i64> {
        self.choices_left = self.choices_left.checked_sub(1)?;
        let mut request = Choice::request(site, kind, low.into(), high.into());
        if (self.is_count)(site) {
            request.role = Role::Count;
        }
        let mut is_invented = false;
        let value = self.draw.choose(request, |sampler| {
            is_invented = true;
            sampler.integer(request.low, request.high)
        });
        // While inputs are being listed, a value is invented only once the listing has been given
        // up for having too many choices. The input is then of no use, so end the run.
        (!(self.is_listing && is_invented)).then_some(value as i64)
    }

    /// The choices are those of [`Pattern::write_choices`](super::Pattern::write_choices).
    fn word(&mut self, site: Site, mut branch: &Branch, length: Option<i64>) -> Option<Vec<u8>> {
        let (mut word, mut parts) = (Vec::new(), 1..);
        let mut next_site = || Site(site.0 ^ (parts.next().unwrap_or(0_u32) << PART_SHIFT));
        loop {
            for (index, piece) in branch.pieces.iter().enumerate() {
                let later = &branch.pieces[index + 1..];
                let is_last_to_vary = branch.alternatives.is_empty()
                    && later.iter().all(|piece| piece.least == piece.most);
                let others = word.len() as i64 + later.iter().map(|piece| piece.least).sum::<i64>();
                let tied = length
                    .filter(|_| is_last_to_vary)
                    .map(|total| (total - others).clamp(piece.least, piece.most));
                let (least, most) =
                    tied.map_or((piece.least, piece.most), |length| (length, length));
                let count = self.number(next_site(), choice::Kind::Length, least, most)?;
                let (site, last) = (next_site(), piece.class.len() as i64 - 1);
                self.draw.mark(Boundary::Start);
                let places = (0..count).map_while(|_| {
                    self.draw.mark(Boundary::Item);
                    self.number(site, choice::Kind::Number, 0, last)
                });
                word.extend(places.map(|place| piece.class[place as usize]));
                self.draw.mark(Boundary::End);
            }
            let Some(last) = branch.alternatives.len().checked_sub(1) else { return Some(word) };
            branch = &branch.alternatives
                [self.number(next_site(), choice::Kind::Number, 0, last as i64)? as usize];
        }
    }
}
