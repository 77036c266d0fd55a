//! C, C++ and Rust. The fork server is loaded beside the program and not linked into it, so that the
//! program is laid out as in the user's own build, and a stray write lands on the same thing.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::tool::{Tool, finish};
use super::{Language, Launch, Unit, write};
use crate::program::ProgramError;
use crate::program::cache::{Built, cached};
use crate::program::files::NamedFiles;

const FORK_SERVER: &str = include_str!("../runners/fork_server.c");
const SERVER_LIBRARY: &str = "fork_server.so";
const CALL_SOLUTION: &str = include_str!("../runners/call_solution.hpp");
const SANITIZERS: [&str; 3] = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

pub(super) fn build(unit: &Unit<'_>, files: &mut NamedFiles) -> Result<Launch, ProgramError> {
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
    if unit.is_function && unit.language != Language::Cpp {
        return Err(ProgramError::FunctionInWrongLanguage(unit.path.to_owned()));
    }
    let text = translation_unit(unit);
    // A wrapper such as rustup's or ccache's stays the same file when the compiler changes.
    let version = finish(compiler.command().arg("--version")).unwrap_or_default();
    let settings =
        format!("{} {version} {:?} {:?}", compiler.identity(), unit.language, flags(unit));
    let headers = included_text(unit, &compiler);
    let product = format!("program{EXE_SUFFIX}");
    let built = cached(&[&text, &settings, &headers].map(String::as_bytes), &product, |folder| {
        compile(unit, &compiler, &text, &folder.join(&product))
    })?;
    let server_compiler =
        if unit.language == Language::Rust { c_compiler().ok() } else { Some(compiler) };
    let server = server_compiler.and_then(|compiler| compile_server(unit, &compiler));

    let executable = built.path().join(product);
    if unit.language != Language::Rust {
        let bytes = fs::read(&executable).unwrap_or_default();
        files.scan_executable(&bytes);
        // A failed `freopen` is silent: the program would read nothing, and print nonsense.
        let redirects = unit.source.has(r"freopen\s*\([^;]*stdin")
            && memchr::memmem::find(&bytes, b"freopen").is_some();
        if redirects
            && files.inputs.is_empty()
            && !unit.is_function
            && !unit.source.text.contains("/dev/stdin")
        {
            return Err(ProgramError::ComputedFileName(unit.path.to_owned()));
        }
    }
    let cold = vec![executable.into()];
    Ok(Launch {
        warm: server.is_some().then(|| cold.clone()),
        preload: server.as_ref().map(|server| server.path().join(SERVER_LIBRARY)),
        cold,
        // Contest programs never free, and a backtrace would push the message out of sight.
        environment: vec![
            ("ASAN_OPTIONS", "detect_leaks=0:verify_asan_link_order=0"),
            ("RUST_BACKTRACE", "0"),
        ],
        _built: server.into_iter().chain([built]).collect(),
        ..Launch::default()
    })
}

/// The text to compile. Messages point into the user's file, under its own name.
fn translation_unit(unit: &Unit<'_>) -> String {
    let text = &unit.source.text;
    let name =
        unit.path.file_name().unwrap_or_default().to_string_lossy().replace(['"', '\\', '\n'], "_");
    match unit.language {
        Language::Rust => text.clone(),
        _ if unit.is_function => format!(
            "{CALL_SOLUTION}\n#define main twincheck_unused_main\n#line 1 \"{name}\"\n{text}\n\n\
             #undef main\nsigned main() {{ return twincheck::call(solution); }}\n"
        ),
        _ => format!("#line 1 \"{name}\"\n{text}\n"),
    }
}

fn flags(unit: &Unit<'_>) -> Vec<OsString> {
    let mut flags: Vec<OsString> = match unit.language {
        Language::Rust => vec!["-O".into(), "-Awarnings".into()],
        _ => ["-O2", "-w", "-pthread", "-DONLINE_JUDGE"].map(OsString::from).into(),
    };
    if unit.options.sanitize {
        let checks: &[&str] =
            if unit.language == Language::Rust { &["-Coverflow-checks"] } else { &SANITIZERS };
        flags.extend(checks.iter().map(OsString::from));
    }
    flags.extend(unit.options.flags.iter().map(OsString::from));
    flags
}

/// The user's own headers, which are as much part of the build as the source.
fn included_text(unit: &Unit<'_>, compiler: &Tool) -> String {
    if unit.language == Language::Rust
        || !unit.source.has(r#"#\s*include\s*""#) && unit.options.flags.is_empty()
    {
        return String::new();
    }
    let mut command = compiler.command();
    command.args(flags(unit)).args(["-E", "-P"]).arg(super::absolute(unit.path));
    finish(&mut command).unwrap_or_else(|messages| messages)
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
        finish(command.arg(source).arg("-o").arg(folder.join(SERVER_LIBRARY)))
            .map(drop)
            .map_err(|messages| unit.does_not_compile(&messages))
    };
    let is_wanted = cfg!(unix) && !unit.options.cold;
    is_wanted
        .then(|| cached(&[FORK_SERVER, &settings].map(str::as_bytes), SERVER_LIBRARY, build))?
        .ok()
}

/// Tries the commonest standard first. Old programs break on new names, and new ones need them.
fn compile(
    unit: &Unit<'_>,
    compiler: &Tool,
    text: &str,
    product: &Path,
) -> Result<(), ProgramError> {
    let (extension, standards): (_, &[&str]) = match unit.language {
        Language::C => ("c", &["-std=gnu11", "-std=gnu2x", "-std=gnu89"]),
        Language::Cpp => ("cpp", &["-std=gnu++17", "-std=gnu++2b", "-std=gnu++11"]),
        _ => ("rs", &["--edition=2021", "--edition=2024", "--edition=2015"]),
    };
    let source = product.with_extension(extension);
    write(&source, text)?;
    let attempt = |standard: Option<&&str>| {
        let mut command: Command = compiler.command();
        command.args(standard).arg(&source).arg("-o").arg(product).args(flags(unit));
        if unit.language != Language::Rust {
            command.arg("-iquote").arg(unit.folder()).arg("-lm");
        }
        finish(&mut command)
    };
    let chosen = unit
        .options
        .flags
        .iter()
        .any(|flag| flag.starts_with("-std") || flag.starts_with("--edition"));
    let mut standards = standards.iter().filter(|_| !chosen);
    match attempt(standards.next()) {
        Err(messages) if !standards.any(|standard| attempt(Some(standard)).is_ok()) => Err(unit
            .does_not_compile(
                &messages.replace(&*source.to_string_lossy(), &unit.path.to_string_lossy()),
            )),
        _ => Ok(()),
    }
}
