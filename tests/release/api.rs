//! Every public item, used as a program written against the release may use it.

use std::panic::{self, RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use pretty_assertions::assert_eq;
use twincheck::generate::{self, Any};
use twincheck::problems::{self, Board, BoardError, Case, Puzzle, ReadError};
use twincheck::{
    Answer, Bench, Counterexample, Draw, FailureKind, Generator, Input, Problem, Report, Search,
};

use crate::problems::{Spans, spans};

fn halving() -> Problem<i32, i32> {
    Problem::new("halve", 0..=100, |n: &i32| n / 2).solver("shift", |n| n >> 1)
}

fn shrunk<I: Input, O: Answer>(problem: &Problem<I, O>) -> I {
    Search::default().cases(2000).run(problem).counterexamples()[0].input().clone()
}

twincheck::tests!(halving());
twincheck::tests!(first_of_several: halving(), second_of_several: spans(|_| false),);

mod fuzzed {
    twincheck::fuzz_target!(super::halving().solver("wrong", |n| n / 2 + n % 2));
}

// Compiled and never run: criterion would read the arguments of the test runner.
mod benchmarked {
    twincheck::benches!(super::halving(), super::spans(|_| false),);
}

#[test]
fn the_fuzz_target_panics_on_some_inputs_only() {
    let panics = |byte| panic::catch_unwind(|| fuzzed::fuzz_one(&[byte; 16])).is_err();
    let outcomes: Vec<bool> = (0..40).map(panics).collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn types_keep_their_signatures_and_auto_traits() {
    fn shared<T: Send + Sync + Unpin>() {}
    fn unwinds<T: UnwindSafe + RefUnwindSafe>() {}
    fn shortened<'a>(draw: Draw<'static>) -> Draw<'a> {
        draw
    }
    shared::<(Draw<'_>, Search, Problem<u8, u8>, Report<u8, u8>, Counterexample<u8, u8>)>();
    shared::<(twincheck::Family<u8>, twincheck::OutOfTime, Puzzle, Board, Case, ReadError)>();
    unwinds::<(Draw<'_>, Search, Report<u8, u8>, Board)>();
    let _: (fn() -> Bench, fn(Bench)) = (Bench::from_args, Bench::finish);
    let _: fn(&mut Bench, &Problem<u8, u8>) = Bench::problem;
    let boxed: Box<dyn Generator<Input = (u32, u32)>> = Box::new(Spans);
    assert!(boxed.draw(&mut shortened(Draw::seeded(1, 9))).is_some());
}

#[test]
fn ranges_are_still_iterators() {
    let odd = (0..=3).map(|n| n * 3).chain((7..=8).filter(|n| n % 2 == 1));
    assert_eq!(odd.chain((1..=1).flat_map(|n| [n, n])).collect::<Vec<_>>(), [0, 3, 6, 9, 7, 1, 1]);
}

#[test]
fn a_draw_keeps_to_its_ranges_and_its_seed() {
    let choices = |seed| {
        let mut draw: Draw<'static> = Draw::seeded(seed, 7);
        assert_eq!((draw.size(), draw.below(0), draw.one_in(1)), (7, 0, true));
        (draw.below(5), draw.pick(&["a", "b"]), draw.length(2..=99), draw.integer(-3..=1 << 100))
    };
    for seed in 0..200 {
        let (below, _, length, integer) = choices(seed);
        assert!(below < 5 && (2..=7).contains(&length) && (-3..=1 << 100).contains(&integer));
        assert_eq!(choices(seed), choices(seed));
    }
}

#[derive(Clone, Debug, PartialEq, PartialOrd)]
struct Digits(Vec<u8>);

/// Hands every method on to a ready-made generator.
struct Wrapping<G>(G);

impl<G: Generator<Input = Vec<u8>>> Generator for Wrapping<G> {
    type Input = Digits;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Digits> {
        self.0.draw(draw).map(Digits)
    }

    fn shrink(
        &self,
        digits: &mut Digits,
        fails: &mut twincheck::Fails<'_, Digits>,
    ) -> Result<(), twincheck::OutOfTime> {
        self.0.shrink(&mut digits.0, &mut |simpler| fails(&Digits(simpler.clone())))
    }
}

impl Any for Digits {
    fn generator() -> impl Generator<Input = Self> {
        Wrapping(generate::vec(0..=9, 0..=20))
    }
}

#[test]
fn ready_made_generators_answer_every_method() {
    let lists = generate::vec(0..=9_u8, 0..=20);
    let mut list = lists.read(&mut "[4, 9, 2, 8]").unwrap();
    assert_eq!((lists.print(&list).as_str(), lists.size(&list)), ("[4, 9, 2, 8]", 4));
    assert!(lists.weight(&list) > lists.weight(&vec![]) && lists.largest() == 20);
    let _: Vec<twincheck::Family<Vec<u8>>> = lists.families();
    for _ in 0..5 {
        lists.shrink(&mut list, &mut |it| Ok(it.iter().any(|&digit| digit > 6))).unwrap();
    }
    assert_eq!(list, [7]);

    type Signed = (i8, i16, i32, i64, i128, isize);
    let everything =
        generate::any::<(Signed, (u8, u16, u32, u64, usize), (bool, String, Vec<u8>))>();
    assert!(everything.draw(&mut Draw::seeded(0, 5)).is_some());
}

#[test]
fn examples_shrink_by_the_generators_inside_a_vector() {
    let problem = Problem::new("nested", generate::any::<Vec<Digits>>(), |_| false)
        .example(vec![Digits(vec![1]), Digits(vec![3, 8, 5]), Digits(vec![])], false)
        .solver("bad", |lists| lists.iter().any(|list| list.0.contains(&8)));
    assert_eq!(shrunk(&problem), [Digits(vec![8])]);
    assert_eq!(shrunk(&spans(|span| span.1 - span.0 >= 9)), (0, 9));
}

#[test]
fn a_problem_takes_every_option() {
    let problem = Problem::new("sum", generate::vec(-9..=9, 0..=9), |a: &Vec<i32>| a.iter().sum())
        .solver("close", |a| a.iter().sum::<i32>() + 1)
        .solver("panics", |a| if a.len() > 2 { panic!("three") } else { a.iter().sum() })
        .example(vec![1, 2], 3)
        .valid_if(|a| !a.is_empty())
        .accept_if(|_, expected, actual| (expected - actual).abs() <= 1)
        .explain_with(|a| format!("it has {} terms", a.len()))
        .workload("ones", &[10], |draw| vec![1; draw.size()])
        .benchmark_up_to("reference", 10);
    assert_eq!(problem.name(), "sum");
    assert_eq!(problem.solvers().collect::<Vec<_>>(), ["reference", "close", "panics"]);
    let answer: Result<i32, String> = problem.solve("close", &vec![4]);
    assert_eq!(answer, Ok(5));
    assert!(problem.solve("panics", &vec![0; 3]).unwrap_err().contains("three"));
    assert!(problem.solve("absent", &vec![]).unwrap_err().contains("absent"));
    let drawn = (0..99).map(|seed| problem.draw(&mut Draw::seeded(seed, 3)));
    assert!(drawn.flatten().all(|a| (1..=3).contains(&a.len())));

    let long = Duration::from_secs(600);
    let search = Search::new().seed(3).cases(300).time(long).shrink_time(long).jobs(2);
    let close: Report<Vec<i32>, i32> = search.clone().only("close").run(&problem);
    assert_eq!((close.agreed(), close.cases(), close.error()), (true, 300, None));

    let report = search.run(&problem);
    let [found]: &[Counterexample<Vec<i32>, i32>; 1] = report.counterexamples().try_into().unwrap();
    assert_eq!((found.solver(), found.kind()), ("panics", FailureKind::Crash));
    assert_eq!((found.input(), found.expected(), found.actual()), (&vec![0; 3], Some(&0), None));
    assert!(found.cases() > 0 && !report.agreed());
    assert!(found.to_string().contains("it has 3 terms") && report.to_string().contains("three"));
    assert!(format!("{report:?}").contains("panics") && format!("{found:?}").contains("panics"));
}

#[test]
fn failure_kinds_keep_their_names() {
    use FailureKind::*;
    assert_eq!(
        [WrongAnswer, Crash, Timeout, MemoryLimit, OutputLimit, Flaky].map(|it| it.to_string()),
        ["wrong answer", "crash", "timeout", "memory limit", "output limit", "flaky"]
    );
}

#[test]
fn boards_and_puzzles_keep_their_methods() {
    let board = Board::from_rows(["AAB", "AAC"]).unwrap();
    assert_eq!((board.height(), board.width(), board.rows().len()), (2, 3, 2));
    assert_eq!(
        (board.rows().next_back(), board.to_string().as_str()),
        (Some(&b"AAC"[..]), "AAB\nAAC\n")
    );
    assert_eq!("AAB/AAC".parse(), Ok(board.clone()));
    assert_eq!(
        ["", "A/AB", "a"].map(|rows| rows.parse::<Board>().unwrap_err()),
        [
            BoardError::Empty,
            BoardError::Ragged { row: 2, found: 2, expected: 1 },
            BoardError::NotALetter { row: 1, column: 1 }
        ]
    );
    let case = Case::with_length(board.clone(), 2);
    assert_eq!((case.board(), case.length(), Case::new(board.clone()).length()), (&board, 2, 1));
    let all = [problems::candy, problems::blocks, problems::palindrome, problems::palindrome_count];
    for solver in ["reference", "simd", "simd-portable"] {
        assert_eq!(all.map(|problem| problem().solve(solver, &case).unwrap()), [2, 4, 2, 4]);
    }

    let names: Vec<&'static str> = Puzzle::all().map(Puzzle::name).collect();
    assert_eq!(names, ["candy", "blocks", "palindrome", "palindrome-count"]);
    let blocks = Puzzle::find("programmers-17679").unwrap();
    let cases = blocks.read(&b"2 3\nAAB\nAAC\n"[..]).unwrap();
    assert_eq!(
        (blocks.print(&cases).as_str(), blocks.problem().name()),
        ("2 3\nAAB\nAAC\n", "blocks")
    );
    match blocks.read(&b"2 3\nAAB\nA?C\n"[..]).unwrap_err() {
        ReadError::Malformed { line, column, cause, .. } => {
            assert_eq!((line, column, cause.is_empty()), (3, 2, false))
        }
        ReadError::Io(error) => panic!("{error}"),
        other => panic!("{other}"),
    }
}

#[test]
fn a_range_of_float_literals_is_known_to_be_of_f64() {
    let problem = Problem::new("root", 0.0..=4.0, |x| x.sqrt());
    assert_eq!(problem.solve("reference", &4.0), Ok(2.0_f64));
}
