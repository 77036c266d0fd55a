//! What a solution's name or place says of its verdict.

use std::fmt::{self, Display};
use std::path::Path;

use twincheck::FailureKind::{self, Crash, MemoryLimit, OutputLimit, Timeout, WrongAnswer};

/// It must fail in one of the `required` ways, if there are any, and may in those that are `permitted`.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Promise {
    pub(crate) required: Vec<FailureKind>,
    pub(crate) permitted: Vec<FailureKind>,
    /// Whether it has only to be too slow, so that the time is best spent on large inputs.
    pub(crate) is_slow: bool,
}

impl Promise {
    /// From verdicts such as `WA`, parted by spaces. `AC` and any others are passed over.
    pub(super) fn new(required: &str, permitted: &str) -> Promise {
        let kinds = |verdicts: &str| {
            let of = |verdict| match verdict {
                "WA" => &[WrongAnswer, OutputLimit][..],
                "TLE" => &[Timeout, OutputLimit],
                "RE" | "RTE" => &[Crash, MemoryLimit, OutputLimit],
                "MLE" => &[MemoryLimit, Crash],
                _ => &[],
            };
            Vec::from_iter(verdicts.split(' ').flat_map(of).copied())
        };
        let (required, permitted) = (kinds(required), [kinds(required), kinds(permitted)].concat());
        let is_slow = required.contains(&Timeout) && !required.contains(&WrongAnswer);
        Promise { required, permitted, is_slow }
    }

    /// By the words of a file's name, as in `wrong_first.py` or `sol-tle2.cpp`. `None` if they promise nothing.
    pub(crate) fn of_name(path: &Path) -> Option<Promise> {
        const BY_WORD: [(&str, &str, &str); 7] = [
            ("wa wrong", "WA", ""),
            ("tle", "TLE", ""),
            ("mle", "MLE", ""),
            ("re rte crash", "RE", ""),
            ("rejected bad buggy", "WA TLE RE", ""),
            ("slow naive", "", "TLE RE"),
            ("correct accepted ac right ok sol solution main fast model", "", ""),
        ];
        let stem = path.file_stem()?.to_string_lossy().to_lowercase();
        let has = |words: &str| {
            stem.split(|c: char| !c.is_alphabetic())
                .any(|own| words.split(' ').any(|word| word == own))
        };
        BY_WORD
            .iter()
            .find(|(words, ..)| has(words))
            .map(|(_, required, permitted)| Promise::new(required, permitted))
    }

    pub(crate) fn is_right(&self) -> bool {
        self.permitted.is_empty()
    }

    pub(crate) fn must_fail(&self) -> bool {
        !self.required.is_empty()
    }

    /// Whether an input on which it fails so is passed over, to see whether it is right on the others.
    pub(crate) fn excuses(&self, kind: FailureKind) -> bool {
        kind != WrongAnswer && self.permitted.contains(&kind) && !self.required.contains(&kind)
    }
}

impl Display for Promise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |kinds: &[FailureKind]| {
            let is_main = |kind: &&FailureKind| {
                **kind != OutputLimit
                    && !(**kind == MemoryLimit && kinds[0] != MemoryLimit
                        || **kind == Crash && kinds[0] == MemoryLimit)
            };
            Vec::from_iter(kinds.iter().filter(is_main).map(FailureKind::to_string)).join(" or ")
        };
        match (self.must_fail(), self.is_right()) {
            (true, _) => f.write_str(&named(&self.required)),
            (_, true) => f.write_str("right"),
            _ => write!(f, "right or {}", named(&self.permitted)),
        }
    }
}
