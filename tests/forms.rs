//! Data structures, in-place solvers, scratch values, and answers that `==` does not suit.

use std::collections::VecDeque;
use std::{fs, io};

use pretty_assertions::assert_eq;
use twincheck::generate::{any, floats, vec};
use twincheck::{Answers, FailureKind, Model, Problem, Search, Steps};

fn search() -> Search {
    Search::new().cases(4096)
}

/// A ring that forgets to unwrap itself when it grows.
struct Ring {
    slots: Vec<u8>,
    head: usize,
    length: usize,
}

impl Ring {
    fn push(&mut self, value: u8) {
        if self.length == self.slots.len() {
            self.slots.resize(2 * self.length, 0);
        }
        let at = (self.head + self.length) % self.slots.len();
        (self.slots[at], self.length) = (value, self.length + 1);
    }

    fn pop(&mut self) -> Option<u8> {
        self.length = self.length.checked_sub(1)?;
        let value = self.slots[self.head];
        self.head = (self.head + 1) % self.slots.len();
        Some(value)
    }

    fn get(&self, at: usize) -> u8 {
        self.slots[(self.head + at) % self.slots.len()]
    }
}

fn ring(least_capacity: usize) -> Problem<Steps, Answers> {
    Model::new("ring", least_capacity..=40, |_| VecDeque::new())
        .against(|&capacity| Ring { slots: std::vec![0; capacity], head: 0, length: 0 })
        .operation("push", |_| any::<u8>())
        .runs(|model, &value| model.push_back(value), |ring, &value| ring.push(value))
        .operation("pop", |_| ())
        .runs(|model, ()| model.pop_front(), |ring, ()| ring.pop())
        .operation("get", |model| 0..model.len())
        .runs(|model, &at| model[at], |ring, &at| ring.get(at))
        .problem()
}

#[test]
fn a_report_lists_the_shrunk_steps_and_marks_the_first_that_differs() {
    let folder = tempfile::tempdir().unwrap();
    let report = search().regressions(folder.path()).run(&ring(2));
    let text = report.counterexamples()[0].to_string();
    let steps: Vec<&str> = text.lines().skip(2).take_while(|it| !it.is_empty()).collect();
    let (last, earlier) = steps.split_last().unwrap();
    assert!(earlier.len() <= 9 && earlier.iter().all(|it| it.starts_with("  ")), "{text}");
    assert!(earlier[0].contains("new(") && earlier[1] == "   1  push(0)", "{text}");
    assert!(
        last.starts_with('>') && last.contains("expected") && last.contains("actual"),
        "{text}"
    );
    assert_eq!(search().regressions(folder.path()).run(&ring(2)).counterexamples()[0].cases(), 1);
}

#[test]
fn a_bug_that_needs_a_full_structure_is_found_on_every_seed() {
    let finds = |seed| !search().seed(seed).shrink_time(Default::default()).run(&ring(32)).agreed();
    assert!((0..10).all(finds));
}

#[test]
fn a_panic_names_its_step_and_its_side() {
    let stack = |most_in_model: usize, most_in_fast: usize| {
        let push = |most| {
            move |depth: &mut usize, _: &()| assert!(std::mem::replace(depth, *depth + 1) < most)
        };
        let model = Model::new("stack", (), |()| 0).against(|()| 0);
        search().run(
            &model
                .operation("push", |_| ())
                .runs(push(most_in_model), push(most_in_fast))
                .problem(),
        )
    };
    let report = stack(usize::MAX, 3);
    assert!(
        report.counterexamples()[0].kind() == FailureKind::Crash
            && report.to_string().contains("step 4 panicked"),
        "{report}"
    );
    assert!(stack(3, usize::MAX).error().unwrap().contains("the reference failed"));
}

#[test]
fn a_scratch_value_is_tried_new_and_used() {
    let distinct = |clears: bool| {
        let count = move |a: &Vec<u8>, seen: &mut [bool; 256]| {
            if clears {
                seen.fill(false);
            }
            a.iter().filter(|&&it| !std::mem::replace(&mut seen[usize::from(it)], true)).count()
        };
        let reference = |a: &Vec<u8>| (0..=255).filter(|it| a.contains(it)).count();
        search().run(
            &Problem::new("distinct", vec(any::<u8>(), 0..9), reference).solver_with_scratch(
                "marks",
                || [false; 256],
                count,
            ),
        )
    };
    assert!(distinct(true).agreed());
    let stale = distinct(false);
    assert!(
        stale.counterexamples()[0].input() == &[0] && stale.to_string().contains("used again"),
        "{stale}"
    );
}

#[test]
fn floats_are_compared_through_vectors() {
    let sums = || {
        Problem::new("sums", vec(floats(1.0_f32..=2.0), 3), |a| std::vec![a[0], a[0] + a[1] + a[2]])
            .solver("reversed", |a| std::vec![a[0], a[2] + a[1] + a[0]])
    };
    assert!(
        search().run(&sums().accept_ulps(2)).agreed()
            && search().run(&sums().accept_within(1e-6)).agreed()
    );
    assert!(
        search()
            .run(&sums().accept_ulps(0))
            .to_string()
            .contains("first difference at [1]: expected")
    );
}

#[test]
fn nan_under_equality_gets_a_hint() {
    let report =
        search().run(&Problem::new("root", -1.0..=1.0, |x| x.sqrt()).solver("same", |x| x.sqrt()));
    assert!(report.error().unwrap().contains("accept_ulps"), "{report}");
}

#[test]
fn an_answer_needs_no_equality_if_it_has_a_rule() {
    let read = |bytes: &Vec<u8>| io::read_to_string(&bytes[..]);
    let same =
        |_: &_, a: &io::Result<String>, b: &io::Result<String>| a.as_ref().ok() == b.as_ref().ok();
    let problem = Problem::with_comparison("read", any::<Vec<u8>>(), read, same)
        .solver("lossy", |bytes| Ok(String::from_utf8_lossy(bytes).into_owned()));
    assert_eq!(search().run(&problem).counterexamples()[0].input(), &[128]);
}

#[test]
fn a_rule_that_panics_shows_its_input() {
    let problem = || {
        Problem::new("halves", 0..=1000, |&n| std::vec![n])
            .solver("drops", |&n| std::vec![n; usize::from(n < 70)])
    };
    let by_first = search().run(&problem().accept_if(|_, a, b| a[0] == b[0]));
    assert_eq!(by_first.counterexamples()[0].input(), &70);
    for (problem, rule) in [
        (problem().accept_if(|&n, _, _| 9 / (n - 3) < 99), "accept_if"),
        (problem().valid_if(|&n| n < 9 && 9 / (n - 3) < 99), "valid_if"),
    ] {
        let report = search().run(&problem.valid_if(|&n| n < 70));
        assert!(
            report.error().is_some_and(|it| it.contains(rule) && it.contains("\non 3")),
            "{report}"
        );
    }
}

#[test]
fn a_references_panic_does_not_outlive_a_narrowed_range() {
    let folder = tempfile::tempdir().unwrap();
    let run = |least| {
        search()
            .regressions(folder.path())
            .run(&Problem::new("divide", least..=9, |n| 9 / n).solver("same", |n| 9 / n))
    };
    assert!(run(0).error().is_some() && fs::read_dir(folder.path()).unwrap().count() == 0);

    // As an earlier release left it, and beside it a file of proptest's own.
    let saved = folder.path().join("divide");
    fs::create_dir(&saved).unwrap();
    fs::write(saved.join("0.txt"), "# twincheck input, format 1\n0\n").unwrap();
    fs::write(saved.join("fast.txt"), "# Seeds for failure cases proptest has generated\ncc 00\n")
        .unwrap();
    assert!(run(1).agreed());
}

#[test]
fn shrinking_has_the_stack_that_the_search_has() {
    fn deep(depth: u32) -> u32 {
        let frame = std::hint::black_box([depth; 256]);
        if depth == 0 { 0 } else { deep(depth - 1) + frame[0].min(1) }
    }
    let problem = Problem::new("deep", 0..=u32::MAX, |_| deep(20_000))
        .solver("early", |&n| if n > 7 { 0 } else { 20_000 });
    assert_eq!(search().run(&problem).counterexamples()[0].input(), &8);
}

#[test]
fn more_buffers_than_there_are_guards_still_work_and_are_told_of() {
    let buffers = Vec::from_iter(
        (0..20_000_u32).map(|number| twincheck::generate::Buffer::at_end(&[number])),
    );
    assert!((0..).zip(&buffers).all(|(number, buffer)| buffer[..] == [number]));
    let report =
        Search::new().cases(1).run(&Problem::new("any", 0..9, |_| true).solver("same", |_| true));
    assert_eq!(report.to_string().contains("no guard page"), cfg!(unix));
}
