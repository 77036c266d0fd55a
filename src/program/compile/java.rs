//! Java: compiled under the name that `javac` insists on, and served by a live JVM.

use std::ffi::OsString;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path};

use super::tool::{Tool, finish};
use super::{Launch, Unit, write};
use crate::program::ProgramError;
use crate::program::cache::cached;
use crate::program::process::STACK;

const SUPPORT: [(&str, &str); 2] = [
    ("WarmRunner.java", include_str!("../runners/WarmRunner.java")),
    ("CallSolution.java", include_str!("../runners/CallSolution.java")),
];
/// Class files are named after their classes, which may be Korean.
const LOCALE: (&str, &str) = ("LC_ALL", "C.UTF-8");

pub(super) fn build(unit: &Unit<'_>) -> Result<Launch, ProgramError> {
    let remedy = "install a JDK, or pass a command with --run";
    let (javac, java) =
        (Tool::find(None, &["javac"], remedy)?, Tool::find(None, &["java"], remedy)?);
    let public = unit.source.public_class().unwrap_or("Main");
    let settings = format!("{} {:?}", javac.identity(), unit.options.flags);
    let ingredients = [&unit.source.text, &settings, SUPPORT[0].1, SUPPORT[1].1];
    let built = cached(&ingredients.map(str::as_bytes), "classes", |folder| {
        let classes = folder.join("classes");
        fs::create_dir(&classes).map_err(ProgramError::NoFolder)?;
        let own_file = format!("{public}.java");
        let mut command = javac.command();
        // Inline concatenation spares each new class loader a slow bootstrap.
        command.env(LOCALE.0, LOCALE.1).args([
            "-J-XX:TieredStopAtLevel=1",
            "-encoding",
            "UTF-8",
            "-XDstringConcat=inline",
        ]);
        command
            .args(["-nowarn", "-cp"])
            .arg(&classes)
            .arg("-d")
            .arg(&classes)
            .args(&unit.options.flags);
        for (name, text) in
            SUPPORT.into_iter().chain([(own_file.as_str(), unit.source.text.as_str())])
        {
            write(&folder.join(name), text)?;
            command.arg(folder.join(name));
        }
        let own_name = |messages: String| {
            messages
                .replace(&*folder.join(&own_file).to_string_lossy(), &unit.path.to_string_lossy())
        };
        finish(&mut command)
            .map(drop)
            .map_err(|messages| unit.does_not_compile(&own_name(messages)))
    })?;

    let classes = built.path().join("classes");
    let entry = entry_class(&classes, public, unit.is_function)
        .ok_or_else(|| ProgramError::NoMainClass(unit.path.to_owned()))?;
    let mut jvm = java.words;
    jvm.extend(
        ["-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"].map(OsString::from),
    );
    jvm.extend(
        [format!("-Xss{}m", STACK >> 20), format!("-Xmx{}m", unit.options.memory >> 20)]
            .map(OsString::from),
    );
    jvm.extend(["-cp".into(), classes.into()]);
    let entry = unit
        .is_function
        .then_some("twincheck.CallSolution")
        .into_iter()
        .chain([entry.as_str()])
        .map(OsString::from);
    Ok(Launch {
        cold: jvm.iter().cloned().chain(entry.clone()).collect(),
        warm: Some(jvm.into_iter().chain(["twincheck.WarmRunner".into()]).chain(entry).collect()),
        environment: vec![LOCALE],
        has_managed_heap: true,
        _built: vec![built],
        ..Launch::default()
    })
}

/// The class to start. Of those that mention the method, the one that a judge would pick.
fn entry_class(classes: &Path, public: &str, is_function: bool) -> Option<String> {
    // How a class file's constant pool spells each name.
    let method: &[u8] = if is_function { b"\x01\x00\x08solution" } else { b"\x01\x00\x04main" };
    let preferred =
        if is_function { ["Solution", public, "Main"] } else { [public, "Main", "Solution"] };
    let mut found = Vec::new();
    let mut folders = vec![classes.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()) {
            if path.is_dir() {
                folders.extend((path != classes.join("twincheck")).then_some(path));
            } else if memchr::memmem::find(&fs::read(&path).ok()?, method).is_some() {
                let name = path
                    .strip_prefix(classes)
                    .ok()?
                    .with_extension("")
                    .to_str()?
                    .replace(MAIN_SEPARATOR, ".");
                let rank = preferred.iter().position(|it| name.rsplit('.').next() == Some(it));
                found.push((rank.unwrap_or(preferred.len()), name.contains('$'), name));
            }
        }
    }
    found.into_iter().min().map(|(_, _, name)| name)
}
