//! C, C++ and Rust, compiled where they lie. The fork server is loaded beside the program and not
//! linked into it, so that the program is laid out as in the user's own build, and a stray write
//! lands on the same thing.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::driver::Driver;
use super::precompiled::{Header, starts_with_header};
use super::tool::{Tool, listed_files};
use super::{Entry, Language, Launch, Unit, absolute, first_to_compile, variables};
use crate::program::ProgramError;
use crate::program::cache::{Built, cached, stored, uncached, write};

const FORK_SERVER: &str = include_str!("../runners/fork_server.c");
const SERVER_LIBRARY: &str = "fork_server.so";
/// The sanitizers alone miss an index that is past a vector's size but within its capacity.
const SANITIZERS: [&str; 6] = [
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_GLIBCXX_SANITIZE_VECTOR",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
];
/// Only what is undefined and seldom meant. A shift into the sign bit is common, and works.
const CHECKS: [&str; 5] = [
    "-O1",
    "-g1",
    "-fsanitize=address,signed-integer-overflow,shift-exponent,bounds",
    "-fsanitize-recover=all",
    "-D_GLIBCXX_SANITIZE_VECTOR",
];

/// Flags that bring in files which the compiler does not list.
const LINKING: [&str; 4] = ["-l", "-L", "-Wl", "--extern"];

pub(super) fn build(unit: &Unit<'_>) -> Result<Launch, ProgramError> {
    let c_compiler =
        || Tool::find(Some("CC"), &["cc", "gcc", "clang"], "install a C compiler, or set CC");
    let compiler = match unit.language {
        Language::C => c_compiler(),
        Language::Cpp => Tool::find(
            Some("CXX"),
            &["c++", "g++", "clang++"],
            "install a C++ compiler, or set CXX",
        ),
        _ => Tool::find(Some("RUSTC"), &["rustc"], "install Rust, or set RUSTC"),
    }?;
    let driver = Driver::of(unit, &compiler)?;
    let (built, source) = unit.untouched_or_recoded(|recoded| {
        let copy = recoded.map(|text| stored("program", text.as_bytes())).transpose()?;
        let source =
            copy.as_ref().map_or_else(|| as_argument(unit.path), |it| it.path().join("program"));
        let compile = |standard| {
            Compilation { unit, compiler: &compiler, driver: &driver, source: &source, standard }
                .run()
        };
        Ok((first_to_compile(standards(unit), compile)?, source))
    })?;
    let server_compiler =
        if unit.language == Language::Rust { c_compiler().ok() } else { Some(compiler) };
    let server = server_compiler.and_then(|compiler| compile_server(unit, &compiler));

    let cold = vec![built.path().join(product()).into()];
    Ok(Launch {
        warm: server.is_some().then(|| cold.clone()),
        preload: server.as_ref().map(|server| server.path().join(SERVER_LIBRARY)),
        cold,
        can_ask: unit.options.entry == Entry::Asking,
        // Contest programs never free, and a fault in a standard header should show the user's line too.
        environment: variables(&[
            (
                "ASAN_OPTIONS",
                "detect_leaks=0:verify_asan_link_order=0:handle_abort=1:halt_on_error=0",
            ),
            ("UBSAN_OPTIONS", "print_stacktrace=1"),
        ]),
        aliases: vec![(source.to_string_lossy().into_owned(), unit.name())],
        _built: server.into_iter().chain([built]).collect(),
        ..Launch::default()
    })
}

fn product() -> String {
    format!("program{EXE_SUFFIX}")
}

/// `path` in a form that no compiler takes for a flag.
fn as_argument(path: &Path) -> PathBuf {
    let is_odd = path.to_string_lossy().starts_with(['-', '@']);
    if is_odd { Path::new(".").join(path) } else { path.to_owned() }
}

/// The commonest standard comes first. Old programs break on new names, and new ones need them.
fn standards(unit: &Unit<'_>) -> Vec<Option<&'static str>> {
    let is_standard = |flag: &String| flag.starts_with("-std") || flag.starts_with("--edition");
    let standards: &[&str] = match unit.language {
        _ if unit.options.flags.iter().any(is_standard) => return vec![None],
        Language::C => &["-std=gnu11", "-std=gnu2x", "-std=gnu89"],
        Language::Cpp => &["-std=gnu++17", "-std=gnu++2b", "-std=gnu++14", "-std=gnu++11"],
        _ => &["--edition=2021", "--edition=2024", "--edition=2015"],
    };
    standards.iter().copied().map(Some).collect()
}

struct Compilation<'a> {
    unit: &'a Unit<'a>,
    compiler: &'a Tool,
    driver: &'a Driver,
    source: &'a Path,
    standard: Option<&'static str>,
}

impl Compilation<'_> {
    fn run(&self) -> Result<Built, ProgramError> {
        let ingredients = self.ingredients()?;
        let compile = |folder: &Path| {
            let header =
                ingredients.as_ref().and_then(|ingredients| self.precompiled_header(ingredients));
            let mut command = self.command(header.as_ref().map(Built::path));
            self.unit.step(command.arg("-o").arg(folder.join(product())), self.source).map(drop)
        };
        match &ingredients {
            Some(Ingredients { settings, files, .. }) => {
                let contents = files.values().map(Vec::as_slice).chain([settings.as_bytes()]);
                cached(&Vec::from_iter(contents), &product(), compile)
            }
            None => uncached(compile),
        }
    }

    /// Only GCC takes one without being told to.
    fn precompiled_header(
        &self,
        Ingredients { identity, files, .. }: &Ingredients,
    ) -> Option<Built> {
        let is_plain = self.unit.language == Language::Cpp
            && self.driver.before.is_empty()
            && !self.unit.options.checks;
        let compiler = || {
            let mut command = self.with_settings();
            command.args(&self.unit.options.flags);
            command
        };
        let header = Header { unit: self.unit, compiler: &compiler, identity };
        (is_plain
            && identity.contains("Free Software Foundation")
            && starts_with_header(&self.unit.text))
        .then(|| header.folder(files))?
    }

    /// The compiler of C or C++, with all of our flags that are the same for every file.
    fn with_settings(&self) -> Command {
        let (mut command, options) = (self.compiler.command(), self.unit.options);
        command.args(self.standard).args(["-O2", "-w", "-pthread", "-DONLINE_JUDGE"]);
        command.args(SANITIZERS.iter().filter(|_| options.sanitize));
        command.args(CHECKS.iter().filter(|_| options.checks));
        command
    }

    /// `first` is searched for headers before any other folder.
    fn command(&self, first: Option<&Path>) -> Command {
        let options = self.unit.options;
        if self.unit.language == Language::Rust {
            let mut command = self.compiler.command();
            command.args(self.standard).args(["-O", "-Awarnings", "--crate-name", "program"]);
            command.args((options.sanitize || options.checks).then_some("-Coverflow-checks"));
            command.arg(self.source).args(&options.flags);
            return command;
        }
        let mut command = self.with_settings();
        command.args(first.into_iter().flat_map(|folder| [Path::new("-I"), folder]));
        // After the system's folders, so that an executable called `queue` is no header.
        for folder in
            [self.unit.folder()].into_iter().chain(options.includes.iter().map(PathBuf::as_path))
        {
            command.arg("-iquote").arg(folder).arg("-idirafter").arg(folder);
        }
        command.args(["-x", if self.unit.language == Language::C { "c" } else { "c++" }]);
        command.args(&self.driver.before).arg(self.source).args(&self.driver.after);
        command.args(["-x", "none"]).args(&self.driver.objects).args(&options.flags).arg("-lm");
        command
    }

    /// All that the build depends on, by the compiler's own list. `None` if that may not be all.
    fn ingredients(&self) -> Result<Option<Ingredients>, ProgramError> {
        let is_unlisted = |flag: &String| {
            !flag.starts_with('-') || LINKING.iter().any(|start| flag.starts_with(start))
        };
        if self.unit.options.flags.iter().any(is_unlisted) {
            return Ok(None);
        }
        let (mut command, is_rust) = (self.command(None), self.unit.language == Language::Rust);
        command.args(if is_rust { &["--emit=dep-info=-"][..] } else { &["-M", "-MP"] });
        // Running it adds a temporary folder to its environment, which is no ingredient.
        let words = format!("{command:?}");
        let listing = match self.unit.step(&mut command, self.source) {
            // The real build will say why, in the compiler's usual words.
            Err(ProgramError::DoesNotCompile { .. }) => return Ok(None),
            listing => listing?,
        };
        // A wrapper such as rustup's or ccache's stays the same file when the compiler changes.
        let version = self.unit.step(self.compiler.command().arg("--version"), self.source).ok();
        let identity = format!("{} {version:?}", self.compiler.identity());
        let settings = format!("{identity} {:?} {words} {listing}", absolute(self.source));
        let files = listed_files(&listing).into_iter().chain([self.source.to_owned()]);
        let files = files.map(|file| fs::read(&file).ok().map(|contents| (file, contents)));
        Ok(files.collect::<Option<_>>().map(|files| Ingredients { identity, settings, files }))
    }
}

struct Ingredients {
    /// Of the compiler.
    identity: String,
    settings: String,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

/// `None` if the server cannot be built here; the program then runs cold.
fn compile_server(unit: &Unit<'_>, compiler: &Tool) -> Option<Built> {
    let machine_flags: Vec<_> =
        unit.options.flags.iter().filter(|flag| flag.starts_with("-m")).collect();
    let settings = format!("{} {machine_flags:?}", compiler.identity());
    let build = |folder: &Path| {
        let source = folder.join("fork_server.c");
        write(&source, FORK_SERVER)?;
        let mut command = compiler.command();
        command.args(["-O1", "-fPIC", "-shared", "-x", "c"]).args(&machine_flags);
        command.arg(&source).arg("-o").arg(folder.join(SERVER_LIBRARY));
        unit.step(&mut command, &source).map(drop)
    };
    let is_wanted = cfg!(unix) && !unit.options.cold;
    is_wanted
        .then(|| cached(&[FORK_SERVER, &settings].map(str::as_bytes), SERVER_LIBRARY, build))?
        .ok()
}
