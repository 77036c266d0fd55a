//! Searching in text and bytes.

use aho06::Automaton;
use bstr::ByteSlice;

use crate::harness::{Bug, domain};
use crate::references::all_matches;

pub fn bugs() -> Vec<Bug> {
    let patterns_and_text = || domain!((vec(text(1..=8), 1..=5), text(0..=100)));
    let bytes_and_byte = || domain!((bytes(0..=1000), any::<u8>()));
    vec![
        // Fixed in 0.6.10.
        Bug::function(
            "aho-corasick 0.6.9",
            "full automaton has wrong transitions",
            patterns_and_text(),
            |(patterns, text)| all_matches(patterns, text),
            |(patterns, text)| {
                let full = aho06::AcAutomaton::new(patterns).into_full();
                sorted(full.find_overlapping(text).map(|m| (m.pati, m.start, m.end)))
            },
        ),
        // Fixed in 0.7.9.
        Bug::function(
            "aho-corasick 0.7.8",
            "prefilter skips a match",
            patterns_and_text(),
            |(patterns, text)| all_matches(patterns, text),
            |(patterns, text)| overlapping(&aho07::AhoCorasick::new(patterns), text),
        ),
        // Fixed in 0.7.15. The prefilter is off, to keep the bug above out of this row.
        Bug::function(
            "aho-corasick 0.7.8",
            "caseless search repeats a match",
            patterns_and_text(),
            |(patterns, text)| {
                let lower: Vec<_> = patterns.iter().map(|it| it.to_ascii_lowercase()).collect();
                all_matches(&lower, &text.to_ascii_lowercase())
            },
            |(patterns, text)| {
                let mut builder = aho07::AhoCorasickBuilder::new();
                builder.ascii_case_insensitive(true).prefilter(false);
                overlapping(&builder.build(patterns), text)
            },
        ),
        // Fixed in 0.2.11.
        Bug::function(
            "bstr 0.2.10",
            "`splitn_str` adds an empty piece",
            domain!((any::<String>(), 0..=10_usize, text(1..=3))),
            |(text, n, by)| text.splitn(*n, by).map(Vec::from).collect::<Vec<_>>(),
            |(text, n, by)| text.as_bytes().splitn_str(*n, by).map(Vec::from).collect(),
        ),
        // Fixed in 2.0.0.
        Bug::function(
            "memchr 1.0.2",
            "iterator counts from 1",
            bytes_and_byte(),
            |(all, one)| (0..all.len()).filter(|&i| all[i] == *one).collect::<Vec<_>>(),
            |(all, one)| memchr1::Memchr::new(*one, all).collect(),
        ),
        // Fixed in 0.1.4.
        Bug::function(
            "bytecount 0.1.2",
            "word-at-a-time count is wrong",
            bytes_and_byte(),
            |(all, one)| all.iter().filter(|&it| it == one).count(),
            |(all, one)| bytecount01::count(all, *one),
        ),
    ]
}

fn overlapping(searcher: &aho07::AhoCorasick, text: &str) -> Vec<(usize, usize, usize)> {
    sorted(searcher.find_overlapping_iter(text).map(|m| (m.pattern(), m.start(), m.end())))
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}
