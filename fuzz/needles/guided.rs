//! Each needle as a twincheck problem, by the route that `ROUTE` names when it is built.

#![no_main]

mod needles;

use arbitrary::Arbitrary;
use needles::Message;
use twincheck::__private::Target;
use twincheck::generate::{any, bytes, from_fn, just, map, one_of, string, vec};
use twincheck::{Draw, Generator, Input, Model, Problem};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

/// `by_hand` uses nothing but the methods of `Draw`.
#[inline(always)]
fn check<I: Input + for<'a> Arbitrary<'a>>(
    ready_made: impl Generator<Input = I>,
    by_hand: fn(&mut Draw<'_>) -> I,
    hits: fn(&I) -> bool,
) -> Target {
    let problem = match option_env!("ROUTE") {
        Some("generate") => Problem::new("needle", ready_made, |_| false),
        Some("from_fn") => {
            Problem::new("needle", from_fn(move |draw| Some(by_hand(draw))), |_| false)
        }
        Some("from_arbitrary") => Problem::from_arbitrary("needle", |_| false),
        _ => panic!("build with ROUTE set to generate, from_fn or from_arbitrary"),
    };
    Target::new(problem.solver("needle", hits))
}

/// For what only `generate` offers.
fn ready<G: Generator>(inputs: G, hits: fn(&G::Input) -> bool) -> Target {
    Target::new(Problem::new("needle", inputs, |_| false).solver("needle", hits))
}

/// A structure that keeps its messages, and is wrong once they hold a session.
fn model() -> Target {
    let send = |message: fn(u32) -> Message| {
        move |sent: &mut Vec<Message>, &number: &u32| {
            sent.push(message(number));
            needles::session(&sent[sent.len().saturating_sub(3)..])
        }
    };
    let model = Model::new("needle", (), |()| ()).against(|()| Vec::new()).steps(0..=50);
    let model = model.operation("open", |()| any()).runs(|(), _| false, send(Message::Open));
    let model = model.operation("seek", |()| any()).runs(|(), _| false, send(Message::Seek));
    Target::new(
        model
            .operation("close", |()| 0..=0)
            .runs(|(), _| false, send(|_| Message::Close))
            .problem(),
    )
}

fn several<T, C: FromIterator<T>>(
    draw: &mut Draw<'_>,
    most: usize,
    item: fn(&mut Draw<'_>) -> T,
) -> C {
    (0..draw.length(0..=most)).map(|_| item(draw)).collect()
}

fn word(draw: &mut Draw<'_>) -> String {
    several(draw, 40, |draw| char::from(draw.pick(LETTERS.as_bytes())))
}

fn message(draw: &mut Draw<'_>) -> Message {
    match draw.below(3) {
        0 => Message::Open(draw.integer(0..=u32::MAX.into()) as u32),
        1 => Message::Seek(draw.integer(0..=1_000_000) as u32),
        _ => Message::Close,
    }
}

// What `fuzz_target!` expands to, for a problem whose type depends on the needle.
twincheck::__fuzz_with!(match needles::CHOSEN.expect("build with NEEDLE set") {
    "constants" => check(
        any(),
        |draw| [(); 3].map(|()| draw.integer(i32::MIN.into()..=i32::MAX.into()) as i32).into(),
        needles::constants,
    ),
    "keyword" => check(any(), word, |it| needles::keyword(it)),
    "operations" => check(
        vec(0..=15, 0..=64),
        |draw| several(draw, 64, |draw| draw.below(16) as u8),
        |it| needles::operations(it)
    ),
    "far-index" => check(
        vec(any(), 0..=1000),
        |draw| several(draw, 1000, |draw| draw.integer(0..=u32::MAX.into()) as u32),
        |it| needles::far_index(it),
    ),
    "prefix" => check(string(LETTERS, 0..=40), word, |it| needles::prefix(it)),
    "wide-pair" => check(
        any(),
        |draw| several(draw, 100, |draw| draw.integer(i64::MIN.into()..=i64::MAX.into()) as i64),
        |it: &Vec<_>| needles::wide_pair(it),
    ),
    "in-range" => check(
        vec(0..=1_000_000, 0..=100),
        |draw| several(draw, 100, |draw| draw.integer(0..=1_000_000) as i64),
        |it| needles::in_range(it),
    ),
    "session" => check(
        vec(
            one_of((
                map(any(), Message::Open),
                map(0..=1_000_000, Message::Seek),
                just(Message::Close)
            )),
            0..=50
        ),
        |draw| several(draw, 50, message),
        |it| needles::session(it),
    ),
    "floats" => ready(any(), needles::floats),
    "unicode" => ready(any::<String>(), |it| needles::unicode(it)),
    "header" => ready(bytes(0..=4096), |it| needles::header(it)),
    "model" => model(),
    other => panic!("no needle is named {other}"),
});
