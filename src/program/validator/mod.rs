//! A testlib validator as a source of inputs.
//!
//! It is built against a stand-in for `testlib.h`, whose reads ask for their values. A random input
//! is [`invent`]ed read by read, and [`repair`]ed where a check fails. What is known of the validator
//! comes from a [`study`] of such runs, and not from its source; only its [`literals`] are read there.

mod habit;
mod invent;
mod layout;
mod literals;
mod repair;
mod rules;
mod study;
mod style;
mod transcript;
mod words;

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::invent::Inventor;
use self::layout::Layout;
use self::literals::Literals;
use self::rules::Rules;
use self::style::Style;
use super::dialogue::{Heard, Kind, Manner, Read, Replayer, TiedLengths};
use super::text::decode_file;
use super::{BuildOptions, Entry, HELPER_TIMEOUT, Language, Program, ProgramError};
use crate::engine::cost::{Meaning, Role};
use crate::engine::draw::{Random, Scale, Site};
use crate::input_spec::{Instance, Load, extreme_sizes};
use crate::{Draw, Family, Generator};

/// The limit for one run while an input is being drawn.
const DRAWING_TIME: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Validator(Arc<Subject>);

/// The validator, and what has been learnt of it.
struct Subject {
    program: Program,
    literals: Literals,
    max_size: usize,
    /// Both are worked out when first needed, the same way whoever asks.
    layout: OnceLock<Layout>,
    rules: OnceLock<Rules>,
}

/// Why a validator does not take an input.
pub(crate) type Objection = String;

impl Validator {
    pub(crate) fn uses_testlib(path: &Path) -> bool {
        let mentions_it = |source: Vec<u8>| decode_file(&source).contains("testlib.h");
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
            program.converse(Manner::Answered, "", DRAWING_TIME, &mut |_, _| Vec::new());
        if !heard.has_started {
            let why = result
                .err()
                .map_or("it reads nothing through `inf`".to_owned(), |it| it.to_string());
            return Err(ProgramError::CannotDrive { name: program.name().to_owned(), why });
        }
        let literals = Literals::of(&decode_file(&std::fs::read(path).unwrap_or_default()));
        let (layout, rules) = Default::default();
        Ok(Validator(Arc::new(Subject {
            program,
            literals,
            max_size: max_size.unwrap_or(usize::MAX),
            layout,
            rules,
        })))
    }

    pub(crate) fn name(&self) -> &str {
        self.0.program.name()
    }

    /// Validates `text`, as the validator does by itself.
    pub(crate) fn read(&self, text: &str) -> Result<Result<Instance, Objection>, ProgramError> {
        Ok(self.0.read(text)?.map(|reads| self.0.instance(text.to_owned(), &reads)))
    }

    /// Why no input can be drawn, if none can.
    pub(crate) fn check_can_draw(&self) -> Result<(), ProgramError> {
        study::obstacle(&self.0).map_or(Ok(()), |why| {
            Err(ProgramError::CannotDrive { name: self.name().to_owned(), why })
        })
    }

    /// What the choices from `site` stand for.
    pub(crate) fn meaning(&self, site: Site) -> Meaning {
        let is_count = self.0.layout().is_count(site);
        Meaning { name: None, role: if is_count { Role::Count } else { Role::Value } }
    }

    /// Whether going through all its choices would come to an end, and miss nothing.
    pub(crate) fn may_be_listed(&self) -> bool {
        self.0.max_size == usize::MAX && !self.0.layout().has_open_loop()
    }
}

impl Subject {
    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self))
    }

    fn rules(&self) -> &Rules {
        self.rules.get_or_init(|| study::rules(self))
    }

    fn read(&self, text: &str) -> Result<Result<Vec<Read>, Objection>, ProgramError> {
        let (heard, result) =
            self.program.converse(Manner::OwnWay, text, HELPER_TIMEOUT, &mut |_, _| Vec::new());
        let is_misspelt =
            |read: &&Read| matches!(read.kind, Kind::Token | Kind::Line) && !read.is_legal();
        if let Some(Read { word, pattern: Some(pattern), .. }) =
            heard.reads.iter().find(is_misspelt)
        {
            let [word, pattern] = [word, pattern.source()].map(String::from_utf8_lossy);
            return Ok(Err(format!("`{word:.60}` does not match `{pattern}`")));
        }
        let why = match (heard.refusal, result) {
            (Some(refusal), _) => return Ok(Err(refusal.message)),
            (None, Ok(run)) if heard.is_whole => {
                return Ok(if run.status.success() { Ok(heard.reads) } else { Err(run.excerpt()) });
            }
            (None, Ok(run)) => format!("it crashed\n{}", run.excerpt()),
            (None, Err(halt)) => halt.to_string(),
        };
        Err(ProgramError::ValidatorFailed {
            name: self.program.name().into(),
            why,
            input: text.into(),
        })
    }

    /// One run that starts with `offers`, and goes on with whatever `inventor` makes up.
    fn run(&self, manner: Manner, offers: Vec<Read>, mut inventor: Inventor<'_>) -> Heard {
        let mut offers = Some(offers);
        self.hear(manner, &mut |reads, question| match question {
            Some(question) => inventor.answer(reads, question),
            None => offers.take().unwrap_or_default(),
        })
    }

    fn hear(&self, manner: Manner, answerer: &mut super::dialogue::Answerer<'_>) -> Heard {
        let (heard, result) = self.program.converse(manner, "", DRAWING_TIME, answerer);
        Heard { is_whole: heard.is_whole && result.is_ok_and(|run| run.status.success()), ..heard }
    }

    fn accepted(&self, heard: Heard) -> Option<Instance> {
        let text = String::from_utf8(heard.bytes)
            .ok()
            .filter(|_| heard.is_whole && heard.refusal.is_none())?;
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

    fn draw_at_random(&self, random: &mut Random<'_>, scale: Option<Scale>) -> Option<Instance> {
        let style = Style::new(random, self.max_size, scale);
        self.accepted(repair::draw(self, style)?)
    }
}

impl Generator for Validator {
    type Input = Instance;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        if draw.is_random() {
            let is_typical = draw.unrecorded().is_typical();
            return self.0.draw_at_random(draw.unrecorded(), is_typical.then_some(Scale::Uniform));
        }
        // What the study found may be wrong, which is too little to leave an input out of a list.
        let tied =
            if draw.is_enumerating() { TiedLengths::new() } else { self.0.rules().tied_lengths() };
        let mut replayer = Replayer::new(draw, &tied);
        let heard =
            self.0.hear(Manner::Patient, &mut |reads, question| replayer.answer(reads, question));
        replayer.catch_up(&heard.reads);
        self.0.accepted(heard)
    }

    fn write_choices(&self, input: &Instance, values: &mut Vec<i128>) -> bool {
        let Ok(Ok(reads)) = self.0.read(&input.text) else { return false };
        reads.iter().all(|read| match &read.pattern {
            Some(pattern) => pattern.write_choices(&read.word, values),
            None => {
                values.push(read.value.into());
                true
            }
        })
    }

    fn families(&self) -> Vec<Family<Instance>> {
        let family = |(name, size, scales): (_, _, &'static [Scale])| {
            let subject = Arc::clone(&self.0);
            Family::edge(name, size, scales.len() as u64, move |index, draw| {
                subject.draw_at_random(
                    &mut draw.unrecorded().fork().at_full_size(true),
                    Some(scales[index as usize]),
                )
            })
        };
        extreme_sizes(self.largest()).map(family).collect()
    }

    fn largest(&self) -> usize {
        self.0.layout().largest.min(self.0.max_size)
    }

    fn size(&self, input: &Instance) -> usize {
        input.load.size
    }

    fn weight(&self, input: &Instance) -> usize {
        input.weight
    }

    fn print(&self, input: &Instance) -> String {
        input.text.clone()
    }
}
