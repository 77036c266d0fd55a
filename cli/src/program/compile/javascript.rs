//! JavaScript. A copy runs in the scratch folder, so that a path made from `__dirname` leads there.

use std::ffi::OsString;

use super::tool::Tool;
use super::{Launch, Unit, absolute, first_to_compile, words};
use crate::program::ProgramError;
use crate::program::cache::write;
use crate::program::function::{Code, pattern};

const CALL_FUNCTION: &str = include_str!("../runners/call_function.js");
const REQUIRE_BESIDE: (&str, &str) =
    ("./twincheck_require.cjs", include_str!("../runners/require_beside.js"));

const WARM_RUNNER: (&str, &str) =
    ("./twincheck_runner.cjs", include_str!("../runners/warm_runner.cjs"));
const COMMON_JS: &str = "program.cjs";

pub(super) fn build(unit: &Unit<'_>) -> Result<Launch, ProgramError> {
    let mut node =
        Tool::find(None, &["node", "nodejs"], "install Node.js, or pass a command with --run")?;
    let (mut text, mut lines_left_out) = (unit.text.clone(), Vec::new());
    if let Some(function) = &unit.function {
        // Leftover trial calls would disturb globals, so they are switched off.
        for start in Code::new(&text, unit.language).trial_calls(&function.name) {
            text.insert_str(start, "false && ");
            lines_left_out.insert(0, 1 + text[..start].matches('\n').count());
        }
        let depths = format!("{:?}", character_depths(&text, &function.name));
        text = format!(
            "{text}\n;{}",
            CALL_FUNCTION.replace("DEPTHS", &depths).replace("FUNCTION", &function.name)
        );
    }
    let copy = copy_to_run(unit, &node, &text)?;

    // V8 must give up before the real stack does. Where that cannot be raised, V8's default stays.
    if cfg!(target_os = "linux") {
        node.words.push(format!("--stack-size={}", unit.options.stack() / 1024 * 3 / 4).into());
    }
    node.words.push(format!("--max-old-space-size={}", unit.options.memory >> 20).into());
    node.words.extend(unit.options.flags.iter().map(OsString::from));
    let original = absolute(unit.path);
    let launch = Launch { has_managed_heap: true, lines_left_out, ..Launch::default() };
    let Some(copy) = copy else {
        node.words.push(original.into());
        return Ok(Launch { cold: node.words, ..launch });
    };
    Ok(Launch {
        cold: words(&node.words, &["--require", REQUIRE_BESIDE.0, copy]),
        warm: (copy == COMMON_JS).then(|| words(&node.words, &[WARM_RUNNER.0])),
        environment: vec![("TWINCHECK_SOURCE".into(), original.into())],
        scripts: vec![
            (copy.to_owned(), text.into()),
            (REQUIRE_BESIDE.0.to_owned(), REQUIRE_BESIDE.1.into()),
            (WARM_RUNNER.0.to_owned(), WARM_RUNNER.1.into()),
        ],
        aliases: vec![(copy.to_owned(), unit.name())],
        ..launch
    })
}

/// For each parameter in LeetCode's comment on the function, how many lists deep it has characters, as in
/// `@param {character[][]} grid`. It is 0 for any other type.
fn character_depths(text: &str, name: &str) -> Vec<usize> {
    let comment = pattern(&format!(
        r"/\*\*((?:[^*]|\*[^/])*)\*/\s*(?:(?:var|let|const|async|function)\s+)*{name}\b"
    ));
    let Some(found) = comment.captures(text) else { return Vec::new() };
    let depth =
        |kind: &str| kind.strip_prefix("character").map_or(0, |lists| lists.matches("[]").count());
    pattern(r"@param\s*\{([^}]*)\}")
        .captures_iter(&found[1])
        .map(|parameter| depth(&parameter[1]))
        .collect()
}

/// The name under which Node takes `text`. `None` is the original where it lies, the only place
/// from which an `import` finds its neighbours.
fn copy_to_run(
    unit: &Unit<'_>,
    node: &Tool,
    text: &str,
) -> Result<Option<&'static str>, ProgramError> {
    let folder = tempfile::tempdir().map_err(ProgramError::NoFolder)?;
    let is_module = unit.path.extension().is_some_and(|it| it == "mjs");
    let is_original = unit.function.is_none() && str::from_utf8(&unit.bytes).is_ok();
    let ways = [(!is_module).then_some(Some(COMMON_JS)), is_original.then_some(None)];
    first_to_compile(ways.into_iter().flatten().chain([Some("program.mjs")]), |copy| {
        let file = copy.map_or_else(|| absolute(unit.path), |name| folder.path().join(name));
        if copy.is_some() {
            write(&file, text)?;
        }
        unit.step(node.command().arg("--check").arg(&file), &file).map(|_| copy)
    })
}
