//! Finds a validator's [`Layout`] by experiment. The runs go on past failed checks, so they need no
//! legal input.

use std::collections::{HashMap, HashSet};

use twincheck::__private::choice::Site;

use super::Subject;
use super::invent::Inventor;
use super::layout::Layout;
use super::plan::Plan;
use super::probe::{Probe, USUAL};
use super::rules::Rules;
use super::transcript::weight;
use crate::sources::dialogue::{Heard, Kind, Mode, Read};
use crate::tuning::validator::{
    ENDLESS, HEAVIEST_PROBE, MOST_PROBES, OFTEN, OFTEN_IF_ENDLESS, ROUNDS,
};

/// The size of inputs that have no bound of their own, and the most that any has.
const OPEN_SIZE: usize = 1000;
const LARGEST: usize = 1_000_000;

impl Layout {
    pub(super) fn of(subject: &Subject) -> Layout {
        let mut layout = Layout { largest: 1, ..Layout::default() };
        let mut probed = HashSet::new();
        for round in 0..ROUNDS {
            let mut probe = Probe { round, raised: HashSet::new() };
            let mut base = layout.run_to_its_end(subject, &probe);
            layout.least_weight = layout.least_weight.max(base.reads.iter().map(weight).sum());
            while let Some(site) = base
                .reads
                .iter()
                .find(|read| read.kind == Kind::Number && !probed.contains(&read.site))
                .map(|read| read.site)
                && probed.len() < MOST_PROBES
            {
                probed.insert(site);
                probe.raised.insert(site);
                let raised = layout.run(
                    subject,
                    &probe,
                    HEAVIEST_PROBE.min(ENDLESS + 64 * layout.least_weight),
                );
                layout.compare(site, &base.reads, &raised.reads);
                // It stays raised if that does no harm, since it may bound a later count.
                if raised.is_whole
                    && raised.rejection.is_none() >= base.rejection.is_none()
                    && raised.reads.len() >= base.reads.len()
                    && raised.reads.len() < ENDLESS
                {
                    base = raised;
                } else {
                    probe.raised.remove(&site);
                }
            }
            layout.note_the_rest(&base.reads);
            if round == 0 {
                layout.largest = layout
                    .largest
                    .max(layout.checked_length(subject, &probe, &base.reads).unwrap_or(0));
            }
        }
        layout
    }

    fn run(&self, subject: &Subject, probe: &Probe, heaviest: usize) -> Heard {
        let (plan, rules) = (Plan::probing(probe.clone(), heaviest), Rules::default());
        subject.run(Mode::Patient, Vec::new(), Inventor::new(subject, self, &rules, &plan, 0))
    }

    /// If the first word with no bound in its pattern has one in a check, that bound. Too long a word is compared with it.
    fn checked_length(&self, subject: &Subject, probe: &Probe, reads: &[Read]) -> Option<usize> {
        let at =
            reads.iter().position(|it| it.pattern.is_some() && it.high as usize > 10 * LARGEST)?;
        let too_long = LARGEST as i64 + 1000;
        let word = reads[at].word.iter().copied().cycle().take(too_long as usize).collect();
        let offers = [&reads[..at], &[reads[at].with_word(word)]].concat();
        let (plan, rules) = (Plan::probing(probe.clone(), ENDLESS), Rules::default());
        let heard =
            subject.run(Mode::Answered, offers, Inventor::new(subject, self, &rules, &plan, 0));
        // The compiler may have taken the lower bound from both sides.
        let bound = |[own, other]: [i64; 2]| {
            let shift = too_long.checked_sub(own).filter(|shift| (0..=USUAL).contains(shift))?;
            usize::try_from(other.checked_add(shift)?)
                .ok()
                .filter(|bound| (OPEN_SIZE..=LARGEST).contains(bound))
        };
        heard
            .rejection?
            .compared
            .into_iter()
            .find_map(|[one, other]| bound([one, other]).or(bound([other, one])))
    }

    /// Learns endings for as long as the run is endless without them.
    fn run_to_its_end(&mut self, subject: &Subject, probe: &Probe) -> Heard {
        loop {
            let heard = self.run(subject, probe, ENDLESS);
            if !self.find_ending(subject, probe, &heard) {
                let longer = (!heard.is_whole).then(|| self.run(subject, probe, HEAVIEST_PROBE));
                return longer.filter(|run| run.is_whole).unwrap_or(heard);
            }
        }
    }

    /// An ending lets the run finish, or go on to something else, with few visits to its site.
    fn find_ending(&mut self, subject: &Subject, probe: &Probe, base: &Heard) -> bool {
        let (reads, visits) = (&base.reads, tally(&base.reads));
        let often = if base.is_whole { OFTEN } else { OFTEN_IF_ENDLESS };
        let mut seen = HashSet::new();
        let looping = reads.iter().filter(|it| visits[&it.site] >= often && seen.insert(it.site));
        let is_new = |read: &&Read| self.ending(read).is_none();
        for question in looping.filter(is_new).cloned().collect::<Vec<_>>() {
            for ending in likely_endings(subject, &question) {
                self.sites.entry(question.site).or_default().ending = Some(ending);
                let heard = self.run(subject, probe, ENDLESS);
                let is_elsewhere =
                    |read: &Read| visits.get(&read.site).is_none_or(|&count| count < often);
                let mut after = heard.reads.iter().skip_while(|it| it.site != question.site);
                let has_left =
                    after.any(|read| is_elsewhere(read) && visits.contains_key(&read.site));
                if heard.is_whole && heard.reads.len() < reads.len() / 2
                    || has_left && !heard.is_whole && heard.reads.len() > OFTEN
                {
                    return true;
                }
            }
            self.sites.entry(question.site).or_default().ending = None;
        }
        false
    }

    /// `count` counts whatever is read more often, or must be longer, once it is raised.
    fn compare(&mut self, count: Site, base: &[Read], raised: &[Read]) {
        let first = |reads: &[Read]| reads.iter().position(|it| it.site == count);
        let (Some(old), Some(new)) = (first(base), first(raised)) else { return };
        let (question, rise) = (&raised[new], raised[new].value - base[old].value);
        let (before, after) = (tally(base), tally(raised));
        let shortest = |reads: &[Read], site| {
            reads.iter().find(|it| it.site == site && it.pattern.is_some()).map(|it| it.low)
        };
        let until_next = |reads: &[Read]| {
            tally(&Vec::from_iter(reads.iter().take_while(|read| read.site != count).cloned()))
        };
        let (old_loop, own_loop) = (until_next(&base[old + 1..]), until_next(&raised[new + 1..]));
        // The vertices of a graph are not listed, but the ends of its edges are among them.
        let highs = |reads: &[Read]| {
            Vec::from_iter(
                reads.iter().filter(|it| before.get(&it.site) > Some(&1)).take(2).map(|it| it.high),
            )
        };
        let has_edges = |reads: &[Read], at: usize| {
            highs(&reads[at..]) == [reads[at].value; 2]
                || highs(&reads[at..]) == [reads[at].value - 1; 2]
        };
        let mut is_count = rise > 0
            && question.high <= LARGEST as i64
            && has_edges(base, old)
            && has_edges(raised, new);
        for (&site, &visits) in after.iter().filter(|&(&site, _)| site != count && rise > 0) {
            // The kind of a query leads to other reads, and not to more of the same.
            let is_branch = own_loop.get(&site) == Some(&1) && !old_loop.contains_key(&site);
            let has_grown = !is_branch
                && before
                    .get(&site)
                    .is_some_and(|&known| visits >= known + (rise as usize).div_ceil(2));
            is_count |= has_grown
                || shortest(base, site).is_some_and(|length| Some(length) < shortest(raised, site));
            if has_grown {
                let extra = own_loop.get(&site).map_or(0, |&count| count as i64 - question.value);
                let role = self.sites.entry(site).or_default();
                role.counts.push(count);
                role.extra = if extra.abs() <= USUAL { extra } else { 0 };
            }
        }
        if is_count {
            self.sites.entry(count).or_default().is_count = true;
            self.largest = self.largest.max((question.high as usize).min(LARGEST));
        }
    }

    fn note_the_rest(&mut self, reads: &[Read]) {
        for (site, visits) in tally(reads) {
            let role = self.sites.entry(site).or_default();
            role.extra = if role.counts.is_empty() { visits as i64 } else { role.extra };
        }
        for [one, other] in reads.windows(2).filter_map(<[Read]>::first_chunk) {
            let is_free =
                |read: &Read| read.kind == Kind::Number && self.pair_of(read.site).is_none();
            let is_alike = (one.low, one.high) == (other.low, other.high) && one.site != other.site;
            if is_alike && !other.starts_line && is_free(one) && is_free(other) {
                let pair = [one.site, other.site];
                pair.iter().for_each(|&site| self.sites.entry(site).or_default().pair = Some(pair));
            }
        }
        self.has_flag |= reads.iter().any(|it| it.kind == Kind::More);
        let longest = reads.iter().filter(|it| it.pattern.is_some()).map(|it| it.high as usize);
        let longest = longest
            .map(|length| if length > 10 * LARGEST { OPEN_SIZE } else { length.min(LARGEST) });
        self.largest =
            longest.chain(self.has_open_loop().then_some(OPEN_SIZE)).fold(self.largest, usize::max);
    }
}

fn tally(reads: &[Read]) -> HashMap<Site, usize> {
    let mut visits = HashMap::new();
    reads.iter().for_each(|read| *visits.entry(read.site).or_default() += 1);
    visits
}

fn likely_endings(subject: &Subject, question: &Read) -> Vec<Read> {
    let endings: Vec<Read> = match question.pattern {
        None => [0, -1, question.low, question.high].map(|value| question.with_value(value)).into(),
        Some(_) => {
            let characters = subject.literals.characters.iter().map(|&it| vec![it]);
            let words = subject.literals.words.iter().cloned().chain(characters);
            words
                .chain([b"0".to_vec(), b"-1".to_vec(), Vec::new()])
                .map(|word| question.with_word(word))
                .collect()
        }
    };
    endings.into_iter().filter(Read::is_legal).collect()
}
