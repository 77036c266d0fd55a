//! The problem package format of the ICPC and Kattis, in its legacy version and those since 2023.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use globset::GlobBuilder;
use yaml_rust2::{Yaml, YamlLoader};

use super::{INTERACTIVE, Package, Promise, Solution, entries, has_extension, seconds};
use crate::program::function::pattern;
use crate::program::text::read_text;
use crate::program::{CheckerStyle, Language};

/// The folders of `submissions`, with the verdicts that each requires and permits.
const FOLDERS: [(&str, &str, &str); 6] = [
    ("accepted", "", ""),
    ("wrong_answer", "WA", ""),
    ("time_limit_exceeded", "TLE", ""),
    ("run_time_error", "RTE", ""),
    ("rejected", "WA TLE RTE", ""),
    ("brute_force", "TLE RTE", ""),
];
/// What the format gives as typical, in MiB.
const USUAL_MEMORY: u64 = 2048;
/// Groups of tests nest no deeper, unless a link leads round in a circle.
const DEEPEST: usize = 16;

pub(super) fn read(folder: &Path, manifest: &str) -> anyhow::Result<Package> {
    let problem = parse(manifest)?;
    let kinds = [words(&problem["type"]), words(&problem["validation"])].concat();
    let is = |kind: &str| {
        kinds.iter().any(|own| own == kind) || problem["validation"][kind].as_bool() == Some(true)
    };
    ensure!(!is("interactive"), INTERACTIVE);
    if let Some(kind) =
        ["multi-pass", "multipass", "submit-answer"].into_iter().find(|kind| is(kind))
    {
        bail!("the problem is `{kind}`, which is not supported");
    }
    ensure!(
        entries(&folder.join("include")).is_empty(),
        "its submissions need the code in `include`, which is not supported"
    );

    let (limits, is_legacy) = (
        &problem["limits"],
        problem["problem_format_version"].as_str().is_none_or(|it| it.starts_with("legacy")),
    );
    let multiplier = number(&limits["time_multiplier"])
        .or(number(&limits["time_multipliers"]["ac_to_time_limit"]));
    let mut package = Package {
        format: "the ICPC's",
        checker_style: CheckerStyle::Kattis,
        time_limit: number(&limits["time_limit"])
            .or_else(|| judges_limit(folder))
            .map(seconds)
            .transpose()?,
        time_multiplier: multiplier.or(Some(if is_legacy { 5.0 } else { 2.0 })),
        memory: Some(number(&limits["memory"]).map_or(USUAL_MEMORY, |memory| memory as u64)),
        ..Package::default()
    };
    if !problem["constants"].is_badvalue() {
        package.warnings.push("the package's `constants` are not filled in".to_owned());
    }
    let mut arguments = Vec::new();
    package.add_tests(&folder.join("data"), DEEPEST, &Arguments::default(), &mut arguments)?;
    let Arguments { input, output } = arguments.last().cloned().unwrap_or_default();
    if arguments.iter().any(|own| own.output != output) {
        package.warnings.push("groups of tests have their own flags for the output validator; those of the last are used for all".to_owned());
    }
    // Inputs are drawn for the whole problem, so flags that hold for only some groups are left out.
    let is_shared = arguments.iter().all(|own| own.input == input);
    package.add_validators(folder, if is_shared { &input } else { &Yaml::Null });
    let is_custom = !is_legacy || is("custom") || manifest.is_empty();
    package.add_comparison(
        folder,
        is_custom,
        &[words(&problem["validator_flags"]), output].concat(),
    )?;
    package.add_solutions(&folder.join("submissions"), is_legacy)?;
    Ok(package)
}

/// What the validators get for a group of tests.
#[derive(Clone)]
struct Arguments {
    input: Yaml,
    output: Vec<String>,
}

impl Default for Arguments {
    fn default() -> Self {
        Arguments { input: Yaml::Null, output: Vec::new() }
    }
}

impl Package {
    /// Also adds the arguments of each group that has tests to `all`.
    fn add_tests(
        &mut self,
        group: &Path,
        depth: usize,
        inherited: &Arguments,
        all: &mut Vec<Arguments>,
    ) -> anyhow::Result<()> {
        let settings =
            parse_file(["test_group.yaml", "testdata.yaml"].map(|name| group.join(name)))?;
        let given = |who: &str| {
            ["args", "flags"]
                .map(|end| &settings[&*format!("{who}_validator_{end}")])
                .into_iter()
                .find(|it| !it.is_badvalue())
        };
        let own = Arguments {
            input: given("input").unwrap_or(&inherited.input).clone(),
            output: given("output").map_or_else(|| inherited.output.clone(), words),
        };
        let (groups, files): (Vec<_>, Vec<_>) =
            entries(group).into_iter().partition(|path| path.is_dir());
        let inputs = Vec::from_iter(files.into_iter().filter(|path| has_extension(path, &["in"])));
        all.extend((!inputs.is_empty()).then(|| own.clone()));
        self.tests
            .extend(inputs.into_iter().map(|input| (input.clone(), input.with_extension("ans"))));
        // The other folders of `data` hold inputs and outputs that test the validators.
        let is_tests = |path: &&PathBuf| {
            depth < DEEPEST || path.ends_with("sample") || path.ends_with("secret")
        };
        groups
            .iter()
            .filter(|_| depth > 0)
            .filter(is_tests)
            .try_for_each(|group| self.add_tests(group, depth - 1, &own, all))
    }

    fn add_validators(&mut self, folder: &Path, arguments: &Yaml) {
        for path in programs(folder, &["input_validators", "input_format_validators"]) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let own = match arguments["name"].as_str() {
                _ if arguments.as_hash().is_none() => arguments,
                Some(only) if only == name => &arguments["flags"],
                _ => &arguments[&*name],
            };
            match command(&path, &words(own)) {
                Ok(command) => self.validators.push(command),
                Err(why) => self.warnings.push(format!(
                    "a validator did not run, so an input may break its rules: {why}"
                )),
            }
        }
    }

    fn add_comparison(
        &mut self,
        folder: &Path,
        is_custom: bool,
        flags: &[String],
    ) -> anyhow::Result<()> {
        let single = Some(folder.join("output_validator")).filter(|path| path.is_dir());
        match &[Vec::from_iter(single), programs(folder, &["output_validators"])].concat()[..] {
            [only] if is_custom => self.checker = Some(command(only, flags)?),
            [_, _, ..] if is_custom => {
                bail!("it has several output validators, which is not supported")
            }
            _ => {
                let has = |flag: &str| flags.iter().any(|own| own == flag);
                let after = |flag: &str| {
                    let value = flags
                        .iter()
                        .position(|own| own == flag)
                        .map(|at| flags.get(at + 1)?.parse::<f64>().ok());
                    value
                        .map(|value| {
                            value
                                .filter(|error| (0.0..f64::INFINITY).contains(error))
                                .with_context(|| format!("`{flag}` needs a number"))
                        })
                        .transpose()
                };
                let both = after("float_tolerance")?;
                let errors = [
                    after("float_absolute_tolerance")?.or(both),
                    after("float_relative_tolerance")?.or(both),
                ];
                self.leeway.tolerance =
                    (errors != [None; 2]).then(|| errors.map(Option::unwrap_or_default));
                (self.leeway.ignores_case, self.is_exact) =
                    (!has("case_sensitive"), has("space_change_sensitive"));
            }
        }
        Ok(())
    }

    fn add_solutions(&mut self, submissions: &Path, is_legacy: bool) -> anyhow::Result<()> {
        let settings = parse_file([submissions.join("submissions.yaml")])?;
        for path in entries(submissions).iter().flat_map(|folder| entries(folder)) {
            let own = path.strip_prefix(submissions)?;
            match (promise(own, &settings, is_legacy)?, sources(&path)) {
                (Some(promise), Ok((main, others))) => {
                    let flags = others.iter().map(|other| other.display().to_string()).collect();
                    self.solutions.push(Solution { path: main, promise, flags });
                }
                (None, _) => self.warnings.push(format!(
                    "{} did not run, since its folder promises no verdict",
                    path.display()
                )),
                (_, Err(why)) => self.warnings.push(format!("a solution did not run: {why}")),
            }
        }
        // The quickest language makes the best reference.
        let is_script = |path: &Path| !Language::of(path).is_some_and(Language::is_native);
        self.solutions.sort_by_key(|solution| {
            (
                !solution.promise.is_right(),
                !solution.flags.is_empty(),
                solution.promise.is_right() && is_script(&solution.path),
            )
        });
        Ok(())
    }
}

/// By the folder of `path`, and by the patterns in `submissions.yaml` that match it.
fn promise(path: &Path, settings: &Yaml, is_legacy: bool) -> anyhow::Result<Option<Promise>> {
    let usual = FOLDERS.iter().find(|(name, ..)| path.starts_with(name)).map(
        |&(name, required, permitted)| match name {
            "time_limit_exceeded" if is_legacy => (required, "WA"),
            "run_time_error" if is_legacy => (required, "WA TLE"),
            _ => (required, permitted),
        },
    );
    let mut verdicts =
        usual.map(|(required, permitted)| (required.to_owned(), permitted.to_owned()));
    for (glob, entry) in settings.as_hash().into_iter().flatten() {
        let glob = GlobBuilder::new(glob.as_str().unwrap_or_default().trim_end_matches('/'))
            .literal_separator(true)
            .build()?
            .compile_matcher();
        let [required, permitted] = ["required", "permitted"]
            .map(|key| Some(words(&entry[key]).join(" ")).filter(|list| !list.is_empty()));
        if path.ancestors().any(|part| glob.is_match(part))
            && (required.is_some() || permitted.is_some())
        {
            let (old_required, old_permitted) =
                verdicts.unwrap_or_else(|| (String::new(), "WA TLE RTE".to_owned()));
            // Where being accepted is among what is required, no failure is.
            let required = required.map_or(old_required, |list| {
                if list.contains("AC") { String::new() } else { list }
            });
            verdicts = Some((required, permitted.unwrap_or(old_permitted)));
        }
    }
    Ok(verdicts.map(|(required, permitted)| Promise::new(&required, &permitted)))
}

fn programs(folder: &Path, homes: &[&str]) -> Vec<PathBuf> {
    let all = homes.iter().flat_map(|home| entries(&folder.join(home)));
    all.filter(|path| !has_extension(path, &["h", "hpp", "md", "txt"])).collect()
}

/// The file to build for a program, which may be a folder, and the other sources that must be compiled with it.
fn sources(program: &Path) -> anyhow::Result<(PathBuf, Vec<PathBuf>)> {
    let (name, run) = (program.display(), program.join("run"));
    ensure!(
        !program.join("build").is_file(),
        "{name} has a `build` script, which is not supported"
    );
    if run.is_file() {
        return Ok((run, Vec::new()));
    }
    let mut files = if program.is_dir() { entries(program) } else { vec![program.to_owned()] };
    files.retain(|file| Language::of(file).is_some());
    let has_main = |file: &PathBuf| {
        let is_named = file
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__");
        is_named
            || read_text(file).is_ok_and(|text| {
                pattern(r"\b(int|void|signed|fn|func?) main\s*\(").is_match(&text)
            })
    };
    let main = files.iter().position(has_main).or((files.len() == 1).then_some(0));
    let main = files
        .remove(main.with_context(|| format!("{name} is in no language that can be built here"))?);
    // The other languages find such files by themselves.
    files.retain(|file| matches!(Language::of(file), Some(Language::C | Language::Cpp)));
    Ok((main, files))
}

/// A helper with its arguments, as a flag would give it.
fn command(program: &Path, arguments: &[String]) -> anyhow::Result<PathBuf> {
    let (main, others) = sources(program)?;
    ensure!(
        others.is_empty(),
        "{} has several sources, which is supported only for a solution",
        program.display()
    );
    let name = main.to_string_lossy();
    let words = [&*name].into_iter().chain(arguments.iter().map(String::as_str));
    Ok(if arguments.is_empty() { main.clone() } else { shlex::try_join(words)?.into() })
}

/// Where Kattis and DOMjudge keep the limit that they have worked out.
fn judges_limit(folder: &Path) -> Option<f64> {
    let from_ini = || {
        let text = read_text(&folder.join("domjudge-problem.ini")).ok()?;
        pattern(r#"(?m)^\s*timelimit\s*=\s*['"]?([\d.]+)"#).captures(&text)?[1].parse().ok()
    };
    read_text(&folder.join(".timelimit"))
        .ok()
        .and_then(|text| text.trim().parse().ok())
        .or_else(from_ini)
}

fn parse(text: &str) -> anyhow::Result<Yaml> {
    Ok(YamlLoader::load_from_str(text)?.into_iter().next().unwrap_or(Yaml::Null))
}

/// The first of `paths` that there is.
fn parse_file<const N: usize>(paths: [PathBuf; N]) -> anyhow::Result<Yaml> {
    let path = paths.into_iter().find(|path| path.is_file());
    path.map_or(Ok(Yaml::Null), |path| {
        parse(&read_text(&path)?).with_context(|| path.display().to_string())
    })
}

fn number(value: &Yaml) -> Option<f64> {
    value.as_f64().or(value.as_i64().map(|whole| whole as f64))
}

/// A list, or a string of them parted by spaces.
fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => {
            text.split_whitespace().map(str::to_owned).collect()
        }
        Yaml::Integer(whole) => vec![whole.to_string()],
        Yaml::Array(items) => items.iter().flat_map(words).collect(),
        Yaml::Hash(_) => words(&value["flags"]),
        _ => Vec::new(),
    }
}
