//! The reads of one run so far, arranged so that a rule can be checked in constant time.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use twincheck::__private::choice::Site;

use super::layout::Layout;
use crate::sources::dialogue::{Kind, Read};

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
    /// Of the input up to here.
    weight: usize,
}

pub(super) struct Transcript<'a> {
    pub(super) layout: &'a Layout,
    entries: Vec<Entry>,
    visits: HashMap<Site, Vec<usize>>,
    latest_like: HashMap<(Site, Likeness, u64), usize>,
}

/// A token counts as one, and so does each character of a word.
pub(super) fn weight(read: &Read) -> usize {
    if read.kind == Kind::Number { 1 } else { read.word.len() }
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
            visits: HashMap::new(),
            latest_like: HashMap::new(),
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
        self.visits.entry(read.site).or_default().push(at);
        self.entries.push(Entry {
            line_start,
            digests,
            weight: self.weight() + weight(&read),
            read,
        });
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for Entry { read, digests, .. } in self.entries.drain(len.min(self.entries.len())..).rev() {
            self.visits.get_mut(&read.site).and_then(Vec::pop);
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

    /// Where `site` last had a read like the one that comes `next`.
    pub(super) fn latest_like(&self, site: Site, likeness: Likeness, next: &Read) -> Option<usize> {
        self.latest_like.get(&(site, likeness, self.digest(likeness, next))).copied()
    }

    fn digest(&self, likeness: Likeness, next: &Read) -> u64 {
        let own = digest((next.value, &next.word));
        let before = self.entries.last().filter(|_| !next.starts_line);
        let earlier = |likeness| before.map_or(0, |entry| entry.digests[likeness as usize].0);
        match likeness {
            Likeness::Value => own,
            Likeness::Line => own.wrapping_add(earlier(Likeness::Line).rotate_left(1)),
            Likeness::Pair => own.wrapping_add(earlier(Likeness::Value)),
        }
    }
}
