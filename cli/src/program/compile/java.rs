//! Java, compiled under the name that `javac` insists on, and Kotlin. Both are served by a live JVM.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path};
use std::{env, fs};

use super::tool::Tool;
use super::{Language, Launch, Role, Unit, absolute, first_to_compile, variables, words};
use crate::program::ProgramError;
use crate::program::cache::{Built, cached, uncached, write};
use crate::program::function::pattern;

const SUPPORT: [(&str, &str); 2] = [
    ("WarmRunner.java", include_str!("../runners/WarmRunner.java")),
    ("CallFunction.java", include_str!("../runners/CallFunction.java")),
];
/// LeetCode supplies these itself. They go on the first line, so that the others keep their numbers.
const PRELUDE: &str = "import java.math.*; import java.util.*; import java.util.function.*; import java.util.stream.*; ";
/// It also has JavaFX's `Pair`, which no JDK has now.
const PAIR: &str = "\nclass Pair<K, V> extends AbstractMap.SimpleImmutableEntry<K, V> { Pair(K key, V value) { super(key, value); } }\n";
/// Class files are named after their classes, which may be Korean.
const LOCALE: (&str, &str) = ("LC_ALL", "C.UTF-8");
const JAVAC_FLAGS: [&str; 6] = [
    "-J-XX:TieredStopAtLevel=1",
    "-J-Duser.language=en",
    "-nowarn",
    "-encoding",
    "UTF-8",
    // Inline concatenation spares each new class loader a slow bootstrap.
    "-XDstringConcat=inline",
];
const JVM_FLAGS: [&str; 5] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-Djava.io.tmpdir=.",
    "-DONLINE_JUDGE=true",
];
/// How the flags start that are for `java` and not for `javac`, and those that both need.
const RUNTIME_FLAGS: [&str; 13] = [
    "-Xss",
    "-Xm",
    "-XX:",
    "-Xint",
    "-Xcomp",
    "-Xshare",
    "-D",
    "-ea",
    "-da",
    "-enableassertions",
    "-server",
    "-client",
    "--add-opens=",
];
const SHARED_FLAGS: [&str; 3] = ["--enable-preview", "--add-modules=", "--add-exports="];

/// A warm JVM loads the program anew for each case, so optimizing it seldom pays. A small young heap
/// is used again before it leaves the cache.
const QUICK_COMPILER_ONLY: &str = "-XX:TieredStopAtLevel=1";
const WARM_YOUNG_HEAP: u64 = 8 << 20;
/// The most that the JVM takes.
const LARGEST_STACK: u64 = 1 << 30;
/// The file in a build that holds the name under which the source was compiled.
const NAME_FILE: &str = "name";
const KOTLIN_SOURCE: &str = "Main.kt";
/// How far above a file its packages may start.
const PACKAGE_DEPTH: usize = 4;

pub(super) fn build(unit: &Unit<'_>) -> Result<Launch, ProgramError> {
    let remedy = "install a JDK, or pass a command with --run";
    let (javac, java) =
        (Tool::find(None, &["javac"], remedy)?, Tool::find(None, &["java"], remedy)?);
    let is_kotlin = unit.language == Language::Kotlin;
    let built = match is_kotlin {
        true => compile_kotlin(unit, &javac),
        false => first_to_compile([false, true], |with_neighbours| {
            compile(unit, &javac, with_neighbours)
        }),
    }?;
    let public = fs::read_to_string(built.path().join(NAME_FILE)).unwrap_or_default();
    let classes = built.path().join("classes");
    let method = unit.function.as_ref().map_or("main", |it| &it.name);
    let entry = entry_class(&classes, &public, method)
        .ok_or_else(|| ProgramError::NoMethod(unit.path.to_owned(), method.to_owned()))?;

    let mut jvm = words(&java.words, &JVM_FLAGS);
    jvm.push(format!("-Xss{}m", unit.options.stack().min(LARGEST_STACK) >> 20).into());
    jvm.push(format!("-Xmx{}m", unit.options.memory >> 20).into());
    // A checker that says no by `assert` would otherwise accept anything.
    if unit.options.role != Role::Tested {
        jvm.push(OsString::from("-ea"));
    }
    let is_for_jvm =
        |flag: &&String| is_among(flag, &RUNTIME_FLAGS) || is_among(flag, &SHARED_FLAGS);
    let own: Vec<&String> = unit.options.flags.iter().filter(is_for_jvm).collect();
    // The JVM takes the last of two sizes, but refuses two collectors.
    if own.iter().any(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC")) {
        jvm.retain(|word| word != JVM_FLAGS[0]);
    }
    jvm.extend(own.into_iter().map(OsString::from));
    jvm.extend(["-cp".into(), classes.into()]);
    let entry = match unit.function {
        Some(_) => vec!["twincheck.CallFunction", &entry, method],
        None => vec![entry.as_str()],
    };
    let young = format!("-Xmn{}k", WARM_YOUNG_HEAP.min(unit.options.memory / 4) >> 10);
    let server = words(&jvm, &[QUICK_COMPILER_ONLY, &young, "twincheck.WarmRunner"]);
    Ok(Launch {
        cold: words(&jvm, &entry),
        warm: Some(words(&server, &entry)),
        environment: variables(&[LOCALE]),
        aliases: vec![(
            if is_kotlin { KOTLIN_SOURCE.to_owned() } else { format!("{public}.java") },
            unit.name(),
        )],
        has_managed_heap: true,
        _built: vec![built],
        ..Launch::default()
    })
}

/// Compiles the file alone, or with whatever it uses from its folder. `javac` does not list those
/// files, so such a build is not kept.
fn compile(unit: &Unit<'_>, javac: &Tool, with_neighbours: bool) -> Result<Built, ProgramError> {
    let has_prelude = unit.function.is_some()
        && !unit.text.lines().any(|it| it.trim_start().starts_with("package "));
    let lacks_pair = has_prelude
        && pattern(r"\bPair\s*<").is_match(&unit.text)
        && !pattern(r"\b(class|record|interface)\s+Pair\b|\.Pair\s*;").is_match(&unit.text);
    let text =
        [if has_prelude { PRELUDE } else { "" }, &unit.text, if lacks_pair { PAIR } else { "" }]
            .concat();
    let as_class = |name: &str, folder: &Path| {
        let (classes, source) = (folder.join("classes"), folder.join(format!("{name}.java")));
        fs::create_dir_all(&classes).map_err(ProgramError::NoFolder)?;
        let mut command = javac.command();
        command.env(LOCALE.0, LOCALE.1).args(JAVAC_FLAGS);
        command.arg("-cp").arg(&classes).arg("-d").arg(&classes);
        let home = absolute(unit.folder());
        if with_neighbours && let Ok(path) = env::join_paths(home.ancestors().take(PACKAGE_DEPTH)) {
            command.arg("-sourcepath").arg(path);
        }
        command.args(unit.options.flags.iter().filter(|flag| !is_among(flag, &RUNTIME_FLAGS)));
        for (name, text) in SUPPORT {
            write(&folder.join(name), text)?;
            command.arg(folder.join(name));
        }
        write(&source, &text)?;
        unit.step(command.arg(&source), &source)?;
        write(&folder.join(NAME_FILE), name)
    };
    let stem = unit.path.file_stem().unwrap_or_default().to_string_lossy();
    let guess = if unit.text.contains(&format!("class {stem}")) { &stem } else { "Main" };
    let build = |folder: &Path| {
        let first = as_class(guess, folder);
        match first.as_ref().err().and_then(name_insisted_on) {
            Some(name) => as_class(name, folder),
            None => first,
        }
    };
    if with_neighbours {
        return uncached(build);
    }
    let settings = format!("{} {guess} {:?}", javac.identity(), unit.options.flags);
    let ingredients = [&text, &settings, SUPPORT[0].1, SUPPORT[1].1];
    cached(&ingredients.map(str::as_bytes), NAME_FILE, build)
}

/// Its runtime is unpacked among its classes. A warm JVM then loads that anew too, with the buffer of `readLine`.
fn compile_kotlin(unit: &Unit<'_>, javac: &Tool) -> Result<Built, ProgramError> {
    let kotlinc = Tool::find(None, &["kotlinc"], "install Kotlin, or pass a command with --run")?;
    let jar = Tool::find(None, &["jar"], "install a JDK, or pass a command with --run")?;
    let build = |folder: &Path| {
        let [classes, source, archive, runner] =
            ["classes", KOTLIN_SOURCE, "all.jar", SUPPORT[0].0].map(|name| folder.join(name));
        fs::create_dir_all(&classes).map_err(ProgramError::NoFolder)?;
        write(&source, &unit.text)?;
        write(&runner, SUPPORT[0].1)?;
        let mut command = kotlinc.command();
        command
            .current_dir(folder)
            .env(LOCALE.0, LOCALE.1)
            .args(["-nowarn", "-include-runtime", "-d"])
            .arg(&archive);
        command
            .args(unit.options.flags.iter().filter(|flag| !is_among(flag, &RUNTIME_FLAGS)))
            .arg(KOTLIN_SOURCE);
        unit.step(&mut command, Path::new(KOTLIN_SOURCE))?;
        unit.step(jar.command().current_dir(&classes).arg("xf").arg(&archive), &source)?;
        unit.step(javac.command().args(JAVAC_FLAGS).arg("-d").arg(&classes).arg(&runner), &runner)?;
        fs::remove_file(archive).map_err(ProgramError::NoFolder)?;
        write(&folder.join(NAME_FILE), "MainKt")
    };
    let settings = format!("{} {} {:?}", kotlinc.identity(), javac.identity(), unit.options.flags);
    cached(&[&unit.text, &settings, SUPPORT[0].1].map(str::as_bytes), NAME_FILE, build)
}

fn is_among(flag: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| flag.starts_with(start))
}

fn name_insisted_on(error: &ProgramError) -> Option<&str> {
    let ProgramError::DoesNotCompile { messages, .. } = error else { return None };
    Some(messages.split_once("should be declared in a file named ")?.1.split_once(".java")?.0)
}

/// The class to start. Of those that mention the method, the one that a judge would pick.
fn entry_class(classes: &Path, public: &str, method: &str) -> Option<String> {
    let preferred =
        if method == "main" { [public, "Main", "Solution"] } else { ["Solution", public, "Main"] };
    // How a class file's constant pool spells a name.
    let method = &[&[1][..], &(method.len() as u16).to_be_bytes(), method.as_bytes()].concat();
    let mut found = Vec::new();
    let mut folders = vec![classes.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()) {
            if path.is_dir() {
                if !["twincheck", "kotlin"].iter().any(|ours| path == classes.join(ours)) {
                    folders.push(path);
                }
            } else if memchr::memmem::find(&fs::read(&path).ok()?, method).is_some() {
                let name = path
                    .strip_prefix(classes)
                    .ok()?
                    .with_extension("")
                    .to_str()?
                    .replace(MAIN_SEPARATOR, ".");
                let rank =
                    preferred.iter().position(|class| name.rsplit('.').next() == Some(class));
                found.push((rank.unwrap_or(preferred.len()), name.contains('$'), name));
            }
        }
    }
    found.into_iter().min().map(|(_, _, name)| name)
}
