//! Every kind of source, with random limits, through every stage that makes inputs. Nothing here trusts
//! the engine: legality is judged from the limits, and a verdict from what the solver saw.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::{ProptestConfig, Strategy, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;
use twincheck::__private::judge::Judge;
use twincheck::__private::problem::Party;
use twincheck::__private::speed::Hunt;
use twincheck::__private::{Target, erase_problem};
use twincheck::generate::*;
use twincheck::{Draw, Generator, Input, Model, Problem, Search};

/// Lists of so many of these values.
#[derive(Clone, Debug)]
struct Limits {
    lengths: RangeInclusive<usize>,
    values: RangeInclusive<u8>,
}

impl Limits {
    fn allow(&self, list: &[u8]) -> bool {
        self.lengths.contains(&list.len()) && list.iter().all(|value| self.values.contains(value))
    }
}

fn limits() -> impl Strategy<Value = Limits> {
    (0..4_usize, 4..40_usize, 0..20_u8, 1..60_u8).prop_map(|(least, more, low, span)| Limits {
        lengths: least..=least + more,
        values: low..=low + span,
    })
}

/// Wrong on a list whose sum is this much or more. It keeps all that it is given.
#[derive(Clone)]
struct Witness {
    breaks_at: u32,
    seen: Arc<Mutex<Vec<Vec<u8>>>>,
}

impl Witness {
    fn is_wrong_on(&self, list: &[u8]) -> bool {
        list.iter().map(|&value| u32::from(value)).sum::<u32>() >= self.breaks_at
    }

    fn solve(&self, list: Vec<u8>) -> bool {
        let is_wrong = self.is_wrong_on(&list);
        self.seen.lock().unwrap().push(list);
        is_wrong
    }

    fn take(&self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

/// Whether a search agreed, whether it had an error, and its counterexample.
type Ending = (bool, bool, Option<Vec<u8>>);

/// What a test needs of a problem, whatever its types.
struct Subject {
    search: Box<dyn Fn(&Search) -> Ending>,
    fuzz_and_shape: Box<dyn FnOnce(u64)>,
}

fn subject<I: Input, O: twincheck::Answer>(
    problem: impl Fn() -> Problem<I, O>,
    as_list: fn(&I) -> Vec<u8>,
) -> Subject {
    let (searched, target, shaped) = (problem(), Target::new(problem()), erase_problem(problem()));
    let search = move |search: &Search| {
        let report = search.run(&searched);
        (
            report.agreed(),
            report.error().is_some(),
            report.counterexamples().first().map(|found| as_list(found.input())),
        )
    };
    let fuzz_and_shape = move |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        for length in 0..60 {
            target.run(&Vec::from_iter((0..length).map(|_| rng.u8(..))));
        }
        let (judge, search) = (
            &Judge::new(&shaped),
            &Search::new().seed(seed).cases(200).time(Duration::from_millis(100)).jobs(1),
        );
        let size = shaped.inputs.largest().min(64);
        let hunt = Hunt {
            judge,
            party: Party::Candidate(0),
            search,
            watcher: &(),
            given: Vec::new(),
            size,
            shrinks: true,
        };
        assert!(hunt.run().0.is_clean());
    };
    Subject { search: Box::new(search), fuzz_and_shape: Box::new(fuzz_and_shape) }
}

fn of_generator<G: Generator + Clone>(
    inputs: G,
    witness: &Witness,
    as_list: fn(&G::Input) -> Vec<u8>,
) -> Subject {
    let problem = || {
        let witness = witness.clone();
        Problem::new("lists", inputs.clone(), |_| false)
            .solver("it", move |input| witness.solve(as_list(input)))
    };
    subject(problem, as_list)
}

#[derive(Clone)]
struct Own(Limits);

impl Generator for Own {
    type Input = Vec<u8>;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Vec<u8>> {
        let (low, high) = self.0.values.clone().into_inner();
        let length = draw.length(self.0.lengths.clone());
        Some((0..length).map(|_| draw.integer(low.into()..=high.into()) as u8).collect())
    }
}

const SOURCES: [&str; 10] = [
    "vec",
    "string",
    "matrix",
    "filter",
    "valid_if",
    "closure",
    "own",
    "strategy",
    "arbitrary",
    "model",
];

fn source(name: &str, limits: &Limits, witness: &Witness) -> Subject {
    let Limits { lengths, values } = limits.clone();
    let legal = |problem: Problem<Vec<u8>, bool>| {
        let (limits, witness) = (limits.clone(), witness.clone());
        problem
            .valid_if(move |list| limits.allow(list))
            .solver("it", move |list| witness.solve(list.clone()))
    };
    match name {
        "vec" => of_generator(vec(values, lengths), witness, Vec::clone),
        "string" => of_generator(
            string(&String::from_iter(values.map(char::from)), lengths),
            witness,
            |text| text.clone().into_bytes(),
        ),
        "matrix" => of_generator(matrix(values, 1, lengths), witness, |rows| rows.concat()),
        "filter" => {
            let kept = filter(0..=*values.end(), move |value| values.contains(value));
            of_generator(vec(kept, lengths), witness, Vec::clone)
        }
        "valid_if" => subject(
            || legal(Problem::new("lists", vec(values.clone(), 0..=50), |_| false)),
            Vec::clone,
        ),
        "closure" => of_generator(
            from_fn(move |draw| vec(values.clone(), lengths.clone()).draw(draw)),
            witness,
            Vec::clone,
        ),
        "own" => of_generator(Own(limits.clone()), witness, Vec::clone),
        "strategy" => {
            let lists = move || proptest::collection::vec(values.clone(), lengths.clone());
            let problem = || {
                let witness = witness.clone();
                Problem::from_strategy("lists", lists.clone(), |_| false)
                    .solver("it", move |list| witness.solve(list.clone()))
            };
            subject(problem, Vec::clone)
        }
        "arbitrary" => subject(|| legal(Problem::from_arbitrary("lists", |_| false)), Vec::clone),
        _ => subject(|| model(limits, witness), pushed),
    }
}

/// The fast structure tells the witness of its list as it goes out of use.
struct Told(Vec<u8>, Witness);

impl Drop for Told {
    fn drop(&mut self) {
        self.1.solve(std::mem::take(&mut self.0));
    }
}

fn model(limits: &Limits, witness: &Witness) -> Problem<twincheck::Steps, twincheck::Answers> {
    let (values, witness) = (limits.values.clone(), witness.clone());
    Model::new("lists", (), |()| ())
        .against(move |()| Told(Vec::new(), witness.clone()))
        .operation("push", move |()| values.clone())
        .runs(
            |(), _| false,
            |Told(list, witness), &value| {
                list.push(value);
                witness.is_wrong_on(list)
            },
        )
        .steps(limits.lengths.clone())
        .problem()
}

fn pushed(steps: &twincheck::Steps) -> Vec<u8> {
    format!("{steps:?}").split(['(', ')']).filter_map(|word| word.parse().ok()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 20, ..ProptestConfig::default() })]

    #[test]
    fn every_input_is_legal_and_every_verdict_true(earlier in limits(), limits in limits(), breaks_at in 1..1500_u32, seed: u64) {
        for name in SOURCES {
            // An `Arbitrary` list knows nothing of the limits, and would seldom have only legal values.
            let for_source = |limits: &Limits| match name {
                "arbitrary" => Limits { values: 0..=255, ..limits.clone() },
                _ => limits.clone(),
            };
            let (earlier, limits) = (for_source(&earlier), for_source(&limits));
            let (folder, witness) = (tempfile::tempdir().unwrap(), Witness { breaks_at, seen: Arc::default() });
            let search = Search::new().seed(seed).cases(800).jobs(1).shrink_time(Duration::from_millis(30));
            let search = search.regressions(folder.path());
            // The first round draws, shrinks and saves. The others start from that, under other limits too.
            for limits in [&earlier, &earlier, &limits] {
                let (agreed, is_error, found) = (source(name, limits, &witness).search)(&search);
                let seen = witness.take();
                let illegal = seen.iter().find(|list| !limits.allow(list));
                prop_assert_eq!(illegal, None, "from {}", name);
                prop_assert_eq!(found.is_some(), seen.iter().any(|list| witness.is_wrong_on(list)), "from {}", name);
                prop_assert!(found.iter().all(|list| witness.is_wrong_on(list) && limits.allow(list)), "from {}", name);
                prop_assert_eq!(agreed, found.is_none() && !is_error, "from {}", name);
                let distinct = std::collections::BTreeSet::from_iter(&seen).len();
                prop_assert!(!agreed || distinct > 5, "{} agreed on {} inputs", name, distinct);
                prop_assert!(!is_error || seen.is_empty(), "{} ran and gave no verdict", name);
            }

            let right = Witness { breaks_at: u32::MAX, ..witness };
            (source(name, &limits, &right).fuzz_and_shape)(seed);
            let seen = right.take();
            prop_assert!(!seen.is_empty(), "from {}", name);
            prop_assert_eq!(seen.iter().find(|list| !limits.allow(list)), None, "from {}", name);
        }
    }
}

/// The check on saved inputs must not turn away what a generator does draw.
#[test]
fn every_drawn_input_can_be_read_back() {
    fn check<G: Generator>(inputs: G) {
        for input in
            (0..300).filter_map(|seed| inputs.draw(&mut Draw::seeded(seed, 1 + seed as usize % 40)))
        {
            let text = inputs.print(&input);
            assert_eq!(inputs.read(&mut &*text).map(|read| inputs.print(&read)), Ok(text));
        }
    }
    check(any::<(f32, f64, char, bool, i128, u128)>());
    check((floats(-1.0_f32..=0.0), 0.0..1.0, -0.0..=0.0, 'a'..'가', true..=true));
    check((text(0..=30), string("a가\"", 2..=9), bytes(3..=99), permutation(0..=20)));
    check((matrix(0..=9, 0..=5, 0..=5), any::<[Option<u8>; 3]>()));
    check((tree(1..=20), graph(1..=9, 0..=30).directed(), graph(2..=9, 1..=12).acyclic()));
    check(graph(2..=30, 1..=60).connected().weighted(1..=9));
}
