//! The search finds what uniform inputs miss, and stays a function of its seed while it learns.

mod in_process;
mod subtle;

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

use proptest::prelude::{
    ProptestConfig, Strategy, prop_assert, prop_assert_eq, prop_oneof, proptest,
};
use proptest::test_runner::RngSeed;
use twincheck::__private::Target;
use twincheck::generate::*;
use twincheck::{Draw, Generator, Input, Problem, Search};

/// A problem that passes, and the inputs that its solver gets.
fn watched<I: Input>(
    inputs: impl Generator<Input = I>,
    answer: fn(&I) -> usize,
) -> (Problem<I, usize>, Arc<Mutex<Vec<I>>>) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let solver = move |input: &I| {
        log.lock().unwrap().push(input.clone());
        answer(input)
    };
    (Problem::new("watched", inputs, answer).solver("same", solver), seen)
}

fn take<I>(seen: &Mutex<Vec<I>>) -> Vec<I> {
    std::mem::take(&mut seen.lock().unwrap())
}

fn panic_of(work: impl FnOnce()) -> String {
    *panic::catch_unwind(AssertUnwindSafe(work)).unwrap_err().downcast().unwrap()
}

#[test]
fn subtle_bugs_are_found() {
    let bugs = subtle::bugs();
    let missed = bugs.iter().filter(|bug| (0..4).all(|seed| bug.find(seed, &[]).is_none()));
    assert_eq!(Vec::from_iter(missed.map(|bug| bug.name)), [""; 0]);
}

#[test]
fn a_seed_gives_the_same_cases_on_any_number_of_threads() {
    let (problem, seen) = watched(text(0..=300), |text| text.matches('"').count());
    let problem = problem
        .valid_if(|text| text.len() % 7 != 3)
        .corpus(["\"a\"".to_owned()])
        .covers("quoted", |text| text.starts_with('"'));
    let [one, many] = [1, 5].map(|jobs| {
        let _ = Search::new().seed(3).cases(10_000).jobs(jobs).run(&problem);
        let mut inputs = take(&seen);
        inputs.sort();
        inputs
    });
    assert!(one.len() == 10_000 && one == many);
}

#[test]
fn a_solver_that_fails_leaves_the_others_their_cases() {
    let (problem, seen) = watched(text(0..=300), String::len);
    let search = Search::new().cases(8000).jobs(3);
    assert!(search.run(&problem).agreed());
    let alone = BTreeSet::from_iter(take(&seen));
    let problem = problem
        .solver("early", |_| 0)
        .solver("late", |text| text.len() + usize::from(text.len() > 40 && text.ends_with("]]>")));
    assert_eq!(search.run(&problem).counterexamples().len(), 2);
    assert!(alone.is_subset(&BTreeSet::from_iter(take(&seen))));
}

#[test]
fn later_failures_are_the_same_on_any_number_of_threads() {
    let mut problem =
        Problem::new("sums", vec(0..=99_u32, 0..=40), |list| list.iter().sum::<u32>());
    for (name, sum) in [("a", 1001), ("b", 1213), ("c", 1499), ("d", 1777)] {
        problem = problem.solver(name, move |list| {
            Some(list.iter().sum()).filter(|&own| own != sum).unwrap_or(0)
        });
    }
    for seed in 0..15 {
        let cases = |jobs| {
            let report = Search::new()
                .seed(seed)
                .cases(20_000)
                .jobs(jobs)
                .shrink_time(Default::default())
                .run(&problem);
            Vec::from_iter(report.counterexamples().iter().map(|found| found.cases()))
        };
        assert_eq!(cases(1), cases(4));
    }
}

#[test]
fn copies_of_an_example_are_no_evidence() {
    let checked = |frame: &Buffer| {
        frame.strip_suffix(b"\x93\x1c\x77\xe4").filter(|body| *body == b"hello").map(<[u8]>::len)
    };
    let problem = Problem::new("frame", bytes(0..=99), checked)
        .solver("same", checked)
        .corpus([Buffer::new(b"hello\x93\x1c\x77\xe4", 0)]);
    assert!(
        Search::new().cases(5000).run(&problem).error().unwrap().contains("every answer was empty")
    );
}

#[test]
fn a_variation_of_a_tree_stays_small() {
    fn nodes(draw: &mut Draw<'_>) -> Option<usize> {
        Some(1 + vec(from_fn(nodes), 0..=8).draw(draw)?.iter().sum::<usize>())
    }
    let (problem, seen) = watched(from_fn(nodes), |&count| count);
    let report = Search::new().cases(4000).run(&problem);
    assert!(
        !report.to_string().contains("left out")
            && take(&seen).iter().all(|&count| count < 100_000),
        "{report}"
    );
}

#[test]
fn a_class_must_occur_and_is_then_favoured() {
    let is_rare = |list: &Vec<u8>| list.len() > 3 && list[..3] == [7, 3, 9];
    let (problem, seen) = watched(vec(0..=9_u8, 0..=50), |_| 0);
    let search = Search::new().cases(40_000);
    assert!(search.run(&problem).agreed());
    let by_chance = take(&seen).into_iter().filter(is_rare).count();
    let problem = problem.covers("rare", is_rare);
    assert!(search.run(&problem).agreed());
    assert!(take(&seen).into_iter().filter(is_rare).count() > 1000.max(10 * by_chance));

    let problem = problem.covers("too long", |list| list.len() > 50);
    assert!(search.run(&problem).error().unwrap().contains("no input was in the class `too long`"));
    let problem = problem.covers("first", |list| list[0] == 1);
    assert!(search.run(&problem).error().unwrap().starts_with("`covers` panicked"));
}

#[test]
fn a_corpus_runs_first_and_nothing_of_it_is_dropped_in_silence() {
    let (problem, seen) = watched(map(0..1_000_000_u32, |number| number.to_string()), String::len);
    let problem =
        problem.valid_if(|text| !text.is_empty()).corpus(["one", "", "two"].map(String::from));
    let report = Search::new().cases(500).jobs(1).run(&problem);
    assert_eq!(take(&seen)[..2], ["one", "two"]);
    let warnings =
        ["1 of the saved failures or the corpus did not run", "3 of the corpus cannot be varied"];
    assert!(
        report.agreed() && warnings.iter().all(|warning| report.to_string().contains(warning)),
        "{report}"
    );
}

#[test]
fn a_test_runs_just_so_many_cases_of_every_size() {
    for cases in [5, 60, 3000] {
        let (problem, seen) = watched(bytes(0..=5000), |all| all.len());
        in_process::test(&problem.cases(cases), tempfile::tempdir().unwrap().path());
        let lengths = Vec::from_iter(take(&seen).iter().map(|all| all.len()));
        assert!(
            lengths.len() as u64 == cases && lengths.iter().any(|&length| length >= 2500),
            "{lengths:?}"
        );
    }
}

#[test]
fn a_test_reads_the_literals_of_its_package() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(root.path().join("src/time")).unwrap();
    let magic = 7_777_u64.pow(3);
    let problem = Problem::new("magic", any::<u64>(), |_| false)
        .solver("table", move |&x| x == magic)
        .cases(4000);
    in_process::test(&problem, root.path());
    for start in ["", "\u{feff}// Written on Windows.\r\n"] {
        std::fs::write(
            root.path().join("src/time/zone.rs"),
            format!("{start}const LAST: u64 = {magic:#x};\r\n"),
        )
        .unwrap();
        assert!(
            panic_of(|| in_process::test(&problem, root.path()))
                .contains(&format!("input:\n{magic}\n"))
        );
        std::fs::remove_dir_all(root.path().join("proptest-regressions")).unwrap();
    }
}

#[test]
fn dirty_scratch_is_shrunk_explained_and_replayed() {
    let problem = Problem::new("stale", vec(1..=9_u8, 0..=99), |list| list.iter().max().copied())
        .solver_with_scratch("stale", Vec::new, |list, copy| {
            copy.splice(..list.len().min(copy.len()), list.iter().copied());
            copy.iter().max().copied()
        });
    let root = tempfile::tempdir().unwrap();
    let run = || Search::new().cases(500).regressions(root.path()).run(&problem).to_string();
    let (first, again) = (run(), run());
    assert!(
        first.contains("input:\n[]\n") && first.contains("fails when that was used before on:\n["),
        "{first}"
    );
    assert!(again.contains("found by: saved failures"), "{again}");
}

#[test]
fn a_fault_on_a_long_input_is_not_put_down_to_the_short_one_after_it() {
    let problem = Problem::new("long", vec(0..=9_u8, 0..=99), Vec::len).solver_with_scratch(
        "small",
        || [0; 40],
        |list, room| room[..list.len()].len() + room[0],
    );
    assert_eq!(Search::new().cases(500).run(&problem).counterexamples()[0].input(), &[0; 41]);
}

#[test]
fn a_file_is_the_input_of_a_bytes_or_text_target() {
    fn assert_is_read<G: Generator>(inputs: G, file: &str, as_bytes: fn(&G::Input) -> &[u8]) {
        let (problem, seen) = watched(inputs, |_| 0);
        let target = Target::new(problem);
        assert!(target.run(file.as_bytes()) && target.run(b""));
        assert_eq!(Vec::from_iter(take(&seen).iter().map(as_bytes)), [file.as_bytes(), b""]);
    }
    let file = "\u{feff}naïve,\"가\"\r\n".repeat(10);
    assert_is_read(any::<Buffer>(), &file, |input| input);
    assert_is_read(vec(any::<u8>(), 0..=500), &file, |input| input);
    assert_is_read(any::<String>(), &file, String::as_bytes);
    assert_is_read(string("abé", 0..=9), "béba", String::as_bytes);
}

#[test]
fn a_fuzz_target_starts_from_the_corpus() {
    let secret = (Buffer::new(b"open sesame", 0), 77_u8);
    let wrong = secret.clone();
    let problem = Problem::new("door", any(), |_| false)
        .solver("it", move |input| *input == wrong)
        .corpus([secret]);
    assert!(panic_of(|| Target::new(problem).start(b"")).contains("open sesame"));
}

fn patterns() -> impl Strategy<Value = String> {
    let atoms = proptest::sample::select(
        &["a", "é", "[b-d]", "[^a]", r"\d", ".", r"\.", "(?i:k)", "()"][..],
    )
    .prop_map(str::to_owned);
    atoms.prop_recursive(3, 12, 2, |inner| {
        let repeats = proptest::sample::select(&["?", "{2}", "{0,3}", "{1,2}"][..]);
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a + &b),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a}|{b})")),
            (inner, repeats).prop_map(|(a, repeat)| format!("({a}){repeat}")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_regex_gives_only_matches_and_reads_them_back(head in patterns(), tail in patterns()) {
        let pattern = format!("^{head}({tail})*$");
        let (problem, seen) = watched(regex(&pattern), String::len);
        let _ = Search::new().cases(600).run(&problem);
        let (inputs, oracle) = (regex(&pattern), ::regex::Regex::new(&pattern).unwrap());
        for text in take(&seen) {
            prop_assert!(oracle.is_match(&text), "{text:?}");
        }
        for seed in 0..20 {
            let text = inputs.draw(&mut Draw::seeded(seed, 2)).unwrap();
            prop_assert_eq!(inputs.read(&mut &*inputs.print(&text)), Ok(text));
        }
    }
}

#[test]
fn a_regex_refuses_what_it_cannot_give() {
    for (pattern, cause) in [
        ("a(", "unclosed group"),
        (r"a\bb", "word boundary"),
        ("a$b", "anchor"),
        (r"[^\s\S]", "matches nothing"),
    ] {
        assert!(panic_of(|| drop(regex(pattern))).contains(cause));
    }
    assert!(regex("[0-9]+").read(&mut "\"12x\"").is_err());
}

#[test]
fn corrupted_inputs_are_often_whole_and_shrink_to_one_flaw() {
    let nearly_utf8 = || corrupted(map(text(20..=40), String::into_bytes));
    let (problem, seen) = watched(nearly_utf8(), Vec::len);
    assert!(Search::new().cases(2000).run(&problem).agreed());
    assert!(
        (600..1800).contains(&take(&seen).iter().filter(|all| str::from_utf8(all).is_ok()).count())
    );

    let problem = Problem::new("digits", corrupted(regex("[0-9]{6}")), |text| text.len() == 6)
        .solver("trusts", |text| text.len() <= 6);
    let root = tempfile::tempdir().unwrap();
    let run = || Search::new().cases(500).regressions(root.path()).run(&problem);
    assert!(run().counterexamples()[0].input().bytes().all(|digit| digit == b'0'));
    assert!(run().to_string().contains("found by: saved failures"));
}
