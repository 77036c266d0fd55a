use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use twincheck::__private::source::Source;
use twincheck::{Draw, OutOfTime, Search};

use super::inputs::shrink;
use super::testing::{drawn, inputs, search};
use super::*;

const SPECS: [&str; 23] = [
    "n:1..2e5; a[n]:-1e9..1e9",
    "n,m:1..1e5; a[n]:1..1e9; b[m]:1..1e9",
    "n:1..1e5; a[n]:1..1e9 sorted distinct",
    "s:[a-z]{1..1e5}; p:[a-z]{1..1e5}",
    "n:3..50; n*{ g:[CPZY]{n} } where distinct(g)>1",
    "h,w:1..500; h*{ a[w]:0..9 }",
    "n:1..2e5; p:perm(n)",
    "n:2..2e5; tree(n)",
    "n:2..1e5 m:n-1..2e5; graph(n,m,connected) w:1..1e9",
    "n,q:1..2e5; a[n]:0..1e9; q*{ 1 i:1..n x:0..1e9 | 2 l:1..n r:l..n }",
    "t:1..1e4; t*{ n:1..2e5; a[n]:1..1e9 } where sum(n)<=2e5",
    "n:1..99 m:0..1e5; graph(n,m,dag) a,b:1..9 where a<b",
    "m:0..50 n:1..20; graph(n,m,directed,connected) w:1..5 where sum(w)<=200",
    "n:0..9; a[n]:1..n; s:[.#]{0..n}\r\n k:0..len(s) # empty lines",
    "q:1..50; q*{ \"add\" x:1..9 | \"del\" x:-9..0 | \"ask\" } where distinct(x)<=3",
    "h,w:1..1e5 where h*w<=1e3 and h%2==1; h*{ g:[01]{w} }",
    "n:2..50 k:1..min(n-1,7); p[n-1]:1..n; (2*k)*{ x,y:-1.00..1.00 }",
    "a,b:-9223372036854775808..2^63-1; n:1..9; c[n]:a..max(a,b)",
    "n:1..1e5; a[n]:1..10 distinct",
    "t:1..9; t*{ n:10..1e3 where n>=30; tree(n); s:[가-힣]{2} }",
    "n:1..2e5; p:parents(n); c[n]:0..1",
    "s:[()\\[\\]{}]{1..2e5}",
    "x,y:-1e18..1e18 where abs(x-y)>=2",
];

fn numbers(input: &Instance) -> Vec<i64> {
    input.text.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn shrunk(spec: &str, is_bad: fn(&[i64]) -> bool) -> String {
    let report =
        search(Search::new().cases(5000), &inputs(spec), move |input| is_bad(&numbers(input)));
    report.counterexamples[0].input.get::<Instance>().text.clone()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn generated_and_shrunk_inputs_read_back(spec in 0..SPECS.len(), seed: u64, size in 1..12_usize) {
        let inputs = inputs(SPECS[spec]);
        let Some(input) = drawn(&inputs, seed, size) else { return Err(TestCaseError::reject("no input")) };
        let (mut coin, mut offers) = (Draw::seeded(seed, 0), 0);
        assert_eq!(inputs.parse_input(&input.text, "it"), Ok(input.clone()));
        shrink(&inputs, input, &mut |candidate| {
            assert_eq!(inputs.parse_input(&candidate.text, "it").as_ref(), Ok(candidate));
            offers += 1;
            if offers > 60 { Err(OutOfTime(())) } else { Ok(coin.one_in(6)) }
        });
    }
}

#[test]
fn shrinking_reaches_the_fewest_tokens() {
    assert_eq!(
        shrunk(SPECS[0], |all| all[1..].iter().sum::<i64>() > i32::MAX.into())
            .split_whitespace()
            .count(),
        4
    );
    assert_eq!(shrunk(SPECS[0], |all| all[0] >= 5000).lines().next(), Some("5000"));
    assert_eq!(
        shrunk(SPECS[2], |all| all[1..].windows(2).any(|pair| pair[1] - pair[0] > 40)),
        "2\n1 42\n"
    );
    assert_eq!(
        shrunk(SPECS[6], |all| all[1..]
            .windows(3)
            .any(|three| three[0] > three[1] && three[1] > three[2])),
        "3\n3 2 1\n"
    );
    let has_hub = |all: &[i64]| {
        (1..=all[0]).any(|vertex| all[1..].iter().filter(|&&end| end == vertex).count() >= 5)
    };
    assert_eq!(shrunk(SPECS[7], has_hub).lines().count(), 6);
    assert_eq!(shrunk(SPECS[8], |all| all[1] > all[0] + 1).lines().next(), Some("4 6"));
}

#[test]
fn a_parent_array_shrinks_as_a_tree_does() {
    let is_deep = |all: &[i64]| {
        let depth = |from| {
            std::iter::successors(Some(from), |&at| (at > 1).then(|| all[at as usize - 1])).count()
        };
        (1..=all[0]).any(|vertex| depth(vertex) >= 5)
    };
    assert_eq!(shrunk("n:1..2e5; p:parents(n)", is_deep), "5\n1 2 3 4\n");
}

#[test]
fn a_deep_tree_loses_its_twigs_in_few_runs() {
    // A path of 500 with a leaf on each vertex, numbered so that no stretch holds only leaves.
    let edges = (2..=1000).map(|child| format!("{} {child}\n", (child - 2) / 2 * 2 + 1));
    let inputs = inputs(SPECS[7]);
    let input = inputs.parse_input(&format!("1000\n{}", edges.collect::<String>()), "it").unwrap();
    let mut runs = 0;
    let is_deep = &mut |input: &Instance| {
        runs += 1;
        let mut depth = [0; 1001];
        for edge in numbers(input)[1..].chunks(2) {
            depth[edge[1] as usize] = depth[edge[0] as usize] + 1;
        }
        Ok(depth.contains(&400))
    };
    let input = shrink(&inputs, input, is_deep);
    assert_eq!((input.load.size, runs < 150), (401, true), "{runs} runs");
}

#[test]
fn amounts_that_only_matter_together_shrink_together() {
    let is_in_ratio = |all: &[i64]| all[0] > 1 && all[0] == 7 * all[1];
    let inputs = inputs("a:1..1e9 b:1..a");
    let input = inputs.parse_input("7000000 1000000", "it").unwrap();
    let input = shrink(&inputs, input, &mut |input| Ok(is_in_ratio(&numbers(input))));
    assert_eq!(input.text, "7 1\n");
}

/// Each takes a structure that independent values all but never have.
#[test]
fn structured_inputs_come_within_a_slow_programs_cases() {
    let balanced = |text: &str| {
        let reduce = |text: String, _| text.replace("()", "").replace("[]", "").replace("{}", "");
        text.len() > 10
            && text.contains("([")
            && (0..text.len()).fold(text.to_owned(), reduce) == "\n"
    };
    let overlapping = |text: &str| {
        let (text, pattern) = text.trim().split_once('\n').unwrap();
        let starts: Vec<_> =
            (0..text.len()).filter(|&at| text[at..].starts_with(pattern)).collect();
        starts.windows(2).any(|pair| (4..pattern.len()).contains(&(pair[1] - pair[0])))
    };
    let open_maze = |text: &str| {
        let (rows, walls) = (text.lines().skip(1), text.matches('#').count());
        text.len() > 99
            && (text.len() / 6..text.len() / 3).contains(&walls)
            && rows.clone().collect::<std::collections::HashSet<_>>().len() == rows.count()
    };
    let heavy_path = |text: &str| {
        let edges = text
            .lines()
            .skip(1)
            .map(|line| line.split(' ').map(|token| token.parse().unwrap()).collect::<Vec<i64>>());
        edges.clone().count() > 10
            && edges.into_iter().all(|edge| (edge[0] - edge[1]).abs() == 1 && edge[2] > 800_000_000)
    };
    let wanted = [
        (SPECS[21], balanced as fn(&str) -> bool),
        (SPECS[3], overlapping),
        ("h,w:1..99; h*{ g:[.#]{w} }", open_maze),
        (SPECS[8], heavy_path),
    ];
    for (spec, is_wanted) in wanted {
        let inputs = Inputs::new(spec, "spec", Some(40)).unwrap();
        let is_found = |&seed: &u64| {
            let settings = Search::new().seed(seed).cases(1000).shrink_time(Default::default());
            search(settings, &inputs, move |input| is_wanted(&input.text)).counterexamples.len()
                == 1
        };
        let found = (0..20).filter(is_found).count();
        assert!(found >= 17, "{spec}: on {found} seeds of 20");
    }
}

#[test]
fn every_declared_range_is_reached() {
    assert!(shrunk("10*{ n:1..100; a[n]:0 }", |all| all.contains(&100)).contains("100\n"));
    assert!(shrunk("k:1..1e9; a[min(k,5)]:0", |all| all[0] >= 1000).starts_with("1000\n"));
    assert_eq!(
        shrunk("q:1; q*{ 1 x:1e8..1e9 | 2 x:1..3 a[x]:0 }", |all| all[2] > 400_000_000),
        "1\n1 400000001\n"
    );
}

#[test]
fn the_largest_input_meets_the_limits() {
    assert_eq!(numbers(&inputs(SPECS[0]).largest_input(1).unwrap()).len(), 200_001);
    assert_eq!(numbers(&inputs(SPECS[8]).largest_input(1).unwrap())[..2], [100_000, 200_000]);
    let words =
        inputs("n:1..1e5; n*{ s:[a-z]{1..1e5} } where len(s)<=1e5").largest_input(1).unwrap();
    assert_eq!(words.weight, 100_001);
    for seed in 0..4 {
        let tests = numbers(&inputs(SPECS[10]).largest_input(seed).unwrap());
        assert_eq!(tests.len() as i64, 1 + tests[0] + 200_000);
    }
}

#[test]
fn max_size_caps_every_count() {
    for spec in [SPECS[1], SPECS[3], SPECS[8], SPECS[10]] {
        let inputs = Inputs::new(spec, "spec", Some(5)).unwrap();
        let sizes = (0..300).filter_map(|seed| drawn(&inputs, seed, inputs.largest()));
        assert_eq!(sizes.map(|input| input.load.size).max(), Some(5));
    }
}

#[test]
fn a_bad_spec_gets_its_cause_and_a_fix() {
    let deep = format!("{}x:1..2{}", "2*{".repeat(99), "}".repeat(99));
    let brackets = format!("n:1..{}2", "(".repeat(5000));
    for (spec, expected) in [
        ("n:1..9; a[N]:1..9", "did you mean `n`?"),
        ("n:9..1", "this range is empty"),
        ("n:1..5; k:6..n", "this range is empty"),
        ("n:1..1e19", "overflows 64 bits"),
        ("n:1..1e18; k:1..n*n", "overflows 64 bits"),
        ("n:1..9/0", "division by zero"),
        ("a,b:1..1e9 where a*a%1000000007==b*b%998244353 and a>1e8 and b>1e8", "almost never met"),
        ("n:1..9; a[n]:1..9 where sum(a)>1000", "almost never met"),
        ("n:5..9; a[n]:1..3 distinct", "almost no input fits"),
        ("n:1e9..1e9; a[n]:1..9", "larger than the limit"),
        ("n:1e5; n*{ a[n]:1..9 }", "larger than the limit"),
        ("t:1..9; t*{ n:1..9 where sum(n)<=9 }", "put the `where` after its `}`"),
        ("n:1..9; n*{ x:1..9", "never closed"),
        ("n:1..200,000", "no commas"),
        ("n:1..9 n:1..9", "already declared"),
        ("n:2..9; graph(n,n,conected)", "`connected`, `directed`, `dag`"),
        ("", "expected an item"),
        ("1<=n<=100", "as `n:1..100`"),
        ("s:[^a]{3}", "cannot be negated"),
        ("s:[()[]{}]{9}", "write `]` as `\\]`"),
        ("s:[a-z]+", "lengths are `{n}`"),
        ("s:\"YES\"", "a choice of words"),
        ("x:0..1<<30", "as `2^30`"),
        ("n:1..9; a[2n]:1..9", "write `2*n`"),
        ("x:{1,\"L\"}", "mixes words and numbers"),
        ("d:{\"L\"-\"RR\"}", "expected `}`"),
        ("s:[ab]{3} where count(s,1)>0", "must be in quotes"),
        ("n:1..3; n*{ a[2]:0..9 } symmetric", "only a square"),
        ("a[2]:0..9~x:1..9", "`~` must follow"),
        ("x:1..9 where x>prev(x)", "in no repeat"),
        ("s:[a ]{3} x:1..9", "must end its line"),
        ("2*[ 2*{ x:1..9 } ]", "within one line"),
        ("n:2..9; p[n-1]:1..i", "`p:parents(n)`"),
        (&deep, "deeper than the limit"),
        (&brackets, "deeper than the limit"),
    ] {
        let error = Inputs::new(spec, "spec", None)
            .err()
            .unwrap_or_else(|| panic!("`{spec}` was accepted"));
        assert!(error.to_string().contains(expected), "`{spec:.40}`: {error}");
    }
}

#[test]
fn any_mix_of_the_notation_is_refused_or_keeps_its_word() {
    let pieces: Vec<&str> = concat!(
        r#"; ¦; ¦; ¦n:0..3; ¦n:1..3 m:0..4; ¦a[n]:0..2 ¦a[n]:-1..3 sorted ¦x:-2..2 ¦y:0.0..1.5 ¦k:0..99 pad(2)¦"#,
        r#"s:[ab]{0..n} ¦t:[a1 ]{1..3}; ¦c:[ab]¦w[n]:[ab]{1..2} ¦d:{"L","RR"} ¦e:{1,5} ¦p:perm(n) ¦q:in(a) ¦r:in(w) ¦"#,
        r#"~¦~¦"/"¦"" ¦0 ¦n*{ ¦n*{ ¦0..2*{ ¦for i in 1..n { ¦} ¦} ¦} ¦} distinct ¦} sorted ¦} symmetric(0) ¦n*[ ¦0..2*[ ¦] ¦] ¦| ¦"#,
        r#"where x!=prev(x) ¦where count(a,0)==1 ¦where count(s,"a")>0 or n==1 ¦where sum(x)<2 ¦where d=="L" ¦"#,
        "u,v:tree(n,from0) ¦graph(n,m,loops) ¦graph(n,m,multi,ordered,connected) ¦graph(n,m,directed,multi,loops) ",
    )
    .split('¦')
    .collect();
    let mut random = Draw::seeded(1, 0);
    for _ in 0..4000 {
        let rest: String = (0..1 + random.below(7)).map(|_| random.pick(&pieces)).collect();
        let spec = ["", "n:0..3; ", "n:1..3 m:0..4; "][random.below(3)].to_owned() + &rest;
        assert!(std::panic::catch_unwind(|| super::exercise(&spec)).is_ok(), "{spec}");
    }
}

#[test]
fn a_sample_that_does_not_fit_says_where() {
    for (spec, text, expected) in [
        (SPECS[0], "3\n1 2\n", "line 2, column 3: the input ends before value 3 of the 3 in `a`"),
        (SPECS[0], "1 5\n", "line 1, column 3: the line should end here"),
        (SPECS[0], "3\n1 2000000000 3\n", "line 2, column 3: `a` holds 2000000000"),
        (SPECS[0], "1\n1\n7\n", "line 3, column 1: the spec ends here"),
        (SPECS[6], "2\n1 1\n", "holds 1 twice"),
        (SPECS[20], "3\n2 1\n0 0 0\n", "gives vertex 2 the parent 2"),
        (SPECS[7], "4\n1 2\n2 3\n3 1\n", "not connected"),
        (SPECS[12], "3 3\n1 2 1\n2 1 1\n1 2 1\n", "line 4, column 3: 1 and 2 are already joined"),
        (SPECS[7], "4\n1 2\n2 1\n3 4\n", "line 3, column 3: 2 and 1 are already joined"),
        (SPECS[8], "5 6\n1 2 1\n1 3 1\n1 4 1\n2 3 1\n2 4 1\n3 4 1\n", "nothing joins 5 to 1"),
        (SPECS[9], "2 1\n0 0\n2 2 1\n", "line 3, column 5: `r` holds 1"),
        (SPECS[11], "3 3\n1 2 1 2\n2 3 1 2\n3 1 1 2\n", "has a cycle"),
    ] {
        let error = inputs(spec).parse_input(text, "sample").unwrap_err();
        assert!(error.to_string().contains(expected), "{text:?}: {error}");
    }
    let untidy = inputs(SPECS[0]).parse_input("\u{feff}\r\n 2 \r\n\r\n5\t-6", "sample");
    assert_eq!(untidy.unwrap().text, "2\n5 -6\n");
}
