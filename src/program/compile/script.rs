//! Python and JavaScript: a clean copy in the scratch folder, checked for syntax first.

use std::ffi::OsString;
use std::fs;

use super::tool::{Messages, Tool, finish};
use super::{Launch, Unit, write};
use crate::program::ProgramError;
use crate::program::process::STACK;
use crate::program::source::{decode_text, pattern};

const PYTHON_RUNNER: &str = include_str!("../runners/twincheck_runner.py");
const CALL_SOLUTION: &str = include_str!("../runners/call_solution.js");
/// Prints the real interpreter, since a version manager's shim depends on the folder it runs in.
const CHECK_PYTHON: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[2], 'exec'); print(sys.executable)";

fn words(start: &[OsString], rest: &[&str]) -> Vec<OsString> {
    start.iter().cloned().chain(rest.iter().map(OsString::from)).collect()
}

/// Runs `check` on a temporary copy of `text`.
fn check_syntax(
    unit: &Unit<'_>,
    (name, text): (&str, &str),
    check: impl FnOnce(&std::path::Path) -> Result<String, Messages>,
) -> Result<String, ProgramError> {
    let folder = tempfile::tempdir().map_err(ProgramError::NoFolder)?;
    let copy = folder.path().join(name);
    write(&copy, text)?;
    let own_name =
        |messages: String| messages.replace(&*copy.to_string_lossy(), &unit.path.to_string_lossy());
    check(&copy).map_err(|messages| unit.does_not_compile(&own_name(messages)))
}

pub(super) fn python(unit: &Unit<'_>) -> Result<Launch, ProgramError> {
    let remedy = "install Python 3, or choose an interpreter with --python";
    let mut python = match &unit.options.python {
        Some(command) => Tool::from_command(command, remedy),
        None => Tool::find(None, &["python3", "python"], remedy),
    }?;
    // The copy is UTF-8, whatever the original declared.
    let as_utf8 = |text: &str| {
        pattern(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
            .replace(text, "${1}utf-8")
            .into_owned()
    };
    let text = as_utf8(&unit.source.text);
    let real = check_syntax(unit, ("program.py", &text), |copy| {
        finish(python.command().args(["-I", "-c", CHECK_PYTHON]).arg(copy).arg(unit.path))
    })?;
    if let Ok(real) = which::which(real.trim()) {
        python.words[0] = real.into();
    }
    python.words.extend(unit.options.flags.iter().map(OsString::from));

    let mut scripts = vec![
        ("program.py".to_owned(), text),
        ("twincheck_runner.py".to_owned(), PYTHON_RUNNER.to_owned()),
    ];
    for import in pattern(r"(?m)^\s*(?:import|from)\s+(\w+)").captures_iter(unit.source.code()) {
        let name = format!("{}.py", &import[1]);
        let is_new = !unit.path.ends_with(&name) && scripts.iter().all(|(known, _)| *known != name);
        if let (true, Ok(bytes)) = (is_new, fs::read(unit.folder().join(&name))) {
            scripts.push((name, as_utf8(&decode_text(&bytes))));
        }
    }
    let runner = words(
        &python.words,
        &["twincheck_runner.py", if unit.is_function { "function" } else { "script" }],
    );
    Ok(Launch {
        cold: if unit.is_function { runner.clone() } else { words(&python.words, &["program.py"]) },
        warm: Some(runner),
        environment: vec![("PYTHONDONTWRITEBYTECODE", "1"), ("PYTHONUTF8", "1")],
        scripts,
        ..Launch::default()
    })
}

pub(super) fn javascript(unit: &Unit<'_>) -> Result<Launch, ProgramError> {
    let mut node =
        Tool::find(None, &["node", "nodejs"], "install Node.js, or pass a command with --run")?;
    let is_module = unit.path.extension().is_some_and(|it| it == "mjs")
        || unit.source.has(r"(?m)^(import|export)[\s{*]");
    let name = if is_module { "program.mjs" } else { "program.cjs" };
    let mut text = unit.source.text.clone();
    if unit.is_function {
        // Leftover trial calls would disturb globals, so they are switched off.
        let trials = pattern(r"(?m)^(console\.log\([^;(]*)?solution\s*\(");
        for trial in trials.find_iter(unit.source.code()).collect::<Vec<_>>().into_iter().rev() {
            let before = &unit.source.code()[..trial.start()];
            if before.matches(['{', '(']).count() == before.matches(['}', ')']).count() {
                text.insert_str(trial.start(), "false && ");
            }
        }
        text = format!("{text}\n;{CALL_SOLUTION}");
    }
    check_syntax(unit, (name, &text), |copy| finish(node.command().arg("--check").arg(copy)))?;

    // V8 must give up before the real stack does. Where that cannot be raised, V8's default stays.
    if cfg!(target_os = "linux") {
        node.words.push(format!("--stack-size={}", STACK / 1024 * 3 / 4).into());
    }
    node.words.push(format!("--max-old-space-size={}", unit.options.memory >> 20).into());
    node.words.extend(unit.options.flags.iter().map(OsString::from));
    Ok(Launch {
        cold: words(&node.words, &[name]),
        // Node would colour the numbers that it prints, and double its start-up loading certificates.
        environment: vec![("FORCE_COLOR", "0"), ("NODE_EXTRA_CA_CERTS", "")],
        scripts: vec![(name.to_owned(), text)],
        has_managed_heap: true,
        ..Launch::default()
    })
}
