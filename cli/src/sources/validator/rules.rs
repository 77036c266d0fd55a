//! What holds in every input that a validator has accepted, and not in all that it refused. Keeping
//! such rules by construction is what lets a large input pass.
//!
//! A rule is a guess. It steers what is drawn, and never says what is legal.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use twincheck::__private::choice::Site;
use twincheck::__private::values::Random;

use super::layout::Layout;
use super::transcript::{LIKENESSES, Likeness, Scope, Transcript};
use crate::sources::dialogue::{Kind, Read, TiedLengths};
use crate::tuning::validator::{LEAST_SUPPORT, NEIGHBOURS};

/// A read's measure is its number, or the length of its word.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rule {
    /// Its measure is at least, or at most, that of another plus this much.
    AtLeast(Other, i64),
    AtMost(Other, i64),
    Differs(Other),
    /// It is not the least that its range allows, or the greatest.
    AboveLow,
    BelowHigh,
    /// In a square matrix, it equals the value across the diagonal, or is 0 on the diagonal.
    Symmetric,
    ZeroDiagonal,
    Distinct(Likeness, Scope),
    /// It is one of the values that this site has read.
    Among(Site),
    /// With the read before it, it makes a pair that other sites have read, as a query that names an edge does.
    KnownPair,
    Letters(Vec<u8>),
}

/// The latest read from another site, or from the same one within a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Other {
    Site(Site),
    Previous(Scope),
}

#[derive(Clone, Default)]
pub(super) struct Rules(BTreeMap<Site, Vec<Rule>>);

impl Other {
    fn read<'a>(self, transcript: &'a Transcript<'_>, next: &Read) -> Option<&'a Read> {
        match self {
            Other::Site(site) => transcript.latest(site),
            Other::Previous(scope) => transcript
                .visits_since(next.site, transcript.start_of(scope, next))
                .last()
                .map(|&at| transcript.get(at)),
        }
    }
}

impl Rule {
    /// The bounds that it puts on the measure of the read that comes `next`.
    fn bounds(&self, transcript: &Transcript<'_>, next: &Read) -> Option<(i64, i64)> {
        let beside = |other: &Other, more: &i64| {
            Some(other.read(transcript, next)?.value.saturating_add(*more))
        };
        match self {
            Rule::AtLeast(other, more) => Some((beside(other, more)?, i64::MAX)),
            Rule::AtMost(other, more) => Some((i64::MIN, beside(other, more)?)),
            Rule::AboveLow => Some((next.low.saturating_add(1), i64::MAX)),
            Rule::BelowHigh => Some((i64::MIN, next.high.saturating_sub(1))),
            Rule::Symmetric | Rule::ZeroDiagonal if next.pattern.is_none() => {
                let start = transcript.start_of(Scope::Loop, next);
                let side = usize::try_from(transcript.get(start.checked_sub(1)?).value).ok()?;
                let cells = transcript.visits_since(next.site, start);
                let (row, column) = (cells.len().checked_div(side)?, cells.len() % side);
                let value = match self {
                    Rule::Symmetric => {
                        transcript
                            .get(*cells.get(column * side + row).filter(|_| column < row)?)
                            .value
                    }
                    _ => (row == column).then_some(0)?,
                };
                Some((value, value))
            }
            _ => None,
        }
    }

    /// `None` if it says nothing there.
    fn allows(&self, transcript: &Transcript<'_>, next: &Read) -> Option<bool> {
        match self {
            Rule::Differs(other) => other.read(transcript, next).map(|it| !it.has_answer_of(next)),
            Rule::Distinct(likeness, scope) => {
                Other::Previous(*scope).read(transcript, next)?;
                let latest = transcript.latest_like(next.site, *likeness, next);
                Some(latest.is_none_or(|at| at < transcript.start_of(*scope, next)))
            }
            Rule::Among(site) => {
                Some(transcript.latest_like(*site, Likeness::Value, next).is_some())
            }
            Rule::KnownPair => {
                let mut others = transcript.layout.pairs_beside(next.site)?;
                Some(
                    others.any(|[_, end]| {
                        transcript.latest_like(end, Likeness::Pair, next).is_some()
                    }),
                )
            }
            Rule::Letters(letters) => Some(next.word.iter().all(|letter| letters.contains(letter))),
            _ => {
                self.bounds(transcript, next).map(|(low, high)| (low..=high).contains(&next.value))
            }
        }
    }

    /// Whether `other` is another rule that adds nothing to this one.
    fn covers(&self, other: &Rule) -> bool {
        use Rule::*;
        let is_wider = |own: &Other, other: &Other| {
            own == other
                || (*own, *other) == (Other::Previous(Scope::Loop), Other::Previous(Scope::Line))
        };
        self != other
            && match (self, other) {
                (AtLeast(own, more), AtLeast(other, less))
                | (AtMost(own, less), AtMost(other, more)) => is_wider(own, other) && more >= less,
                (AtLeast(own, 1..) | AtMost(own, ..0) | Differs(own), Differs(other)) => {
                    is_wider(own, other)
                }
                (
                    Distinct(Likeness::Value, own),
                    Differs(Other::Previous(other)) | Distinct(_, other),
                ) => own <= other,
                _ => false,
            }
    }

    /// Those that might hold for reads like `read`, which comes after `earlier`.
    fn candidates(read: &Read, earlier: &[Read]) -> Vec<Rule> {
        let mut sites = Vec::new();
        for other in
            earlier.iter().rev().filter(|other| other.site != read.site && other.kind != Kind::More)
        {
            sites.extend(
                (sites.len() < NEIGHBOURS && !sites.contains(&other.site)).then_some(other.site),
            );
        }
        let scopes = [Scope::Loop, Scope::Line];
        let others = sites.iter().copied().map(Other::Site).chain(scopes.map(Other::Previous));
        let comparisons = others.flat_map(|other| {
            let bounds = (-1..=1)
                .flat_map(move |more| [Rule::AtLeast(other, more), Rule::AtMost(other, more)]);
            bounds.chain([Rule::Differs(other)])
        });
        let distinct = LIKENESSES
            .into_iter()
            .flat_map(|likeness| scopes.map(|scope| Rule::Distinct(likeness, scope)));
        let among = sites.iter().copied().map(Rule::Among);
        comparisons
            .chain(distinct)
            .chain(among)
            .chain([
                Rule::AboveLow,
                Rule::BelowHigh,
                Rule::Symmetric,
                Rule::ZeroDiagonal,
                Rule::KnownPair,
            ])
            .collect()
    }
}

impl Rules {
    /// `refused` are the reads of other runs, up to where they failed.
    pub(super) fn infer(layout: &Layout, accepted: &[Vec<Read>], refused: &[Vec<Read>]) -> Rules {
        let mut support: BTreeMap<Site, BTreeMap<Rule, usize>> = BTreeMap::new();
        let mut letters: BTreeMap<Site, BTreeSet<u8>> = BTreeMap::new();
        for reads in accepted {
            for (at, read) in reads.iter().enumerate().filter(|(_, read)| read.kind != Kind::More) {
                let candidates = || {
                    Rule::candidates(read, &reads[..at]).into_iter().map(|rule| (rule, 0)).collect()
                };
                support.entry(read.site).or_insert_with(candidates);
                letters.entry(read.site).or_default().extend(&read.word);
            }
        }
        for (site, letters) in letters.into_iter().filter(|(_, letters)| !letters.is_empty()) {
            support.entry(site).or_default().insert(Rule::Letters(Vec::from_iter(letters)), 0);
        }
        let mut approached = BTreeSet::new();
        for_each_read(layout, accepted, |transcript, read| {
            let ends = [(Rule::AboveLow, read.low), (Rule::BelowHigh, read.high)];
            let near = ends.into_iter().filter(|(_, end)| end.abs_diff(read.value) == 1);
            approached.extend(near.map(|(rule, _)| (read.site, rule)));
            support.entry(read.site).or_default().retain(|rule, support| {
                let allows = rule.allows(transcript, read);
                *support += usize::from(allows.is_some());
                allows != Some(false)
            });
        });
        // Small inputs that never came near an end of a range say nothing of that end.
        for (&site, rules) in &mut support {
            rules.retain(|rule, _| {
                !matches!(rule, Rule::AboveLow | Rule::BelowHigh)
                    || approached.contains(&(site, rule.clone()))
            });
        }
        let mut broken: BTreeMap<Site, BTreeSet<Rule>> = BTreeMap::new();
        for_each_read(layout, refused, |transcript, read| {
            let supported = support
                .get(&read.site)
                .into_iter()
                .flatten()
                .filter(|&(_, count)| *count >= LEAST_SUPPORT);
            let rules = supported
                .map(|(rule, _)| rule)
                .filter(|rule| rule.allows(transcript, read) == Some(false));
            broken.entry(read.site).or_default().extend(rules.cloned());
        });
        let strongest = |rules: &BTreeSet<Rule>| {
            Vec::from_iter(
                rules.iter().filter(|rule| !rules.iter().any(|other| other.covers(rule))).cloned(),
            )
        };
        Rules(
            broken
                .iter()
                .filter(|(_, rules)| !rules.is_empty())
                .map(|(&site, rules)| (site, strongest(rules)))
                .collect(),
        )
    }

    /// Without those of some site, so that a wrong rule hides no input for good.
    pub(super) fn but_for_one_site(&self, random: &mut Random) -> Rules {
        let mut rules = self.clone();
        let site = rules.0.keys().nth(random.below(rules.0.len())).copied();
        site.and_then(|site| rules.0.remove(&site));
        rules
    }

    pub(super) fn of(&self, site: Site) -> &[Rule] {
        self.0.get(&site).map_or(&[], Vec::as_slice)
    }

    /// What they leave of the range of `question`; all of it, if they leave nothing.
    pub(super) fn room(&self, transcript: &Transcript<'_>, question: &Read) -> (i64, i64) {
        let bounds =
            self.of(question.site).iter().filter_map(|rule| rule.bounds(transcript, question));
        bounds.fold((question.low, question.high), |room, (low, high)| {
            Some((room.0.max(low), room.1.min(high)))
                .filter(|(least, most)| least <= most)
                .unwrap_or(room)
        })
    }

    pub(super) fn allow(&self, transcript: &Transcript<'_>, next: &Read) -> bool {
        self.of(next.site).iter().all(|rule| rule.allows(transcript, next) != Some(false))
    }

    /// The sites whose measure is always that of another, or near it.
    pub(super) fn tied_lengths(&self) -> TiedLengths {
        let tie = |rules: &[Rule]| {
            rules.iter().find_map(|rule| match *rule {
                Rule::AtLeast(other @ Other::Site(site), more)
                    if rules.contains(&Rule::AtMost(other, more)) =>
                {
                    Some((site, more))
                }
                _ => None,
            })
        };
        self.0
            .iter()
            .filter_map(|(&site, rules)| Some((site, tie(rules)?)))
            .collect::<HashMap<_, _>>()
    }
}

/// Shows each read with those before it. A line that ends a loop keeps no rules, and is left out.
fn for_each_read(
    layout: &Layout,
    runs: &[Vec<Read>],
    mut look: impl FnMut(&Transcript<'_>, &Read),
) {
    for reads in runs {
        let (mut transcript, mut is_ending) = (Transcript::new(layout), false);
        for read in reads {
            is_ending = is_ending && !read.starts_line
                || layout.ending(read).is_some_and(|it| it.has_answer_of(read));
            if !is_ending {
                look(&transcript, read);
            }
            transcript.push(read.clone());
        }
    }
}
