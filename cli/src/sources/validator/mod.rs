//! A testlib validator as a source of inputs.
//!
//! It is built against a stand-in for `testlib.h`, whose reads ask for their values. A random input
//! is [`invent`]ed read by read, and [`repair`]ed where a check fails. What is known of the validator
//! comes from a [`study`] of such runs, and not from its source; only its [`literals`] and [`names`] are read there.

mod habit;
mod invent;
mod layout;
mod literals;
mod names;
mod plan;
mod probe;
mod repair;
mod rules;
mod study;
mod survey;
mod transcript;
mod words;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use twincheck::__private::choice::{Edit, Site};
use twincheck::__private::source::{Domain, DrawCost, DynInput, Source};
use twincheck::__private::support::lock;
use twincheck::__private::values::{HEAVIEST, Random};
use twincheck::Draw;

use self::invent::Inventor;
use self::layout::Layout;
use self::literals::Literals;
use self::names::Names;
use self::plan::Plan;
use self::rules::Rules;
use super::dialogue::{Heard, Kind, Mode, Read, Reals, Replayer, TiedLengths};
use crate::budget;
use crate::program::text::decode_file;
use crate::program::{BuildOptions, Entry, Language, Program, ProgramError, source_file};
use crate::spec::{Instance, Load, describes_instances};
use crate::tuning::limits::HELPER_TIMEOUT;
use crate::tuning::phases::SMALL_SIZE;
use crate::tuning::validator::{DRAWING_TIME, LISTING_DRAWS, REDRAWS, TIME_PER_UNIT};

#[derive(Clone)]
pub(crate) struct Validator(Arc<Subject>);

/// The validator, and what has been learnt of it.
struct Subject {
    program: Program,
    literals: Literals,
    names: Names,
    max_size: usize,
    /// Both are worked out when first needed, the same way whoever asks.
    layout: OnceLock<Layout>,
    rules: OnceLock<Rules>,
    /// Whether it allows reals that cannot be drawn.
    has_finer_reals: AtomicBool,
    /// The kinds of query that some large input has had to do without.
    avoided: Mutex<BTreeSet<String>>,
}

impl Validator {
    pub(crate) fn uses_testlib(path: &Path) -> bool {
        let mentions_it = |source: Vec<u8>| decode_file(&source).contains("testlib.h");
        let path = &source_file(path);
        Language::of(path) == Some(Language::Cpp) && std::fs::read(path).is_ok_and(mentions_it)
    }

    pub(crate) fn build(
        path: &Path,
        options: &BuildOptions,
        max_size: Option<usize>,
    ) -> Result<Validator, ProgramError> {
        let options = BuildOptions { entry: Entry::Asking, cold: false, ..options.clone() };
        let program = Program::build(path, &options)?;
        let (heard, result) =
            program.converse(Mode::Answered, "", DRAWING_TIME, &mut |_, _| Vec::new());
        if !heard.has_started {
            let why = result
                .err()
                .map_or("it reads nothing through `inf`".to_owned(), |error| error.to_string());
            return Err(ProgramError::CannotDrive { name: program.name().to_owned(), why });
        }
        let source = decode_file(&std::fs::read(source_file(path)).unwrap_or_default());
        let (layout, rules, has_finer_reals, avoided) = Default::default();
        Ok(Validator(Arc::new(Subject {
            program,
            literals: Literals::of(&source),
            names: Names::new(source),
            max_size: max_size.unwrap_or(usize::MAX),
            layout,
            rules,
            has_finer_reals,
            avoided,
        })))
    }

    pub(crate) fn name(&self) -> &str {
        self.0.program.name()
    }

    /// Validates `text`, as the validator does by itself. The inner error is its reason to reject it.
    pub(crate) fn validate(&self, text: &str) -> Result<Result<Instance, String>, ProgramError> {
        Ok(self
            .0
            .read(Mode::Standalone, text)?
            .map(|reads| self.0.instance(text.to_owned(), &reads)))
    }

    /// Its reason to reject `text`, if it has one. That is quicker to find than what it has read.
    pub(crate) fn rejection(&self, text: &str) -> Result<Option<String>, ProgramError> {
        Ok(self.0.read(Mode::Judging, text)?.err())
    }

    /// Why no input can be drawn, if none can.
    pub(crate) fn check_can_draw(&self) -> Result<(), ProgramError> {
        study::obstacle(&self.0).map_or(Ok(()), |why| {
            Err(ProgramError::CannotDrive { name: self.name().to_owned(), why })
        })
    }
}

impl Subject {
    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self))
    }

    fn rules(&self) -> &Rules {
        self.rules.get_or_init(|| study::rules(self))
    }

    fn read(&self, mode: Mode, text: &str) -> Result<Result<Vec<Read>, String>, ProgramError> {
        let (heard, result) =
            self.program.converse(mode, text, HELPER_TIMEOUT, &mut |_, _| Vec::new());
        self.names.learn(&heard.lines);
        let is_misspelt =
            |read: &&Read| matches!(read.kind, Kind::Token | Kind::Line) && !read.is_legal();
        if let Some(Read { word, pattern: Some(pattern), .. }) =
            heard.reads.iter().find(is_misspelt)
        {
            let [word, pattern] = [word, pattern.source()].map(String::from_utf8_lossy);
            return Ok(Err(format!("`{word:.60}` does not match `{pattern}`")));
        }
        let why = match (heard.rejection, result) {
            (Some(rejection), _) => return Ok(Err(rejection.message)),
            (None, Ok(run)) if heard.is_whole => {
                return Ok(if run.status.success() { Ok(heard.reads) } else { Err(run.excerpt()) });
            }
            (None, Ok(run)) => format!("it crashed\n{}", run.excerpt()),
            (None, Err(error)) => error.to_string(),
        };
        Err(ProgramError::ValidatorFailed {
            name: self.program.name().into(),
            why,
            input: text.into(),
        })
    }

    /// One run that starts with `offers`, and goes on with whatever `inventor` makes up.
    fn run(&self, mode: Mode, offers: Vec<Read>, mut inventor: Inventor<'_>) -> Heard {
        let mut offers = Some(offers);
        self.hear(mode, inventor.size(), &mut |reads, question| match question {
            Some(question) => inventor.answer(reads, question),
            None => offers.take().unwrap_or_default(),
        })
    }

    fn hear(&self, mode: Mode, size: usize, answerer: &mut super::dialogue::Answerer<'_>) -> Heard {
        let time = DRAWING_TIME + TIME_PER_UNIT * size.min(HEAVIEST) as u32;
        let mut talk = |left: Duration| {
            let start = Instant::now();
            self.program.converse(mode, "", time, &mut |reads, question| {
                let is_late = reads.len() > SMALL_SIZE && start.elapsed() > left;
                if is_late { Vec::new() } else { answerer(reads, question) }
            })
        };
        let (heard, result) = match self.layout.get() {
            Some(layout) if size >= layout.largest.min(self.max_size) && size > SMALL_SIZE => {
                budget::with_overtime(talk)
            }
            Some(_) if size > SMALL_SIZE => talk(budget::time_left()),
            _ => talk(Duration::MAX),
        };
        Heard { is_whole: heard.is_whole && result.is_ok_and(|run| run.status.success()), ..heard }
    }

    fn accepted(&self, heard: Heard) -> Option<Instance> {
        self.has_finer_reals.fetch_or(heard.reals == Reals::FewerDecimals, Ordering::Relaxed);
        let text = String::from_utf8(heard.bytes)
            .ok()
            .filter(|_| heard.is_whole && heard.rejection.is_none())?;
        // A validator may do without the last line end, but a judge would send it.
        (text.is_empty() || text.ends_with('\n')).then(|| self.instance(text, &heard.reads))
    }

    fn instance(&self, text: String, reads: &[Read]) -> Instance {
        let (layout, mut load) = (self.layout(), Load { size: 1, bits: 0 });
        let passes = reads.iter().filter(|read| layout.ending(read).is_some()).count();
        for read in reads {
            match read.pattern.is_some() || layout.is_count(read.site) {
                true => load.size = load.size.max(read.value.max(0) as usize),
                false => load.bits = load.bits.max(read.value.unsigned_abs().max(1).ilog2() + 1),
            }
        }
        load.size = load.size.max(passes.saturating_sub(1));
        Instance::new(text, reads.iter().map(transcript::weight).sum(), load)
    }

    fn replay(&self, draw: &mut Draw<'_>, is_listing: bool) -> Option<DynInput> {
        // The lengths that the study found to be tied are only a guess. Ignore them when listing
        // every input, or a legal one could be missed.
        let tied = if is_listing { TiedLengths::new() } else { self.rules().tied_lengths() };
        let is_count = |site| self.layout().is_count(site);
        let size = draw.upcoming(0).left;
        let mut replayer = Replayer::new(draw, &tied, &is_count).listing(is_listing);
        let heard =
            self.hear(Mode::Patient, size, &mut |reads, question| replayer.answer(reads, question));
        replayer.catch_up(&heard.reads);
        self.has_finer_reals.fetch_or(is_listing && heard.reals != Reals::All, Ordering::Relaxed);
        self.accepted(heard).map(DynInput::new)
    }
}

impl Source for Validator {
    fn invent(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        let plan = Plan::new(&mut draw.aimed_recipe(), self.0.max_size);
        self.0.accepted(repair::draw(&self.0, plan)?).map(DynInput::new)
    }

    fn invent_shaped(&self, mut random: Random, edits: &[Edit]) -> Option<Option<DynInput>> {
        let plan = Plan::new(&mut random, self.0.max_size).shaped(edits);
        Some(
            repair::draw(&self.0, plan).and_then(|heard| self.0.accepted(heard)).map(DynInput::new),
        )
    }

    fn draw(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        self.0.replay(draw, false)
    }

    fn enumerate(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        self.0.replay(draw, true)
    }

    fn write_choices(&self, input: &DynInput, values: &mut Vec<i128>) -> bool {
        let Ok(Ok(reads)) = self.0.read(Mode::Standalone, &input.get::<Instance>().text) else {
            return false;
        };
        reads.iter().all(|read| match &read.pattern {
            Some(pattern) => pattern.write_choices(&read.word, values),
            None => {
                values.push(read.value.into());
                true
            }
        })
    }

    fn largest(&self) -> usize {
        self.0.layout().largest.min(self.0.max_size)
    }

    describes_instances!();

    fn domain(&self) -> Domain {
        let kinds = Vec::from_iter(lock(&self.0.avoided).iter().cloned()).join("` or `");
        let has_finer_reals = self.0.has_finer_reals.load(Ordering::Relaxed);
        let caps = [
            has_finer_reals.then(|| "reals with more decimals than those drawn".to_owned()),
            (!kinds.is_empty())
                .then(|| format!("most large inputs with lines that start with `{kinds}`")),
        ];
        let cap = caps.into_iter().flatten().reduce(|one, other| format!("{one}, and {other}"));
        Domain {
            largest: self.largest(),
            is_largest_stated: true,
            cap,
            backs_off: true,
            ..Domain::default()
        }
    }

    fn name_of(&self, site: Site) -> Option<String> {
        self.0.names.of(site)
    }

    fn cost(&self) -> DrawCost {
        // Going through all its choices must come to an end, and miss nothing.
        let may_be_listed = self.0.max_size == usize::MAX && !self.0.layout().has_open_loop();
        DrawCost {
            is_slow: true,
            redraws: if self.largest() > 1 { 0 } else { REDRAWS },
            listing_draws: if may_be_listed { LISTING_DRAWS } else { 0 },
        }
    }
}
