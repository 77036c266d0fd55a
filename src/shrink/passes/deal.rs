//! Leaves a list just two of its values, in shares that are as equal as can be. That keeps a tie between their
//! counts, which the change of any one value would break.

use crate::shrink::shrinker::{Shrinker, Step};
use crate::shrink::structure::by_site;

pub(super) fn deal(shrinker: &mut Shrinker<'_>) -> Step {
    let (trace, places) = (shrinker.trace(), shrinker.plain_values()?);
    for group in by_site(&trace, &places) {
        let simplest = |but: &[i128]| {
            let others =
                group.iter().map(|&at| trace[at]).filter(|choice| !but.contains(&choice.value));
            others.min_by_key(|choice| choice.complexity()).map(|choice| choice.value)
        };
        let Some(kept) = simplest(&[]).and_then(|first| Some([first, simplest(&[first])?])) else {
            continue;
        };
        let mut counts =
            kept.map(|value| group.iter().filter(|&&at| trace[at].value == value).count());
        let dealt = group.iter().filter(|&&at| !kept.contains(&trace[at].value)).map(|&at| {
            let rarer = usize::from(counts[1] < counts[0]);
            counts[rarer] += 1;
            (at, kept[rarer])
        });
        if shrinker.offer_values(&trace, dealt)? {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    #[test]
    fn a_tie_outlasts_the_other_values() {
        let draw = |draw: &mut Draw<'_>| vec(0..=9, 6).draw(draw);
        let count = |all: &[u8], value| all.iter().filter(|&&it| it == value).count();
        let dealt = after(deal, draw, &[6, 1, 1, 2, 2, 7, 8], |all| count(all, 1) == count(all, 2));
        assert_eq!(dealt, [1, 1, 2, 2, 1, 2]);
    }
}
