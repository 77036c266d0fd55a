//! The shape of a validator's inputs: which numbers are counts, and what ends a loop that has none.

use rustc_hash::FxHashMap as HashMap;
use twincheck::__private::choice::Site;

use crate::sources::dialogue::{Kind, Read};

#[derive(Clone, Default)]
pub(super) struct Layout {
    pub(super) sites: HashMap<Site, Role>,
    /// The greatest count or length.
    pub(super) largest: usize,
    /// Of a small input.
    pub(super) least_weight: usize,
    pub(super) has_flag: bool,
}

#[derive(Clone, Default)]
pub(super) struct Role {
    pub(super) is_count: bool,
    /// The counts of the loops that it is in.
    pub(super) counts: Vec<Site>,
    /// How many more times it is read than the innermost of those says; with none, how many times.
    pub(super) extra: i64,
    /// The answer that ends its loop.
    pub(super) ending: Option<Read>,
    /// Two sites in a row with one range, such as the ends of an edge, of which it is one.
    pub(super) pair: Option<[Site; 2]>,
}

impl Layout {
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

    /// If `site` ends a pair, all the other pairs.
    pub(super) fn pairs_beside(&self, site: Site) -> Option<impl Iterator<Item = [Site; 2]>> {
        self.pair_of(site).filter(|pair| pair[1] == site)?;
        let ends = self.sites.iter().filter(move |&(&end, _)| end != site);
        Some(ends.filter_map(|(&end, role)| role.pair.filter(|pair| pair[1] == end)))
    }

    /// The other counts that `count` is multiplied by, in some loop.
    pub(super) fn factors_beside(&self, count: Site) -> impl Iterator<Item = &[Site]> {
        self.sites
            .values()
            .map(|role| &role.counts[..])
            .filter(move |counts| counts.len() > 1 && counts.contains(&count))
    }

    /// The answer to `question` that ends a loop, if one does.
    pub(super) fn ending(&self, question: &Read) -> Option<Read> {
        if question.kind == Kind::More {
            return Some(question.with_value(0));
        }
        let ending = self.role(question.site)?.ending.as_ref()?;
        Some(question.with_answer_of(ending)).filter(Read::is_legal)
    }

    /// Whether some count is read within the loop of `count`, which then is a loop of tests.
    pub(super) fn holds_tests(&self, count: Site) -> bool {
        self.sites.values().any(|role| role.is_count && role.counts.contains(&count))
    }

    pub(super) fn has_tests(&self) -> bool {
        self.sites.values().any(|role| role.is_count && !role.counts.is_empty())
    }

    pub(super) fn has_open_loop(&self) -> bool {
        self.has_flag || self.sites.values().any(|role| role.ending.is_some())
    }
}
