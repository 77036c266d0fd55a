//! Every legal input can be drawn, and sums and counts are met by construction.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use pretty_assertions::assert_eq;
use rayon::prelude::*;
use twincheck::__private::source::Source;
use twincheck::Search;

use super::testing::{drawn, inputs, search};
use super::{Inputs, read};

/// All that the tiny specs below are written with.
const TOKENS: [&str; 14] =
    ["-1", "0", "1", "2", "3", "4", "0.1", "0.2", "a", "b", "aa", "ab", "ba", "bb"];

/// Found by trying every token at every place. Only the reader takes part, and it knows nothing of
/// how inputs are drawn.
fn legal_texts(inputs: &Inputs) -> BTreeSet<String> {
    let (mut legal, mut open) = (BTreeSet::new(), vec![String::new()]);
    while let Some(text) = open.pop() {
        match read::read(&inputs.spec, &text) {
            Ok(input) => drop(legal.insert(input.text)),
            Err(unread) if unread.error.message.starts_with("the input ends") => {}
            Err(_) => continue,
        }
        open.extend(
            TOKENS.iter().flat_map(|token| [" ", "\n"].map(|end| [&text, *token, end].concat())),
        );
    }
    legal
}

/// What an exhausting search runs, in order.
fn exhausted(inputs: &Inputs) -> Option<Vec<String>> {
    let texts = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&texts);
    let report = search(Search::new().cases(10_000).jobs(1), inputs, move |input| {
        log.lock().unwrap().push(input.text.clone());
        false
    });
    report.is_exhausted().then(|| texts.lock().unwrap().clone())
}

fn tiny_specs() -> Vec<String> {
    let runs = [
        "a[n]:0..2",
        "a[n]:-1..2 sorted",
        "a[n]:0..3 distinct",
        "a[n]:0..4 sorted distinct",
        "a:perm(n)",
        "a:parents(n+1)",
        "n*{ a:0..2 }",
        "n*{ 1 a:0..1 | 2 a:2..2 }",
        "2*{ a[n-1]:0..1 }",
        "n*{ k:0..1; a[k]:1..2 }",
    ];
    let rules = [
        "",
        "where sum(a)==3",
        "where sum(a)<=n",
        "where sum(a)>=3",
        "where sum(a)%2==1",
        "where distinct(a)==2",
        "where distinct(a)==n",
        "where max(a)-min(a)==1",
        "where min(a)==1 and sum(a)!=2",
        "where len(a)>=2",
    ];
    let others = [
        "x,y:-1..3 where x+y==3",
        "x:0..4 y:x..3 where x*y!=2",
        "x,y:0.1..0.2",
        "n:1..4; a[n/2]:0..1",
        "n:0..2; s:[ab]{0..n}",
        "n:1..2; n*{ s:[ab]{1..2} } where len(s)<=3 and distinct(s)==2",
        "t:1..3; t*{ n:1..3; a[n]:0..1 } where sum(n)==3",
        "n:1..3; tree(n)",
        "n:1..3; tree(n) w:1..2 where sum(w)==3",
        "n:1..3 m:0..2; graph(n,m)",
        "4; graph(4,2)",
        "m:0..2 n:1..3; graph(n,m,directed)",
        "n:1..3 m:0..3; graph(n,m,dag)",
        "n:1..3; graph(n,n-1,connected,directed)",
        "n:2..3 m:n-1..3; graph(n,m,connected,dag)",
        "n:1..3; a[n]:1..2; k:min(a)..sum(a) where k<=3",
        "n:2..3; 2*{ l:1..n r:1..n where l<r }",
        "1..2*{ a,b:0..1 }; 0 0",
        "2; 0..3*{ a:1..2 } where sum(a)<=4",
        "n:1..4; n*{ x,y:0..1 } distinct",
        "n:1..3; n*{ s:[ab]{1..2} } sorted distinct",
        r#"n:1..3; n*{ g:[ab]{2} } where count(g,"b")==1"#,
        "n:1..3; a[n]:0..2 where count(a,0)>=1 and count(a,2)==1",
        "n:1..3; n*{ a:{1,3,4} } where count(a,3)==1",
        r#"n:1..2; w[n]:[ab]{1..2}; d:{"a","ab"}; q:in(w)"#,
        "n:1..2; for i in 1..n { a[i]:0..i }",
        "n:1..3; n*[ a:0..2 where a!=prev(a) ]; x:in(a)",
        "x,y:0..3 where x==0 or y==0 and x<3",
        "n:1..3; n*{ a[n]:1..2 } symmetric(0)",
        "n:1..3 m:0..3; graph(n,m,connected,multi,ordered)",
        "n:1..2 m:0..3; graph(n,m,loops,from0)",
    ];
    let combined = runs.iter().flat_map(|run| rules.map(|rule| format!("n:1..3; {run} {rule}")));
    combined.chain(others.map(str::to_owned)).collect()
}

fn gap_in_reach(spec: &str) -> Option<String> {
    let inputs = match Inputs::new(spec, "spec", None) {
        Ok(inputs) => inputs,
        Err(error) => return Some(error.to_string()),
    };
    let legal = legal_texts(&inputs);
    let listed = exhausted(&inputs).unwrap_or_default();
    if listed.len() != legal.len() || BTreeSet::from_iter(listed) != legal {
        return Some(format!("`{spec}` does not list its {} inputs", legal.len()));
    }
    let mut missing = legal;
    let mut draws = (0..50_000).filter_map(|seed| drawn(&inputs, seed, inputs.largest()));
    let has_all = draws.any(|input| missing.remove(&input.text) && missing.is_empty());
    (!has_all).then(|| format!("`{spec}` never draws {missing:?}"))
}

#[test]
fn every_legal_input_of_a_tiny_spec_is_drawn_at_random_and_listed_once() {
    let gaps: Vec<String> = tiny_specs().par_iter().filter_map(|spec| gap_in_reach(spec)).collect();
    assert!(gaps.is_empty(), "{}", gaps.join("\n"));
}

#[test]
fn a_space_has_the_size_that_counting_gives() {
    for (spec, count) in [
        ("p:perm(7)", 5040),
        ("tree(4)", 16 * 6 * 8),
        ("a[3]:0..100 where sum(a)==100", 102 * 101 / 2),
        ("a[30]:0..1 sorted", 31),
        ("n:1..40; a[n]:0..1 where sum(a)==1", 40 * 41 / 2),
        ("x,y:1..1e9 where x+y<=100", 99 * 100 / 2),
        ("x:1..1e9 y:x..7", 28),
    ] {
        assert_eq!(exhausted(&inputs(spec)).map(|texts| texts.len()), Some(count), "{spec}");
    }
    assert_eq!(exhausted(&inputs("n:1..10001")), None);
}

/// The numbers of each of some draws, without the first.
fn draws(spec: &str, size: usize) -> Vec<Vec<i64>> {
    let inputs = inputs(spec);
    let numbers = |seed| {
        let input = drawn(&inputs, seed, size).unwrap_or_else(|| panic!("`{spec}`, seed {seed}"));
        input.text.split_whitespace().skip(1).map(|token| token.parse().unwrap()).collect()
    };
    (0..300).map(numbers).collect()
}

#[test]
fn a_sum_comes_even_skewed_and_all_in_one() {
    for spec in [
        "n:20; a[n]:0..1e6 where sum(a)==1e6",
        "n:20; a[n]:0..1e6 where sum(a)<=1e6",
        "n:20; n*{ a:0..1e6 } where sum(a)==1e6",
        "n:10; n*{ a[2]:0..1e6 } where sum(a)==1e6",
    ] {
        let greatest: Vec<i64> = draws(spec, 20)
            .iter()
            .filter(|parts| parts.iter().sum::<i64>() == 1_000_000)
            .map(|parts| *parts.iter().max().unwrap())
            .collect();
        for way in [50_000..60_000, 300_000..900_000, 1_000_000..1_000_001] {
            assert!(
                greatest.iter().any(|part| way.contains(part)),
                "`{spec}` has no greatest part in {way:?}"
            );
        }
    }
}

#[test]
fn rules_that_chance_all_but_never_meets_are_met_with_variety() {
    for spec in [
        "n:200; a[n]:1..1e9 distinct where sum(a)==1e6",
        "n:200; a[n]:-1e9..1e9 sorted where sum(a)==0",
        "n:200; n*{ x:1..n } where distinct(x)==n",
        "n:200; a[n]:1..1e9 where distinct(a)==37",
        "n:200; n*{ x:1..1e9 } where distinct(x)==37",
        "n:200; a[n]:1..1e9 where min(a)==1234 and max(a)==5678 and sum(a)==500000",
        "n:200; a[n]:1..1e9 where distinct(a)==n and sum(a)==1e6",
        "n:200; a[n]:1..1e9 where distinct(a)==5 and sum(a)==1e6",
        "n:200; a[n]:0..1 where sum(a)==2",
        "n:200; a[n]:1..1e9 where sum(a)%1000003==77",
        "n:200; a[n]:1..1e9; b[n]:1..1e9 where sum(a)==sum(b)",
        "n:200; a,b,c:1..1e9 where a+b+c==123456789",
    ] {
        let different = BTreeSet::from_iter(draws(spec, 200)).len();
        assert!(different >= 100, "`{spec}` gave {different}");
    }
}

#[test]
fn counts_and_distinct_rows_are_met_by_construction() {
    for spec in [
        r#"h,w:30..30; h*{ g:[.#SG]{w} } where count(g,"S")==1 and count(g,"G")==1"#,
        r#"h,w:30..30; h*{ g:[01]{w} } where count(g,"1")==450"#,
        "n:100..100; n*{ x,y:0..9 } distinct",
        "n:50..50; w[n]:[a-h]{2} sorted distinct",
    ] {
        let inputs = inputs(spec);
        let draws = (0..40).filter_map(|seed| drawn(&inputs, seed, 100));
        let texts: Vec<String> = draws.map(|input| input.text).collect();
        assert!(texts.len() == 40 && BTreeSet::from_iter(texts).len() > 30, "{spec}");
    }
}

#[test]
fn a_lone_character_comes_in_every_cell() {
    let inputs = inputs(r#"5*{ g:[.#S]{5} } where count(g,"S")==1"#);
    let place = |seed| drawn(&inputs, seed, 5).and_then(|input| input.text.find('S'));
    assert_eq!((0..300).filter_map(place).collect::<BTreeSet<_>>().len(), 25);
}

#[test]
fn joined_tokens_blank_lines_and_spaces_are_written_and_read() {
    for (spec, saved, tidy) in [
        (r#"h:0..23 pad(2)~":"~m:0..59 pad(2) a:1..9~"/"~b:-9..9"#, "09:05  2/-5", "09:05 2/-5\n"),
        (r#"c:[a-h]~r:1..8; d:{"L","LL"}~k:1..9"#, "e4\r\nLL3", "e4\nLL3\n"),
        (r#"t:1..3; t*{ ""; n:1..9 }"#, "2\n4\n5", "2\n\n4\n\n5\n"),
        (r#"1..9*{ s:[a-z ]{1..9} }; "end""#, "a  b \nc\nend\n", "a  b\nc\nend\n"),
    ] {
        let inputs = inputs(spec);
        assert_eq!(inputs.parse_input(saved, "").map(|input| input.text), Ok(tidy.to_owned()));
        for input in (0..50).filter_map(|seed| drawn(&inputs, seed, 9)) {
            assert_eq!(inputs.parse_input(&input.text, "").map(|input| input.text), Ok(input.text));
        }
    }
}

#[test]
fn distinct_over_words_is_doubted_and_over_a_grid_is_not() {
    let doubts =
        |rule| inputs(&format!("n:1..3; n*{{ s:[a-z]{{3}} }} where {rule}")).warnings().len();
    assert_eq!(["distinct(s)==n", "distinct(s)>1"].map(doubts), [1, 0]);
}
