//! What a validator calls the values that it reads, for a description of an input.

use std::sync::Mutex;

use twincheck::__private::choice::Site;
use twincheck::__private::support::lock;

use crate::program::function::pattern;
use crate::sources::dialogue::belongs_to;

pub(super) struct Names {
    source: String,
    /// The line of each site, in the order met.
    lines: Mutex<Vec<(Site, usize)>>,
}

impl Names {
    pub(super) fn new(source: String) -> Names {
        Names { source, lines: Mutex::default() }
    }

    pub(super) fn learn(&self, lines: &[(Site, usize)]) {
        let mut known = lock(&self.lines);
        for &place in lines {
            if !known.contains(&place) {
                known.push(place);
            }
        }
    }

    /// The name in the call, or else the variable that gets its value, or else the call itself.
    pub(super) fn of(&self, site: Site) -> Option<String> {
        let known = lock(&self.lines);
        let at = known.iter().position(|&(own, _)| belongs_to(site, own))?;
        let earlier = known[..at].iter().filter(|(_, line)| *line == known[at].1).count();
        let line = self.source.lines().nth(known[at].1.checked_sub(1)?)?;
        // The reads in branches are not met in the order in which they are written.
        if pattern(r"inf\.read[ILUDRTW].*(\belse\b| : ).*inf\.read[ILUDRTW]").is_match(line) {
            return Some(format!("a value on line {}", known[at].1));
        }
        let variable = r"(?:([\w.]+)(?:\[[^\]]*\])*\s*(?:=\s*(?:\([\w ]+\)\s*)?|\.\w+_back\())?";
        let call = r#"(inf\.read(?:Int|Long|Unsigned|\w*Double|Real|Token|Word|Line|String)\w*\((?:"[^"]*"|\([^()]*\)|[^()"])*\))"#;
        let found = pattern(&format!("{variable}{call}")).captures_iter(line).nth(earlier)?;
        let given =
            pattern(r#",\s*"([^"]+)"\s*\)$"#).captures(&found[2]).map(|name| name[1].to_owned());
        given.or_else(|| Some(found.get(1).or(found.get(2))?.as_str().to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_is_named_as_the_source_has_it() {
        let source = r#"int n = inf.readInt(1, 9); inf.readSpace(); a[i] = (int)inf.readLong(0, f(n));
            inf.readToken("[a-z]+", "word"); b.push_back(inf.readInt(0, 1)); inf.readInt(0, n);"#;
        let names = Names::new(source.to_owned());
        names.learn(
            &[1, 1, 2, 2, 2]
                .into_iter()
                .zip(10..)
                .map(|(line, site)| (Site(site), line))
                .collect::<Vec<_>>(),
        );
        assert_eq!(
            (10..15).map(|site| names.of(Site(site)).unwrap()).collect::<Vec<_>>(),
            ["n", "a", "word", "b", "inf.readInt(0, n)"]
        );
    }
}
