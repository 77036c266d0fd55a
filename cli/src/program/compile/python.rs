//! Python. A copy runs in the scratch folder, so that a path made from `__file__` leads there.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use serde::Deserialize;

use super::tool::Tool;
use super::{Entry, Launch, Unit, absolute, variables, words};
use crate::program::ProgramError;
use crate::program::cache::write;

const COPY: &str = "program.py";
const RUNNER: (&str, &str) =
    ("twincheck_runner.py", include_str!("../runners/twincheck_runner.py"));
const CALLER: (&str, &str) = ("twincheck_call.py", include_str!("../runners/twincheck_call.py"));
const RANDOM: (&str, &str) =
    ("twincheck_random.py", include_str!("../runners/twincheck_random.py"));
const INSPECT: &str = include_str!("../runners/inspect_python.py");

/// What `inspect_python.py` prints.
#[derive(Default, Deserialize)]
struct Inspection {
    /// The real interpreter, since a version manager's shim depends on the folder it runs in.
    executable: PathBuf,
    path: Vec<PathBuf>,
    imports: Vec<String>,
}

pub(super) fn build(unit: &Unit<'_>) -> Result<Launch, ProgramError> {
    let remedy = "install Python 3, or choose an interpreter with --python";
    let mut python = match &unit.options.python {
        Some(command) => Tool::from_command(command, remedy),
        None => Tool::find(None, &["python3", "python"], remedy),
    }?;
    let (source, inspection) = inspect(unit, &python)?;
    let lines_left_out = unit
        .function
        .as_ref()
        .map(|function| trial_lines(unit, &python, &source, &function.name))
        .transpose()?;
    let can_ask = unit.options.entry == Entry::Asking;
    let (mode, support) = match &unit.function {
        Some(function) => (format!("call:{}", function.name), Some(CALLER)),
        None if can_ask => ("generator".to_owned(), Some(RANDOM)),
        None => ("script".to_owned(), None),
    };
    let support =
        support.into_iter().chain([RUNNER]).map(|(name, text)| (name.to_owned(), text.into()));
    let mut scripts: Vec<_> = support.chain([(COPY.to_owned(), source)]).collect();
    let mut aliases = vec![(COPY.to_owned(), unit.name())];
    // A module that the program names itself wins over the library's, as it does by hand. The rest
    // of the folder comes last, or another solution called `queue.py` would break the library.
    for name in inspection.imports.iter().map(|module| format!("{module}.py")) {
        let path = unit.path.with_file_name(&name);
        if path == unit.path || scripts.iter().any(|(known, _)| *known == name) {
            continue;
        }
        let module = Unit::read(&path, unit.language, unit.options);
        if let Ok((source, _)) = module.and_then(|module| inspect(&module, &python)) {
            aliases.push((name.clone(), path.to_string_lossy().into_owned()));
            scripts.push((name, source));
        }
    }
    let path = inspection.path.into_iter().chain([absolute(unit.folder())]);
    let mut environment = variables(&[("PYTHONDONTWRITEBYTECODE", "1"), ("PYTHONUTF8", "1")]);
    // A generator that prints a set of strings must do so in the same order when it is replayed.
    if can_ask {
        environment.push(("PYTHONHASHSEED".into(), "0".into()));
    }
    environment.extend(env::join_paths(path).map(|path| ("PYTHONPATH".into(), path)));

    if let Ok(real) = which::which(inspection.executable) {
        python.words[0] = real.into();
    }
    python.words.extend(unit.options.flags.iter().map(OsString::from));
    let runner = words(&python.words, &[RUNNER.0, &mode]);
    Ok(Launch {
        can_ask,
        lines_left_out: lines_left_out.unwrap_or_default(),
        cold: if unit.function.is_some() { runner.clone() } else { words(&python.words, &[COPY]) },
        warm: Some(runner),
        environment,
        scripts,
        aliases,
        ..Launch::default()
    })
}

/// The file in a form that `python` takes, and what it says of it.
fn inspect(unit: &Unit<'_>, python: &Tool) -> Result<(Vec<u8>, Inspection), ProgramError> {
    let folder = tempfile::tempdir().map_err(ProgramError::NoFolder)?;
    let copy = folder.path().join(COPY);
    unit.untouched_or_recoded(|recoded| {
        let source = recoded.map_or_else(|| unit.bytes.clone(), |text| undeclared(text).into());
        write(&copy, &source)?;
        let printed =
            unit.step(python.command().args(["-c", INSPECT]).arg(&copy).arg(unit.path), &copy)?;
        let last_line = printed.lines().last().unwrap_or_default();
        Ok((source, serde_json::from_str(last_line).unwrap_or_default()))
    })
}

fn trial_lines(
    unit: &Unit<'_>,
    python: &Tool,
    source: &[u8],
    function: &str,
) -> Result<Vec<usize>, ProgramError> {
    let folder = tempfile::tempdir().map_err(ProgramError::NoFolder)?;
    let copy = folder.path().join(COPY);
    write(&copy, source)?;
    let printed =
        unit.step(python.command().args(["-I", "-c", CALLER.1]).arg(&copy).arg(function), &copy)?;
    Ok(serde_json::from_str(printed.lines().last().unwrap_or_default()).unwrap_or_default())
}

/// `text` with any declared encoding switched off. Python looks in comments on the first two lines.
fn undeclared(text: &str) -> String {
    let line = |(at, line): (usize, &str)| match at < 2 && line.trim_start().starts_with('#') {
        true => line.replace("coding", "CODING"),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').enumerate().map(line).collect()
}
