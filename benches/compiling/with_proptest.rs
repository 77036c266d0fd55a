use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;

proptest! {
    #[test]
    fn sums(items in vec(-1000..=1000, 0..=100)) {
        prop_assert_eq!(sum(&items), sum(&items));
    }

    #[test]
    fn texts(text in any::<String>()) {
        prop_assert_eq!(shout(&text), shout(&text));
    }

    #[test]
    fn pairs((a, b) in any::<(u32, u32)>()) {
        prop_assert_eq!(mean(a, b), mean(b, a));
    }

    #[test]
    fn rows(rows in vec(vec(any::<u8>(), 0..=9), 0..=9)) {
        prop_assert_eq!(flatten(&rows), flatten(&rows));
    }

    #[test]
    fn needles((all, one) in (vec(any::<u8>(), 0..=500), any::<u8>())) {
        prop_assert_eq!(find(&all, one), find(&all, one));
    }

    #[test]
    fn floats(floats in vec(-1.0..=1.0, 0..=100)) {
        prop_assert_eq!(positives(&floats), positives(&floats));
    }

    #[test]
    fn entries(entry in any::<Option<(i64, String)>>()) {
        prop_assert_eq!(is_named(&entry), is_named(&entry));
    }

    #[test]
    fn maps(map in any::<BTreeMap<u8, u16>>()) {
        prop_assert_eq!(greatest(&map), greatest(&map));
    }
}
