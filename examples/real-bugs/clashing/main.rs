//! The rows whose versions clash with others. Cargo takes only one of two compatible versions of a crate.

#[path = "../src/child.rs"]
mod child;
#[allow(dead_code, unused_imports, reason = "the other rows use the rest")]
#[path = "../src/harness/mod.rs"]
mod harness;
#[allow(dead_code, reason = "the other rows use the rest")]
#[path = "../src/references.rs"]
mod references;
#[path = "../src/table.rs"]
mod table;

use std::io::{self, Read};
use std::process::ExitCode;

use aho079::{AhoCorasick, AhoCorasickBuilder};

use crate::harness::{Bug, domain};
use crate::references::{all_matches, not_nan, token};

fn main() -> ExitCode {
    table::main(&[("From etna-results", bugs())], 0)
}

fn bugs() -> Vec<Bug> {
    vec![
        // Fixed in 0.7.10. Only the first match is compared, since this version repeats matches.
        Bug::function(
            "aho-corasick 0.7.9",
            "caseless prefilter skips a match",
            domain!((vec(text(1..=8), 1..=5), text(0..=100))),
            |(patterns, text)| {
                let lower: Vec<_> = patterns.iter().map(|it| it.to_ascii_lowercase()).collect();
                all_matches(&lower, &text.to_ascii_lowercase()).iter().map(|it| it.2).min()
            },
            |(patterns, text)| {
                let searcher =
                    AhoCorasickBuilder::new().ascii_case_insensitive(true).build(patterns);
                searcher.find(text).map(|m| m.end())
            },
        )
        .fails_on((vec![String::from("ab")], String::from("AB"))),
        // Fixed in 0.7.14.
        Bug::function(
            "aho-corasick 0.7.9",
            "stream search loses a match between reads",
            domain!((vec(text(1..=8), 1..=5), text(0..=100), 1..=100_usize)),
            |(patterns, text, _)| Vec::from_iter(AhoCorasick::new(patterns).find_iter(text)),
            |(patterns, text, size)| {
                let searcher = AhoCorasick::new(patterns);
                let reader = Chunks(text.as_bytes(), *size);
                searcher.stream_find_iter(reader).map(Result::unwrap).collect()
            },
        )
        .fails_on((vec![String::from("az")], String::from("eeeaz"), 4_usize)),
        // Fixed in 0.4.29. `parse` is the laxer of the two, so it may accept more.
        Bug::function(
            "chrono 0.4.28",
            "`parse` cuts a character in two",
            domain!(regex(concat!(
                "[0-9]{4}-[01][0-9]-[0-3][0-9]T[0-2][0-9]:[0-5][0-9]:[0-5][0-9]",
                "(Z|[+-][0-2][0-9]:[0-5][0-9]|.{0,10})"
            ))),
            |text| chrono28::DateTime::parse_from_rfc3339(text).ok(),
            |text| chrono28::DateTime::parse_from_rfc3339(text).ok().and(text.parse().ok()),
        )
        .fails_on(String::from("2000-01-01T00:00:00éé")),
        // Fixed in 1.7.1.
        Bug::function(
            "httparse 1.7.0",
            "any one byte may follow a header's name",
            domain!(regex("[ -~]{0,20}: [ -~]{0,20}")),
            |line| token(line.split(':').next()?.trim_end()),
            |line| {
                let text = format!("HTTP/1.1 200 OK\r\n{line}\r\n\r\n");
                let mut headers = [httparse17::EMPTY_HEADER; 4];
                let mut response = httparse17::Response::new(&mut headers);
                let mut config = httparse17::ParserConfig::default();
                config.allow_spaces_after_header_name_in_responses(true);
                config.parse_response(&mut response, text.as_bytes()).ok()?;
                Some(response.headers.first()?.name.to_owned())
            },
        ),
        // Fixed in 1.0.2.
        Bug::function(
            "half 1.0.1",
            "numbers compare as their bits",
            domain!((any::<u16>(), any::<u16>())),
            |&(a, b)| widen(a).partial_cmp(&widen(b)),
            |&(a, b)| half10::f16::from_bits(a).partial_cmp(&half10::f16::from_bits(b)),
        ),
        // Fixed in 1.1.1.
        Bug::function(
            "half 1.0.1",
            "subnormals widen wrongly",
            domain!(any::<u16>()),
            |&bits| not_nan(widen(bits)),
            |&bits| not_nan(f32::from(half10::f16::from_bits(bits)).into()),
        ),
    ]
}

fn widen(bits: u16) -> f64 {
    half2::f16::from_bits(bits).into()
}

/// A reader that gives at most so many bytes at a time.
struct Chunks<'a>(&'a [u8], usize);

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}
