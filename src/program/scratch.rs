//! The temporary folder that a program runs in, and the files that are its standard streams.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::Job;
use super::compile::Launch;

/// The most that a program may write to any one file.
pub(super) const MOST_OUTPUT: u64 = 64 << 20;
/// Where the drivers for `solution` functions find the case and leave the return value.
pub(super) const CASE_FILE: &str = "twincheck.case";
const ANSWER_FILE: &str = "twincheck.answer";
/// How much of standard error is looked at, and how many of its lines are shown.
const ERROR_BYTES: u64 = 1 << 16;
const ERROR_LINES: usize = 12;

pub(super) struct Scratch {
    stdin: File,
    stdout: File,
    stderr: File,
    /// All that the program is meant to see. It holds `work`, deeper if the program says `../`.
    tree: PathBuf,
    work: PathBuf,
    /// What we put there. Anything else is the program's, and goes after each case.
    ours: HashSet<PathBuf>,
    #[cfg_attr(not(unix), expect(dead_code))]
    folder: TempDir,
}

impl Scratch {
    pub(super) fn new(launch: &Launch) -> io::Result<Scratch> {
        let folder = tempfile::Builder::new().prefix("twincheck-").tempdir()?;
        let open = |name: &str, append: bool| {
            File::options()
                .read(true)
                .write(true)
                .append(append)
                .create_new(true)
                .open(folder.path().join(name))
        };
        let named = || launch.files.inputs.iter().chain(&launch.files.outputs);
        let climbs =
            |name: &PathBuf| name.components().filter(|it| *it == Component::ParentDir).count();
        let tree = folder.path().join("work");
        let work = (0..named().map(climbs).max().unwrap_or(0))
            .fold(tree.clone(), |path, _| path.join("work"));
        fs::create_dir_all(&work)?;

        let mut ours: HashSet<PathBuf> = work.ancestors().map(Path::to_owned).collect();
        for name in named() {
            let path = resolve(&work, name);
            let parent = path.parent().unwrap_or(&work);
            fs::create_dir_all(parent)?;
            ours.extend(parent.ancestors().map(Path::to_owned));
        }
        for (name, contents) in &launch.scripts {
            fs::write(work.join(name), contents)?;
            ours.insert(work.join(name));
        }
        let (stdin, stdout, stderr) =
            (open("stdin", false)?, open("stdout", true)?, open("stderr", true)?);
        Ok(Scratch { stdin, stdout, stderr, tree, work, ours, folder })
    }

    pub(super) fn command(
        &self,
        words: &[OsString],
        arguments: &[&str],
        launch: &Launch,
    ) -> io::Result<Command> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(arguments).current_dir(&self.work);
        command.envs(launch.environment.iter().copied());
        command
            .stdin(self.stdin.try_clone()?)
            .stdout(self.stdout.try_clone()?)
            .stderr(self.stderr.try_clone()?);
        Ok(command)
    }

    /// A way from the working folder to `library` with no space in it, which the loader would split at.
    #[cfg(unix)]
    pub(super) fn link_to(&self, library: &Path) -> io::Result<PathBuf> {
        let link = self.folder.path().join("library");
        if !link.is_symlink() {
            std::os::unix::fs::symlink(library, link)?;
        }
        let climb = self.work.ancestors().take_while(|it| *it != self.folder.path()).map(|_| "..");
        Ok(climb.chain(["library"]).collect())
    }

    /// Lays out a case. A warm runner shares these very files, and their offsets.
    pub(super) fn prepare(&self, job: &Job<'_>, launch: &Launch) -> io::Result<()> {
        let mut stdin = &self.stdin;
        stdin.rewind()?;
        stdin.write_all(job.input.as_bytes())?;
        stdin.set_len(job.input.len() as u64)?;
        stdin.rewind()?;
        for mut stream in [&self.stdout, &self.stderr] {
            if size(stream) > 0 {
                stream.set_len(0)?;
                stream.rewind()?;
            }
        }
        for name in &launch.files.inputs {
            fs::write(resolve(&self.work, name), job.input)?;
        }
        job.files.iter().try_for_each(|(name, contents)| fs::write(self.work.join(name), contents))
    }

    pub(super) fn has_overflowed(&self) -> bool {
        size(&self.stdout).max(size(&self.stderr)) >= MOST_OUTPUT
    }

    /// The program's answer and the end of its standard error. Clears away the files that it made.
    pub(super) fn collect(&self, job: &Job<'_>, launch: &Launch) -> io::Result<(String, String)> {
        let mut made = Vec::new();
        self.list_unknown(&self.tree, &mut made)?;
        let mut output = if launch.is_function {
            File::open(self.work.join(ANSWER_FILE))
                .and_then(|file| read_from(&file, 0))
                .unwrap_or_default()
        } else {
            read_from(&self.stdout, 0)?
        };
        if output.trim().is_empty() && !launch.is_function {
            output = self.redirected_output(&made, job, launch).unwrap_or(output);
        }
        for path in made {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
        }
        let errors = read_from(&self.stderr, size(&self.stderr).saturating_sub(ERROR_BYTES))?;
        // Traces should name the user's file, not our copy of it.
        let errors = match launch.scripts.first() {
            Some((copy, _)) => errors
                .replace(&format!("{}/", self.work.display()), "")
                .replace(copy, &launch.file_name),
            None => errors,
        };
        Ok((output, excerpt(&errors)))
    }

    /// A program that prints nothing may have written its answer to a file: the one named as its
    /// output, or else the only one that it wrote.
    fn redirected_output(
        &self,
        made: &[PathBuf],
        job: &Job<'_>,
        launch: &Launch,
    ) -> Option<String> {
        let among = |names: &[PathBuf], path: &Path| {
            names.iter().any(|name| resolve(&self.work, name) == path)
        };
        let mut written: Vec<(bool, String)> = (made.iter())
            .filter(|path| {
                path.is_file() && !job.files.iter().any(|(name, _)| path.ends_with(name))
            })
            .filter(|path| !is_log(path))
            .filter_map(|path| Some((path, read_from(&File::open(path).ok()?, 0).ok()?)))
            .filter(|(path, text)| !among(&launch.files.inputs, path) || text != job.input)
            .map(|(path, text)| (among(&launch.files.outputs, path), text))
            .collect();
        if written.len() > 1 {
            written.retain(|(named, _)| *named);
        }
        written.pop().filter(|_| written.is_empty()).map(|(_, text)| text)
    }

    fn list_unknown(&self, folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if !self.ours.contains(&entry.path()) {
                found.push(entry.path());
            } else if entry.file_type()?.is_dir() {
                self.list_unknown(&entry.path(), found)?;
            }
        }
        Ok(())
    }
}

fn is_log(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ["log", "debug", "err", "trace"].iter().any(|word| name.contains(word))
}

fn size(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

fn read_from(mut file: &File, offset: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    if size(file) > offset {
        file.seek(SeekFrom::Start(offset))?;
        file.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// `name` under `work`, with `.` and `..` worked out.
fn resolve(work: &Path, name: &Path) -> PathBuf {
    let mut path = work.to_owned();
    for component in name.components() {
        match component {
            Component::ParentDir => drop(path.pop()),
            Component::Normal(part) => path.push(part),
            _ => {}
        }
    }
    path
}

/// The lines of standard error that explain a crash. Python ends with the cause, but Java, Node
/// and the sanitizers bury it under a stack trace.
fn excerpt(errors: &str) -> String {
    let lines: Vec<&str> = errors.trim_end().lines().collect();
    let end = lines.len().saturating_sub(ERROR_LINES);
    let names_cause = |line: &&str| {
        ["Exception in thread", "ERROR: ", "Error: "].iter().any(|it| line.contains(it))
    };
    let start = lines.iter().rposition(names_cause).map_or(end, |cause| cause.min(end));
    let shown = lines[start..].iter().take(ERROR_LINES).map(|line| format!("{line:.300}"));
    shown.collect::<Vec<_>>().join("\n")
}
