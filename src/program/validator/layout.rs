//! The shape of a validator's inputs: which numbers are counts, and what ends a loop that has none.
//!
//! Both are found by experiment. The runs go on past failed checks, so they need no legal input.

use std::collections::{HashMap, HashSet};

use super::Subject;
use super::invent::Inventor;
use super::rules::Rules;
use super::style::Style;
use crate::engine::draw::{Random, Site};
use crate::program::dialogue::{Heard, Kind, Manner, Read};

/// Each round takes other branches.
const ROUNDS: u64 = 3;
const MOST_PROBES: usize = 60;
/// A number is this far above its least while it is not being probed, and this far when it is.
const USUAL: i64 = 2;
const RAISED: i64 = 6;
/// A range of no more values than this may choose a branch.
const FEW: i64 = 10;
/// A run is cut off at this weight, and if no loop in it can be ended, at that one.
const ENDLESS: usize = 1500;
const HEAVIEST: usize = 300_000;
/// A site may be in a loop with no count if a small input visits it this often; or that often, and
/// does not end.
const OFTEN: usize = 40;
const OFTEN_IF_ENDLESS: usize = 4;
/// The size of inputs that have no bound of their own, and the most that any has.
const OPEN_SIZE: usize = 1000;
const LARGEST: usize = 1_000_000;

#[derive(Clone, Default)]
pub(super) struct Layout {
    sites: HashMap<Site, Role>,
    /// The greatest count or length.
    pub(super) largest: usize,
    /// Of a small input.
    pub(super) least_weight: usize,
    has_flag: bool,
}

#[derive(Clone, Default)]
struct Role {
    is_count: bool,
    /// The counts of the loops that it is in.
    counts: Vec<Site>,
    /// How many more times it is read than the innermost of those says; with none, how many times.
    extra: i64,
    /// The answer that ends its loop.
    ending: Option<Read>,
    /// Two sites in a row with one range, such as the ends of an edge, of which it is one.
    pair: Option<[Site; 2]>,
}

/// How a probing run answers numbers.
#[derive(Clone, Default)]
pub(super) struct Probe {
    round: u64,
    raised: HashSet<Site>,
}

impl Probe {
    /// The same in two runs, wherever they have the same site and `visit`.
    pub(super) fn random(&self, site: Site, visit: usize) -> Random<'static> {
        Random::for_case(self.round << u32::BITS | u64::from(site.0), visit as u64, USUAL as usize)
    }

    /// A literal may choose a branch, but in the first round it must not end a loop by chance.
    pub(super) fn literal_odds(&self) -> usize {
        if self.round == 0 { usize::MAX } else { 2 }
    }

    /// Numbers rise along a line and from row to row, so that edges make a path, and few checks fail.
    pub(super) fn number(&self, question: &Read, visit: usize, place_on_line: usize) -> i64 {
        let Read { site, low, high, .. } = *question;
        let origin = 0.clamp(low, high);
        if self.raised.contains(&site) && visit == 0 {
            return origin.saturating_add(RAISED + place_on_line as i64).min(high);
        }
        if self.round > 0 && high.saturating_sub(low) < FEW && visit > 0 {
            return self.random(site, visit).uniform(low.into(), high.into()) as i64;
        }
        // Zero ends many loops, so the numbers go round without it.
        let first = if origin == 0 { high.min(1) } else { origin };
        let step = origin - first + USUAL + (visit + place_on_line) as i64;
        let room = high.saturating_sub(first);
        first + if room <= USUAL { step.min(room) } else { step % room.saturating_add(1) }
    }
}

impl Layout {
    pub(super) fn of(subject: &Subject) -> Layout {
        let mut layout = Layout { largest: 1, ..Layout::default() };
        let mut probed = HashSet::new();
        for round in 0..ROUNDS {
            let mut probe = Probe { round, raised: HashSet::new() };
            let mut base = layout.run_to_its_end(subject, &probe);
            layout.least_weight =
                layout.least_weight.max(base.reads.iter().map(super::transcript::weight).sum());
            while let Some(site) = base
                .reads
                .iter()
                .find(|it| it.kind == Kind::Number && !probed.contains(&it.site))
                .map(|it| it.site)
                && probed.len() < MOST_PROBES
            {
                probed.insert(site);
                probe.raised.insert(site);
                let raised =
                    layout.run(subject, &probe, HEAVIEST.min(ENDLESS + 64 * layout.least_weight));
                layout.compare(site, &base.reads, &raised.reads);
                // It stays raised if that does no harm, since it may bound a later count.
                match raised.is_whole
                    && raised.refusal.is_none() >= base.refusal.is_none()
                    && raised.reads.len() >= base.reads.len()
                    && raised.reads.len() < ENDLESS
                {
                    true => base = raised,
                    false => drop(probe.raised.remove(&site)),
                }
            }
            layout.note_the_rest(&base.reads);
        }
        layout
    }

    fn role(&self, site: Site) -> Option<&Role> {
        self.sites.get(&site)
    }

    pub(super) fn is_count(&self, site: Site) -> bool {
        self.role(site).is_some_and(|it| it.is_count)
    }

    pub(super) fn counts_of(&self, site: Site) -> &[Site] {
        self.role(site).map_or(&[], |it| &it.counts)
    }

    pub(super) fn extra_visits(&self, site: Site) -> i64 {
        self.role(site).map_or(0, |it| it.extra)
    }

    pub(super) fn pair_of(&self, site: Site) -> Option<[Site; 2]> {
        self.role(site)?.pair
    }

    /// The other counts that `count` is multiplied by, in some loop.
    pub(super) fn factors_beside(&self, count: Site) -> impl Iterator<Item = &[Site]> {
        self.sites
            .values()
            .map(|it| &it.counts[..])
            .filter(move |it| it.len() > 1 && it.contains(&count))
    }

    /// The answer to `question` that ends a loop, if one does.
    pub(super) fn ending(&self, question: &Read) -> Option<Read> {
        if question.kind == Kind::More {
            return Some(question.with_value(0));
        }
        let ending = self.role(question.site)?.ending.as_ref()?;
        Some(question.with_answer_of(ending)).filter(Read::is_legal)
    }

    pub(super) fn has_open_loop(&self) -> bool {
        self.has_flag || self.sites.values().any(|it| it.ending.is_some())
    }

    fn run(&self, subject: &Subject, probe: &Probe, heaviest: usize) -> Heard {
        let (style, rules) = (Style::probing(probe.clone(), heaviest), Rules::default());
        subject.run(Manner::Patient, Vec::new(), Inventor::new(subject, self, &rules, &style, 0))
    }

    /// Learns endings for as long as the run is endless without them.
    fn run_to_its_end(&mut self, subject: &Subject, probe: &Probe) -> Heard {
        loop {
            let heard = self.run(subject, probe, ENDLESS);
            if !self.find_ending(subject, probe, &heard) {
                let longer = (!heard.is_whole).then(|| self.run(subject, probe, HEAVIEST));
                return longer.filter(|it| it.is_whole).unwrap_or(heard);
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
                    |read: &Read| visits.get(&read.site).is_none_or(|&it| it < often);
                let mut after = heard.reads.iter().skip_while(|it| it.site != question.site);
                let has_left = after.any(|it| is_elsewhere(it) && visits.contains_key(&it.site));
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
        let until_next = raised[new + 1..].iter().take_while(|it| it.site != count);
        let own_loop = tally(&until_next.cloned().collect::<Vec<_>>());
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
            let has_grown = before
                .get(&site)
                .is_some_and(|&known| visits >= known + (rise as usize).div_ceil(2));
            is_count |= has_grown
                || shortest(base, site).is_some_and(|it| Some(it) < shortest(raised, site));
            if has_grown {
                let extra = own_loop.get(&site).map_or(0, |&it| it as i64 - question.value);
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
        let longest = longest.map(|it| if it > 10 * LARGEST { OPEN_SIZE } else { it.min(LARGEST) });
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
        None => [0, -1, question.low, question.high].map(|it| question.with_value(it)).into(),
        Some(_) => {
            let characters = subject.literals.characters.iter().map(|&it| vec![it]);
            let words = subject.literals.words.iter().cloned().chain(characters);
            words
                .chain([b"0".to_vec(), b"-1".to_vec(), Vec::new()])
                .map(|it| question.with_word(it))
                .collect()
        }
    };
    endings.into_iter().filter(Read::is_legal).collect()
}
