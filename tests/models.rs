//! What a `Model` can check beyond the answers of its steps.

use pretty_assertions::assert_eq;
use twincheck::generate::*;
use twincheck::{Model, Search};

type Stack<F = Vec<u8>> = Model<(), Vec<u8>, F>;

fn stack(push: fn(&mut Vec<u8>, u8)) -> Stack {
    Model::new("stack", (), |()| Vec::new())
        .against(|()| Vec::new())
        .operation("is_empty", |_| ())
        .runs(|v, ()| v.is_empty(), |f, ()| f.is_empty())
        .operation("push", |_| any::<u8>())
        .runs(|v, &x| v.push(x), move |f, &x| push(f, x))
}

fn drops_the_second(all: &mut Vec<u8>, x: u8) {
    all.extend((all.len() != 1 || x < 9).then_some(x));
}

/// The steps that fail, and the report.
#[track_caller]
fn failure<S, M: 'static, F: 'static>(model: Model<S, M, F>) -> (String, String) {
    let report = Search::new().cases(2000).run(&model.problem());
    let found = report.counterexamples().first().unwrap_or_else(|| panic!("{report}"));
    (format!("{:?}", found.input()).replace('\n', " "), found.to_string())
}

#[track_caller]
fn assert_agrees<S, M: 'static, F: 'static>(model: Model<S, M, F>) {
    let report = Search::new().cases(500).run(&model.problem());
    assert!(report.agreed(), "{report}");
}

#[test]
fn a_check_fails_at_the_step_that_did_the_harm() {
    let wrong = || stack(drops_the_second);
    for (model, line) in [
        (wrong().observe(Vec::len, Vec::len), "expected 2, actual 1"),
        (wrong().at_end(Vec::clone, Vec::clone), "expected [0, 9], actual [0]"),
        (stack(Vec::push).invariant(|f| f.get(1) < Some(&9)), "expected true, actual false"),
        (
            stack(Vec::push).invariant(|f| if f.get(1) < Some(&9) { Ok(()) } else { Err("high") }),
            r#"actual Err("high")"#,
        ),
        (
            stack(Vec::push).invariant(|f| assert!(f.get(1) < Some(&9))),
            "after step 2, `invariant` at",
        ),
    ] {
        let (steps, report) = failure(model);
        assert_eq!(steps, "new() push(0) push(9)");
        assert!(report.contains(line) && report.contains("` at tests/models.rs:"), "{report}");
    }
    assert_agrees(
        stack(Vec::push)
            .observe(Vec::len, Vec::len)
            .at_end(Vec::clone, Vec::clone)
            .invariant(|_| true),
    );
}

#[test]
fn a_new_structure_is_checked_too() {
    assert_eq!(failure(stack(Vec::push).invariant(|f| !f.is_empty())).0, "new()");
}

#[test]
fn a_round_trip_goes_from_one_side_to_the_other() {
    let trip = |model: Stack, load: fn(&[u8]) -> Vec<u8>| {
        let model = model
            .operation("trip", |_| ())
            .runs_across(move |v, f, ()| std::mem::replace(f, load(v)) == *v);
        model.at_end(Vec::len, Vec::len)
    };
    assert_agrees(trip(stack(Vec::push), <[u8]>::to_vec));
    assert_eq!(
        failure(trip(stack(|f, x| f.push(x & 0x7f)), <[u8]>::to_vec)).0,
        "new() push(128) trip()"
    );
    assert_eq!(
        failure(trip(stack(Vec::push), |v| v.iter().copied().take(1).collect())).0,
        "new() push(0) push(0) trip()"
    );
}

#[test]
fn each_of_several_structures_gets_its_own_verdict() {
    let observed = |push| stack(push).observe(Vec::len, Vec::len);
    let problem = observed(Vec::push)
        .also("lossy", observed(drops_the_second))
        .also("right", observed(Vec::push))
        .problem();
    let report = Search::new().cases(500).run(&problem);
    assert_eq!(Vec::from_iter(report.counterexamples().iter().map(|it| it.solver())), ["lossy"]);
}

#[test]
#[should_panic(expected = "`other` is not declared as `stack` is: they part at `observe`")]
fn structures_must_be_declared_alike() {
    drop(stack(Vec::push).also("other", stack(Vec::push).observe(Vec::len, Vec::len)));
}

#[test]
fn a_tolerance_looks_into_any_answer() {
    #[derive(Debug, PartialEq)]
    struct Mean {
        count: usize,
        value: f32,
    }
    let mean = |off: f32, extra: usize| {
        let of = |count, sum: f32| Mean { count, value: sum / count as f32 };
        Model::new("mean", (), |()| Vec::<f32>::new())
            .against(|()| Vec::<f32>::new())
            .operation("add", |_| floats(1.0_f32..=2.0))
            .runs(|v, &x| v.push(x), |f, &x| f.insert(0, x))
            .operation("mean", |_| ())
            .runs(
                move |v, ()| of(v.len(), v.iter().sum()),
                move |f, ()| Mean {
                    count: f.len() + extra,
                    ..of(f.len(), f.iter().sum::<f32>() + if f.len() == 3 { off } else { 0.0 })
                },
            )
            .steps(0..=50)
    };
    assert_agrees(mean(0.0, 0).accept_within(1e-5));
    assert_agrees(mean(0.0, 0).accept_ulps(50));
    let (steps, report) = failure(mean(0.003, 0).accept_within(1e-5));
    assert_eq!(steps, "new() add(1.0) add(1.0) add(1.0) mean()");
    assert!(report.contains(">  4  mean()") && report.contains("an error of 1.0e-3"), "{report}");
    assert_eq!(failure(mean(0.0, 1).accept_within(10.0)).0, "new() mean()");
    assert!(failure(mean(0.003, 0).accept_ulps(50)).1.contains("ULPs apart"));
}

#[test]
fn an_operation_must_panic_just_where_the_models_does() {
    let removing = |remove: fn(&mut Vec<u8>, usize) -> u8| {
        stack(Vec::push)
            .operation("remove", |v| 0..=v.len() + 2)
            .runs(|v, &at| v.remove(at), move |f, &at| remove(f, at))
    };
    assert_agrees(removing(Vec::remove).same_panics());
    let report = Search::new().cases(500).run(&removing(Vec::remove).problem());
    assert!(!report.agreed() && report.counterexamples().is_empty(), "{report}");
    assert!(Search::new().cases(500).run(&removing(Vec::remove).problem().same_panics()).agreed());

    // Panics are common, and must not keep every run short.
    let (steps, report) = failure(
        removing(|f, at| if f.len() == 20 && at == 20 { 0 } else { f.remove(at) }).same_panics(),
    );
    assert_eq!(steps, format!("new() {}remove(20)", "push(0) ".repeat(20)));
    assert!(report.contains("expected a panic, actual 0"), "{report}");
    let (steps, report) = failure(
        removing(|f, at| if at == 1 { panic!("too soon") } else { f.remove(at) }).same_panics(),
    );
    assert_eq!(steps, "new() push(0) push(0) remove(1)");
    assert!(report.contains("actual a panic") && report.contains("too soon"), "{report}");
}

#[test]
fn steps_that_do_nothing_leave_the_report() {
    let padded = || stack(Vec::push).steps(40..=60);
    let (steps, report) =
        failure(stack(drops_the_second).observe(Vec::len, Vec::len).steps(40..=60));
    assert_eq!(steps.split(' ').count(), 1 + 40);
    assert!(report.contains("new()\n   1  push(0)\n   2  push(9)\n>  "), "{report}");
    let (_, report) = failure(padded().invariant(|f| assert!(f.is_empty())));
    assert!(report.contains("new()\n   1  push(0)\n\nafter step 1, "), "{report}");

    let (_, report) = failure(stack(Vec::push).steps(0..=1000).invariant(|f| f.len() < 400));
    assert!(report.contains("new()\n   1  push(0)  (400 times)\n>  "), "{report}");
}

#[test]
fn a_strategy_and_an_arbitrary_type_can_be_arguments() {
    let model = Model::new("sum", strategy(0..9_u64), |&n| n)
        .against(|&n| n)
        .operation("add", |_| strategy(0..1000_u64))
        .runs(|n, x| *n += x, |n, x| *n += x.min(&900))
        .operation("below", |_| arbitrary::<u16>())
        .runs(|n, &x| *n < x.into(), |n, &x| *n < x.into())
        .at_end(|&n| n, |&n| n);
    assert_eq!(failure(model.steps(0..=30)).0, "new(0) add(901)");
}

#[test]
fn a_panic_does_not_hide_an_earlier_wrong_answer() {
    let counter = |mask: u32| {
        Model::new("mask", (), |()| 0_u32)
            .against(|()| 0_u32)
            .operation("add", |_| 0..=1000_u32)
            .runs(|n, &x| (*n += x, *n).1, move |n, &x| (*n += x & mask, *n).1)
            .operation("check", |_| ())
    };
    for seed in 0..8 {
        let problem =
            counter(255).runs_across(|m, f, ()| assert_eq!(m, f)).steps(20..=50).problem();
        let report = Search::new().seed(seed).run(&problem).to_string();
        assert!(report.contains("new()\n>  1  add(256)  expected 256, actual 0"), "{report}");
    }
    let (_, report) = failure(counter(!0).runs_across(|m, _, ()| assert!(*m == 0)));
    assert!(report.contains("add(1)   1\n>  2  check()\n"), "{report}");
}

#[test]
fn an_operation_that_always_panics_gets_a_warning() {
    let model = stack(Vec::push)
        .operation("remove", |v| just(v.len()))
        .runs(|v, &at| v.remove(at), |f, &at| f.swap_remove(at));
    let report = Search::new().cases(200).run(&model.same_panics().problem()).to_string();
    assert!(report.contains("warning: `remove` panicked every time"), "{report}");
}
