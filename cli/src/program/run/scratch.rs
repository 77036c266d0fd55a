//! The temporary folder that a program runs in, and the files that are its standard streams.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;
use twincheck::__private::problem::Mode;

use super::confine::Launcher;
use super::view::{Opened, View};
use super::wiring::Wiring;
use crate::program::Job;
use crate::program::compile::Launch;
use crate::program::process::Group;

/// The most that a program may write to any one file.
pub(super) const MOST_OUTPUT: u64 = 64 << 20;
/// How much of the end of standard error is looked at.
const ERROR_BYTES: u64 = 1 << 17;
/// A full disk cuts a file off at a multiple of this.
const BLOCK: usize = 512;

pub(super) struct Scratch {
    stdin: File,
    stdout: File,
    stderr: File,
    pub(super) view: Arc<View>,
    launcher: Launcher,
    /// What we put there. Anything else is the program's, and goes after each case.
    ours: HashSet<PathBuf>,
    _folder: TempDir,
}

/// What a run left behind.
pub(super) struct Traces {
    pub(super) stdout: Vec<u8>,
    /// The end of standard error.
    pub(super) stderr: Vec<u8>,
    /// The files that it wrote: name and contents.
    pub(super) written: Vec<(PathBuf, Vec<u8>)>,
    pub(super) opened: Opened,
    pub(super) has_read_stdin: bool,
}

impl Scratch {
    pub(super) fn new(launch: &Launch, wiring: &Wiring) -> io::Result<Scratch> {
        let folder = tempfile::Builder::new().prefix("twincheck-").tempdir()?;
        let root =
            if cfg!(unix) { folder.path().canonicalize()? } else { folder.path().to_owned() };
        // Deep enough that an input at `../in.txt` is inside too.
        let climbs =
            |name: &PathBuf| name.components().filter(|part| *part == Component::ParentDir).count();
        let depth = 1 + wiring.inputs.iter().map(climbs).max().unwrap_or(0);
        let work = (0..depth).fold(root.clone(), |path, _| path.join("work"));
        fs::create_dir_all(&work)?;
        let folders =
            launch.sources.iter().filter_map(|source| source.parent()).map(Path::to_owned);
        let users_folders: Vec<PathBuf> = folders.chain(env::current_dir()).collect();
        let view = Arc::new(View {
            writable: writable(&root, launch, &users_folders),
            input: root.join(".stdin"),
            wiring: wiring.clone(),
            opened: Default::default(),
            users_folders,
            root,
            work,
        });

        let mut ours: HashSet<PathBuf> = view.work.ancestors().map(Path::to_owned).collect();
        for name in wiring.inputs.iter().filter(|name| name.is_relative()) {
            let path = view.path_of(name);
            fs::create_dir_all(path.parent().unwrap_or(&view.work))?;
            ours.extend(path.ancestors().skip(1).map(Path::to_owned));
        }
        for (name, contents) in &launch.scripts {
            fs::write(view.work.join(name), contents)?;
            ours.insert(view.work.join(name));
        }
        ours.extend([".stdin", ".stdout", ".stderr", ".library"].map(|name| view.root.join(name)));
        let open = |name: &str, append: bool| {
            let path = view.root.join(name);
            File::options().read(true).write(true).append(append).create_new(true).open(path)
        };
        let (stdin, stdout, stderr) =
            (open(".stdin", false)?, open(".stdout", true)?, open(".stderr", true)?);
        let launcher = Launcher::new(&view)?;
        Ok(Scratch { stdin, stdout, stderr, view, launcher, ours, _folder: folder })
    }

    pub(super) fn command(
        &self,
        words: &[OsString],
        arguments: &[&str],
        launch: &Launch,
    ) -> io::Result<Command> {
        let words = launch.with_arguments(words, arguments);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.view.work);
        command.env_clear().envs(launch.environment.iter().cloned()).env("TMPDIR", &self.view.work);
        command
            .stdin(self.stdin.try_clone()?)
            .stdout(self.stdout.try_clone()?)
            .stderr(self.stderr.try_clone()?);
        #[cfg(unix)]
        crate::program::process::unix::limit(&mut command, launch.stack, MOST_OUTPUT);
        Ok(command)
    }

    pub(super) fn spawn(&self, command: Command) -> io::Result<Group> {
        self.launcher.spawn(command)
    }

    /// A way from the working folder to `library` with no space in it, which the loader would split at.
    #[cfg(unix)]
    pub(super) fn link_to(&self, library: &Path) -> io::Result<PathBuf> {
        let link = self.view.root.join(".library");
        if !link.is_symlink() {
            std::os::unix::fs::symlink(library, &link)?;
        }
        Ok(self.view.name_of(&link))
    }

    /// Lays out a case. A warm runner shares these very files, and their offsets.
    pub(super) fn prepare(&self, job: &Job<'_>) -> io::Result<()> {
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
        self.given(job).try_for_each(|(path, contents)| fs::write(path, contents))
    }

    /// The files that a job comes with.
    fn given<'a>(&'a self, job: &'a Job<'_>) -> impl Iterator<Item = (PathBuf, &'a str)> {
        let inputs = self.view.wiring.inputs.iter().filter(|name| name.is_relative());
        let inputs = inputs.map(|name| (name.as_path(), job.input));
        let files = job.files.iter().map(|(name, contents)| (Path::new(name), *contents));
        inputs.chain(files).map(|(name, contents)| (self.view.path_of(name), contents))
    }

    /// The stream that has reached the limit, if one has.
    pub(super) fn flooded(&self) -> Option<&'static str> {
        let streams = [(&self.stdout, "standard output"), (&self.stderr, "standard error")];
        streams.into_iter().find(|(file, _)| size(file) >= MOST_OUTPUT).map(|(_, name)| name)
    }

    /// Gathers what the run left, and clears away the files that it made.
    pub(super) fn collect(&self, job: &Job<'_>) -> io::Result<Traces> {
        let (opened, mut made, mut written) = (self.view.take_opened(), Vec::new(), Vec::new());
        self.list_unknown(&self.view.root, &mut made)?;
        for path in made.iter().filter(|path| path.is_file()) {
            let Ok(contents) = File::open(path).and_then(|file| read_from(&file, 0)) else {
                continue;
            };
            if !self.given(job).any(|given| given.0 == *path && given.1.as_bytes() == contents) {
                let copied = opened.copies.iter().find(|(_, copy)| *copy == path);
                written.push((
                    copied.map_or(self.view.name_of(path), |(name, _)| name.clone()),
                    contents,
                ));
            }
        }
        let stdout = read_from(&self.stdout, 0)?;
        // Few programs notice a failed write, and a cut-off answer must not pass for theirs.
        if stdout.len().is_multiple_of(BLOCK) || job.mode == Mode::Standalone {
            tempfile::tempfile_in(&self.view.root)?.write_all(&[0; 16 * BLOCK])?;
        }
        for path in made.iter().rev() {
            fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))?;
        }
        let skipped = size(&self.stderr).saturating_sub(ERROR_BYTES);
        let mut stderr = read_from(&self.stderr, skipped)?;
        if skipped > 0 {
            stderr.drain(..memchr::memchr(b'\n', &stderr).unwrap_or(0));
        }
        let has_read_stdin = opened.stdin || (&self.stdin).stream_position()? > 0;
        Ok(Traces { stdout, stderr, written, opened, has_read_stdin })
    }

    fn list_unknown(&self, folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let (kind, path) = entry.and_then(|entry| Ok((entry.file_type()?, entry.path())))?;
            if !self.ours.contains(&path) {
                found.push(path.clone());
            }
            if kind.is_dir() {
                self.list_unknown(&path, found)?;
            }
        }
        Ok(())
    }
}

/// Where a program may write in place. A command such as `go run` also needs its caches, which lie
/// in the hidden folders of the home or in the temporary folder; but never where the user works.
fn writable(root: &Path, launch: &Launch, users_folders: &[PathBuf]) -> Vec<PathBuf> {
    let home = env::home_dir().and_then(|home| fs::read_dir(home).ok());
    let hidden = (home.into_iter().flatten().flatten())
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
    let caches = hidden.map(|entry| entry.path()).chain([env::temp_dir()]).filter(|cache| {
        launch.is_command && cache.is_dir() && !users_folders.iter().any(|it| it.starts_with(cache))
    });
    [root, Path::new("/dev"), Path::new("/proc")]
        .map(Path::to_owned)
        .into_iter()
        .chain(caches)
        .collect()
}

fn size(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

fn read_from(mut file: &File, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size(file) > offset {
        file.seek(SeekFrom::Start(offset))?;
        file.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
