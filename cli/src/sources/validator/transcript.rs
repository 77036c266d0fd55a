//! The reads of one run so far, arranged so that a rule can be checked in constant time.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap as HashMap;
use twincheck::__private::choice::Site;
use twincheck::__private::support::kinds::mix;

use super::layout::Layout;
use crate::sources::dialogue::{Kind, Read};

/// A line may branch on its first value, if that is one of so many numbers, or a word of up to this length.
const MOST_BRANCHES: u64 = 16;
const LONGEST_COMMAND: usize = 8;
/// A bound may follow one of so many values before it.
const BOUND_REACH: usize = 4;

/// The reads that a rule ranges over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    /// Since the count of the loop that they are in.
    Loop,
    Line,
}

/// What it takes for a read to repeat an earlier one from its site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Likeness {
    Value,
    /// The whole line so far, as with points.
    Line,
    /// It and the read before it, either way round, as with edges.
    Pair,
}

pub(super) const LIKENESSES: [Likeness; 3] = [Likeness::Value, Likeness::Line, Likeness::Pair];

struct Entry {
    read: Read,
    line_start: usize,
    /// By likeness: its digest, and the read that last had that before it.
    digests: [(u64, Option<usize>); LIKENESSES.len()],
    /// A digest of the first value of its line, if that may choose a branch.
    branch: u64,
    /// A digest of that and its site, and the read that last had the same.
    way: (u64, Option<usize>),
    /// Of the input up to here.
    weight: usize,
}

pub(super) struct Transcript<'a> {
    pub(super) layout: &'a Layout,
    entries: Vec<Entry>,
    visits: HashMap<Site, Vec<usize>>,
    latest_like: HashMap<(Site, Likeness, u64), usize>,
    latest_on_way: HashMap<u64, usize>,
}

/// A token counts as one, and so does each character of a word.
pub(super) fn weight(read: &Read) -> usize {
    if read.kind == Kind::Number { 1 } else { read.word.len() }
}

/// Whether `read`, at the start of a line, may be the kind of a query.
pub(super) fn may_branch(read: &Read) -> bool {
    match read.pattern {
        Some(_) => read.word.len() <= LONGEST_COMMAND,
        None => read.high.abs_diff(read.low) < MOST_BRANCHES,
    }
}

/// A quicker digest, for a number. Digests are added up, so it must not be linear.
fn scrambled(number: i64) -> u64 {
    (0..3).fold(number as u64, |bits, _| mix(0, bits ^ bits >> 29))
}

fn digest(of: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Transcript<'a> {
    pub(super) fn new(layout: &'a Layout) -> Self {
        Transcript {
            layout,
            entries: Vec::new(),
            visits: HashMap::default(),
            latest_like: HashMap::default(),
            latest_on_way: HashMap::default(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn weight(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.weight)
    }

    pub(super) fn get(&self, at: usize) -> &Read {
        &self.entries[at].read
    }

    pub(super) fn push(&mut self, read: Read) {
        let (at, line_start) = (self.len(), self.start_of(Scope::Line, &read));
        let digests = LIKENESSES.map(|likeness| {
            let digest = self.digest(likeness, &read);
            (digest, self.latest_like.insert((read.site, likeness, digest), at))
        });
        let before = self.entries.last().filter(|_| !read.starts_line);
        let branch = match before {
            Some(before) => before.branch,
            None if may_branch(&read) => self.digest(Likeness::Value, &read),
            None => 0,
        };
        let way = mix(branch, read.site.0.into());
        self.visits.entry(read.site).or_default().push(at);
        self.entries.push(Entry {
            branch,
            way: (way, self.latest_on_way.insert(way, at)),
            line_start,
            digests,
            weight: self.weight() + weight(&read),
            read,
        });
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for Entry { read, digests, way, .. } in
            self.entries.drain(len.min(self.entries.len())..).rev()
        {
            self.visits.get_mut(&read.site).and_then(Vec::pop);
            match way {
                (way, Some(before)) => self.latest_on_way.insert(way, before),
                (way, None) => self.latest_on_way.remove(&way),
            };
            for (likeness, (digest, before)) in LIKENESSES.into_iter().zip(digests) {
                match before {
                    Some(before) => self.latest_like.insert((read.site, likeness, digest), before),
                    None => self.latest_like.remove(&(read.site, likeness, digest)),
                };
            }
        }
    }

    /// Where the reads from `site` are.
    pub(super) fn visits(&self, site: Site) -> &[usize] {
        self.visits.get(&site).map_or(&[], Vec::as_slice)
    }

    pub(super) fn visits_since(&self, site: Site, start: usize) -> &[usize] {
        let visits = self.visits(site);
        &visits[visits.partition_point(|&at| at < start)..]
    }

    pub(super) fn latest(&self, site: Site) -> Option<&Read> {
        self.visits(site).last().map(|&at| self.get(at))
    }

    /// Where the scope of the read that comes `next` began.
    pub(super) fn start_of(&self, scope: Scope, next: &Read) -> usize {
        match scope {
            Scope::Line if next.starts_line => self.len(),
            Scope::Line => self.entries.last().map_or(0, |entry| entry.line_start),
            Scope::Loop => {
                let latest = |count: &Site| self.visits(*count).last().map(|at| at + 1);
                self.layout.counts_of(next.site).iter().filter_map(latest).max().unwrap_or(0)
            }
        }
    }

    /// The question that is likely to come next, if the input is in a loop: the one that last followed this site, in a line
    /// that took the same branch.
    pub(super) fn foreseen(&self) -> Option<Read> {
        let last = self.entries.last()?;
        if last.read.run > 0
            && self.visits_since(last.read.site, last.line_start).len() < last.read.run
        {
            return Some(Read { starts_line: false, ..last.read.with_word(Vec::new()) });
        }
        let at = last.way.1? + 1;
        let (model, visits) = (self.get(at), self.visits(self.get(at).site));
        let &[.., first, second, third] = visits else { return None };
        // A bound stays put, or moves with a value before it, as in `r` from `l`, or else by even steps.
        let bound = |of: fn(&Read) -> i64| {
            let offset = |at: usize, back: usize| {
                Some(of(self.get(at)).wrapping_sub(self.get(at.checked_sub(back)?).value))
            };
            let follows = |&back: &usize| {
                offset(first, back) == offset(second, back)
                    && offset(second, back) == offset(third, back)
            };
            let [oldest, older, latest] = [first, second, third].map(|at| of(self.get(at)));
            match (1..=BOUND_REACH.min(first)).find(follows) {
                _ if oldest == older && older == latest => latest,
                Some(back) => {
                    self.get(self.len() - back).value.wrapping_add(offset(third, back).unwrap_or(0))
                }
                None if latest.wrapping_sub(older) == older.wrapping_sub(oldest) => {
                    latest.wrapping_add(latest.wrapping_sub(older))
                }
                None => latest,
            }
        };
        let question = Read {
            low: bound(|read| read.low),
            high: bound(|read| read.high),
            ..model.with_word(Vec::new())
        };
        (question.low <= question.high).then_some(question)
    }

    /// Where `site` last had a read like the one that comes `next`.
    pub(super) fn latest_like(&self, site: Site, likeness: Likeness, next: &Read) -> Option<usize> {
        self.latest_like.get(&(site, likeness, self.digest(likeness, next))).copied()
    }

    /// The values that the last read has been paired with at other sites, if `site` is to end its pair.
    pub(super) fn partners(&self, site: Site) -> Option<Vec<&Read>> {
        let last = &self.entries.last()?.read;
        let partners = self.layout.pairs_beside(site)?.flat_map(|[start, end]| {
            let [start, end] =
                [start, end].map(|site| self.latest_like(site, Likeness::Value, last));
            [start.map(|at| at + 1), end.and_then(|at| at.checked_sub(1))]
        });
        Some(partners.flatten().filter_map(|at| Some(&self.entries.get(at)?.read)).collect())
    }

    fn digest(&self, likeness: Likeness, next: &Read) -> u64 {
        let own = if next.word.is_empty() { scrambled(next.value) } else { digest(&next.word) };
        let before = self.entries.last().filter(|_| !next.starts_line);
        let earlier = |likeness| before.map_or(0, |entry| entry.digests[likeness as usize].0);
        match likeness {
            Likeness::Value => own,
            Likeness::Line => own.wrapping_add(earlier(Likeness::Line).rotate_left(1)),
            Likeness::Pair => own.wrapping_add(earlier(Likeness::Value)),
        }
    }
}
