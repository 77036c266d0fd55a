//! A solver that strays out of bounds is caught although its answer is right, and one that does not is not.

#![cfg(unix)]
#![allow(unsafe_code, reason = "the stray accesses are what is tested")]

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use twincheck::generate::*;
use twincheck::{Answer, Draw, Generator, Input, Model, Problem, Search};

/// Reads the item at this distance from the start of `items`, and forgets it.
fn peek<T>(items: &[T], at: isize) {
    // SAFETY: none is wanted. The memory around a buffer is ours, and catches this.
    unsafe { items.as_ptr().wrapping_offset(at).cast::<u8>().read_volatile() };
}

fn poke<T>(items: &mut [T], at: isize) {
    // SAFETY: as for `peek`.
    unsafe { items.as_mut_ptr().wrapping_offset(at).cast::<u8>().write_volatile(0) };
}

/// The shrunk input and the report, which must come again from the saved file.
#[track_caller]
fn caught<I: Input, O: Answer>(problem: Problem<I, O>) -> (I, String) {
    let root = tempfile::tempdir().unwrap();
    let run = || Search::new().cases(2000).regressions(root.path()).run(&problem);
    let (report, again) = (run(), run().to_string());
    assert!(again.contains("`strays`: crash (found by: saved failures)"), "{report}\n{again}");
    (report.counterexamples()[0].input().clone(), report.to_string())
}

fn reading<G: Generator>(inputs: G, stray: fn(&G::Input)) -> Problem<G::Input, bool> {
    Problem::new("read", inputs, |_| true).solver("stays", |_| true).solver(
        "strays",
        move |input| {
            stray(input);
            true
        },
    )
}

#[test]
fn a_read_on_either_side_is_shrunk_saved_and_placed() {
    let (input, report) = caught(reading(bytes(0..=5000), |all| {
        peek(all, all.len().next_multiple_of(16).max(1) as isize - 1)
    }));
    assert_eq!(format!("{input:?}"), r#"Buffer::at_end(b"")"#);
    assert!(
        report.contains("at least 1 byte past the end of a buffer of 0 bytes")
            && report.contains("`stays` agreed"),
        "{report}"
    );

    let (input, report) = caught(reading(slice(any::<f64>(), 0..=99), |all| {
        peek(all, if all.len() < 3 { all.len() as isize - 4 } else { 0 })
    }));
    assert_eq!(format!("{input:?}"), "Buffer::from_slice(&[], 0)");
    assert!(report.contains("at least 32 bytes before the start"), "{report}");
}

#[test]
fn a_read_that_needs_one_length_is_caught_wherever_that_puts_the_start() {
    for length in [1, 31, 33, 64, 127, 4096] {
        let problem = Problem::new("read", bytes(length), |_| true).solver("strays", |all| {
            peek(all, all.len() as isize);
            true
        });
        assert_eq!(caught(problem).0.len(), length);
    }
}

#[test]
fn a_store_gives_its_distance_from_a_guard_and_from_padding() {
    for (buffer, at, words) in [
        (Buffer::at_end(b"abc"), 17, "wrote 15 bytes past the end of a buffer of 3 bytes"),
        (Buffer::new(b"abc", 0), 17, "wrote 15 bytes past the end"),
        (Buffer::new(b"abc", 55), 17, "wrote 15 bytes past the end"),
        (Buffer::new(b"abc", 0), -2, "wrote 2 bytes before the start"),
        (Buffer::at_end(b"abc"), -2, "wrote 2 bytes before the start"),
    ] {
        let problem = Problem::in_place("store", bytes(3), |_| {})
            .solver_in_place("strays", move |all| poke(all, at));
        let error = problem.solve("strays", &buffer).unwrap_err();
        assert!(error.contains(words), "{error}");
        assert_eq!(problem.solve("reference", &buffer), Ok(buffer));
    }
}

#[test]
fn a_model_is_guarded_too() {
    let model =
        Model::new("sink", (), |()| 0).against(|()| 0).operation("write", |_| bytes(0..=99)).runs(
            |_, all| all.len(),
            |calls, all| {
                *calls += 1;
                if *calls > 2 {
                    peek(all, all.len() as isize);
                }
                all.len()
            },
        );
    let report = Search::new().cases(500).run(&model.problem()).to_string();
    assert!(
        report.contains("3  write(Buffer::at_end(b\"\"))") && report.contains("past the end"),
        "{report}"
    );
}

fn doubling() -> Problem<Vec<u16>, Vec<u32>> {
    Problem::with_output("double", vec(any::<u16>(), 0..=200), Vec::len, |all, out| {
        double(all, out)
    })
}

fn double(all: &[u16], out: &mut [u32]) {
    out.iter_mut().zip(all).for_each(|(out, &item)| *out = 2 * u32::from(item));
}

#[test]
fn an_output_is_dirty_guarded_and_misaligned() {
    let right = doubling()
        .solver_with_output("same", |all, out| double(all, out))
        .example(std::vec![1, 4], std::vec![2, 8]);
    assert!(Search::new().cases(2000).run(&right).agreed());

    let (input, report) = caught(doubling().solver_with_output("strays", |all, out| {
        double(all, out);
        if all.len() % 8 == 5 {
            poke(out, all.len() as isize + 2)
        }
    }));
    assert!(
        input == [0; 5] && report.contains("wrote 9 bytes past the end of a buffer of 20 bytes"),
        "{report}"
    );

    let shrunk = |problem: Problem<Vec<u16>, Vec<u32>>| {
        Search::new().cases(2000).run(&problem).counterexamples()[0].input().clone()
    };
    let skips_zeros = |all: &Vec<u16>, out: &mut [u32]| {
        (0..all.len()).filter(|&at| all[at] > 0).for_each(|at| out[at] = 2 * u32::from(all[at]))
    };
    assert_eq!(shrunk(doubling().solver_with_output("skips", skips_zeros)), [0]);
    let needs_alignment = |all: &Vec<u16>, out: &mut [u32]| {
        double(&all[usize::from(all.len() == 16 && !out.as_ptr().addr().is_multiple_of(64))..], out)
    };
    assert_eq!(shrunk(doubling().solver_with_output("aligned", needs_alignment)), [0; 16]);
}

#[test]
fn only_what_was_written_counts() {
    let digits = |number: &u32, out: &mut [u8]| {
        let text = number.to_string();
        out[..text.len()].copy_from_slice(text.as_bytes());
        text.len()
    };
    let problem = Problem::with_output("digits", any(), |_| 10, digits).solver_with_output(
        "clears",
        move |number, out| {
            out.fill(0);
            digits(number, out)
        },
    );
    assert!(Search::new().cases(500).run(&problem).agreed());
    let report = Search::new().cases(500).run(&problem.solver_with_output("boasts", |_, _| 11));
    assert!(report.to_string().contains("wrote 11 items, to a slice of 10"), "{report}");
}

#[test]
fn a_slice_has_every_alignment_that_its_type_allows() {
    fn offsets<G: Generator>(elements: G) -> BTreeSet<usize> {
        let slices = slice(elements, 1..=9);
        (0..2000)
            .map(|seed| {
                slices.draw(&mut Draw::seeded(seed, 9)).unwrap().clone().as_ptr().addr() % 64
            })
            .collect()
    }
    #[derive(Clone, Debug)]
    #[repr(align(128))]
    struct Wide(#[allow(dead_code)] u8);

    assert_eq!(offsets(any::<u32>()), (0..64).step_by(4).collect());
    assert_eq!(offsets(any::<String>()), (0..64).step_by(align_of::<String>()).collect());
    assert_eq!(offsets(map(any(), Wide)), [0].into());
    assert_eq!(Buffer::at_end(&[(); 5]).len(), 5);
}

#[test]
fn a_buffer_drops_its_items_once() {
    let item = Arc::new(());
    let buffers = Vec::from_iter((0..200).map(|_| Buffer::at_end(std::slice::from_ref(&item))));
    assert_eq!(Arc::strong_count(&item), 201);
    drop(buffers);
    assert_eq!(Arc::strong_count(&item), 1);
}

#[test]
fn a_solver_runs_only_where_it_says_and_is_named_if_that_is_nowhere() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&calls);
    let lengths = || {
        Problem::new("length", text(0..=99), |text| text.chars().count())
            .solver("bytes", String::len)
    };
    let problem = lengths()
        .only_if("bytes", |text| text.is_ascii())
        .solver("avx9", move |_| counted.fetch_add(1, Ordering::Relaxed))
        .only_if("avx9", |_| false);
    let report = Search::new().cases(1000).run(&problem);
    assert!(
        report.agreed()
            && report.to_string().contains("warning: `avx9` was skipped on every input"),
        "{report}"
    );
    assert!(problem.solve("avx9", &String::new()).is_err() && calls.load(Ordering::Relaxed) == 0);

    let run = |problem| Search::new().cases(1000).run(&problem);
    let none = run(lengths().only_if("bytes", |_| false));
    assert!(
        !none.agreed() && none.to_string().contains("`bytes` was skipped on every input"),
        "{none}"
    );
    assert_eq!(
        run(lengths().only_if("bytes", |text| text.len() > 4)).counterexamples()[0].input().len(),
        5
    );
    assert!(
        run(lengths().only_if("byte", |_| true))
            .error()
            .unwrap()
            .contains("no solver named `byte`")
    );
}
