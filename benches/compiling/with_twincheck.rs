use std::collections::BTreeMap;

use twincheck::Problem;
use twincheck::generate::{any, vec};

twincheck::tests! {
    sums: Problem::new("sums", vec(-1000..=1000, 0..=100), |items| sum(items))
        .solver("same", |items| sum(items)),
    texts: Problem::new("texts", any::<String>(), |text| shout(text))
        .solver("same", |text| shout(text)),
    pairs: Problem::new("pairs", any::<(u32, u32)>(), |&(a, b)| mean(a, b))
        .solver("same", |&(a, b)| mean(b, a)),
    rows: Problem::new("rows", vec(vec(any::<u8>(), 0..=9), 0..=9), |rows| flatten(rows))
        .solver("same", |rows| flatten(rows)),
    needles: Problem::new("needles", (vec(any::<u8>(), 0..=500), any::<u8>()), |(all, one)| find(all, *one))
        .solver("same", |(all, one)| find(all, *one)),
    floats: Problem::new("floats", vec(-1.0..=1.0, 0..=100), |floats| positives(floats))
        .solver("same", |floats| positives(floats)),
    entries: Problem::new("entries", any::<Option<(i64, String)>>(), |entry| is_named(entry))
        .solver("same", |entry| is_named(entry)),
    maps: Problem::new("maps", any::<BTreeMap<u8, u16>>(), |map| greatest(map))
        .solver("same", |map| greatest(map)),
}
