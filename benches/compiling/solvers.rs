// Both sets of tests check these. Each is next to nothing, so that the harness is what is compiled.

fn sum(items: &[i32]) -> i64 {
    items.iter().map(|&item| i64::from(item)).sum()
}

fn shout(text: &str) -> String {
    text.to_uppercase()
}

fn mean(a: u32, b: u32) -> u32 {
    a.midpoint(b)
}

fn flatten(rows: &[Vec<u8>]) -> Vec<u8> {
    rows.concat()
}

fn find(haystack: &[u8], needle: u8) -> Option<usize> {
    haystack.iter().position(|&byte| byte == needle)
}

fn positives(floats: &[f64]) -> usize {
    floats.iter().filter(|&&float| float > 0.0).count()
}

fn is_named(entry: &Option<(i64, String)>) -> bool {
    entry.as_ref().is_some_and(|(_, name)| !name.is_empty())
}

fn greatest(map: &std::collections::BTreeMap<u8, u16>) -> Option<u16> {
    map.values().max().copied()
}
