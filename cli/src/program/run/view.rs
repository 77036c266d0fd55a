//! The files as a program sees them. Its input can stand under any name, it may read the files
//! beside its source, and what it writes outside its scratch folder goes to a private copy.
//!
//! A file's *name* is relative to the working folder if the program got there from that folder,
//! and absolute otherwise. So it means the same in every scratch folder.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux shows what is opened"))]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::{io, mem};

use twincheck::__private::support::lock;

use super::wiring::Wiring;

const STDIN_PATHS: [&str; 3] = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];
/// A run that opens more files than this is not looking for its input.
const MOST_READS: usize = 10_000;

#[derive(Clone, Copy, Default)]
pub(super) struct Access {
    pub(super) reads: bool,
    pub(super) writes: bool,
    pub(super) appends: bool,
    pub(super) truncates: bool,
    pub(super) creates: bool,
}

pub(super) enum Answer {
    Proceed,
    Missing,
    Instead(io::Result<File>),
}

/// What one run has opened.
#[derive(Default)]
pub(super) struct Opened {
    /// False where the system does not tell.
    pub(super) is_known: bool,
    pub(super) stdin: bool,
    /// Each name that it tried to read, and whether there was such a file.
    pub(super) reads: BTreeMap<PathBuf, bool>,
    /// Each name that it could not write in place, and the copy that it got.
    pub(super) copies: BTreeMap<PathBuf, PathBuf>,
}

pub(super) struct View {
    pub(super) root: PathBuf,
    pub(super) work: PathBuf,
    /// The file that holds the case.
    pub(super) input: PathBuf,
    pub(super) wiring: Wiring,
    /// The folders in which a relative name is looked up if the working folder lacks it.
    pub(super) users_folders: Vec<PathBuf>,
    pub(super) writable: Vec<PathBuf>,
    pub(super) opened: Mutex<Opened>,
}

impl View {
    fn opened(&self) -> MutexGuard<'_, Opened> {
        lock(&self.opened)
    }

    /// What has been opened since the last call.
    pub(super) fn take_opened(&self) -> Opened {
        mem::take(&mut self.opened())
    }

    pub(super) fn path_of(&self, name: &Path) -> PathBuf {
        normalized(&self.work.join(name))
    }

    pub(super) fn name_of(&self, path: &Path) -> PathBuf {
        let target = normalized(path);
        if !path.starts_with(&self.root) {
            return target;
        }
        let shared = |folder: &Path| target.strip_prefix(folder).ok();
        let (climbs, rest) = (self.work.ancestors().enumerate())
            .find_map(|(climbs, folder)| Some((climbs, shared(folder)?)))
            .unwrap_or((0, &target));
        std::iter::repeat_n(Component::ParentDir, climbs).chain(rest.components()).collect()
    }

    /// What to do about a program that opens the absolute `path`.
    pub(super) fn open(&self, path: &Path, access: Access) -> Answer {
        let (name, opened) = (self.name_of(path), &mut *self.opened());
        opened.is_known = true;
        opened.stdin |= STDIN_PATHS.iter().any(|stdin| name == Path::new(stdin));
        if let Some(copy) = opened.copies.get(&name) {
            return Answer::Instead(open(copy, access));
        }
        let real = self.real_file(path, &name);
        // Whatever else is in the scratch folder, the program has put there itself.
        let is_its_own = real.as_deref() == Some(path)
            && normalized(path).starts_with(&self.root)
            && !self.wiring.inputs.contains(&name);
        if access.reads && !access.truncates && !is_its_own && opened.reads.len() < MOST_READS {
            opened.reads.entry(name.clone()).or_insert(real.is_some());
        }
        let is_in_place = real.as_ref().is_none_or(|real| real == path);
        match real {
            None if !access.creates && path.is_file() => Answer::Missing,
            None if !access.creates => Answer::Proceed,
            _ if is_in_place && (!access.writes || self.may_write(path)) => Answer::Proceed,
            Some(real) if !access.writes => Answer::Instead(File::open(real)),
            real => {
                let copy = self.root.join(format!(".copy{}", opened.copies.len()));
                let kept = real.filter(|_| access.reads && !access.truncates);
                let made =
                    kept.map_or(Ok(Vec::new()), fs::read).and_then(|bytes| fs::write(&copy, bytes));
                let file = made.and_then(|()| open(&copy, access));
                opened.copies.insert(name, copy);
                Answer::Instead(file)
            }
        }
    }

    /// Where the file that the program would find under `name` really is.
    fn real_file(&self, path: &Path, name: &Path) -> Option<PathBuf> {
        let is_among = |names: &[PathBuf]| names.iter().any(|it| it == name);
        if name.is_absolute() && is_among(&self.wiring.inputs) {
            return Some(self.input.clone());
        }
        let lent = self
            .users_folders
            .iter()
            .filter(|_| name.is_relative())
            .map(|folder| folder.join(name));
        let own = path.exists().then(|| path.to_owned());
        let is_hidden = is_among(&self.wiring.hidden);
        own.filter(|_| !is_hidden || normalized(path).starts_with(&self.root))
            .or_else(|| lent.filter(|_| !is_hidden).find(|path| path.is_file()))
    }

    fn may_write(&self, path: &Path) -> bool {
        let target = normalized(path);
        self.writable.iter().any(|folder| target.starts_with(folder))
            && path.parent().is_some_and(Path::is_dir)
            || path.is_dir()
    }
}

fn open(path: &Path, access: Access) -> io::Result<File> {
    let Access { reads, writes, appends, truncates, .. } = access;
    let mut options = File::options();
    options.read(reads).write(writes).append(writes && appends);
    options.truncate(writes && truncates && !appends).open(path)
}

/// `path` with `.` and `..` worked out.
pub(super) fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() || normal.has_root() => {
                normal.pop();
            }
            component => normal.push(component),
        }
    }
    normal
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const READ: Access =
        Access { reads: true, writes: false, appends: false, truncates: false, creates: false };
    const WRITE: Access =
        Access { reads: false, writes: true, appends: false, truncates: true, creates: true };

    /// A view from `top/root/work` of `top/home`, which holds `a`, `b` and `c`.
    fn view(top: &Path) -> View {
        let (root, home) = (top.join("root"), top.join("home"));
        fs::create_dir_all(root.join("work")).and(fs::create_dir(&home)).unwrap();
        ["a", "b", "c"].iter().for_each(|name| fs::write(home.join(name), name).unwrap());
        fs::write(root.join("case"), "case").unwrap();
        let wiring = Wiring {
            inputs: vec![home.join("b")],
            hidden: vec![home.join("c")],
            ..Wiring::default()
        };
        let (work, input, writable) = (root.join("work"), root.join("case"), vec![root.clone()]);
        View {
            root,
            work,
            input,
            wiring,
            users_folders: vec![home],
            writable,
            opened: Mutex::default(),
        }
    }

    fn read(view: &View, name: &str) -> String {
        match view.open(&view.work.join(name), READ) {
            Answer::Instead(file) => io::read_to_string(file.unwrap()).unwrap(),
            Answer::Missing => "missing".to_owned(),
            Answer::Proceed => "as it is".to_owned(),
        }
    }

    #[test]
    fn files_are_lent_replaced_or_hidden() {
        let top = tempfile::tempdir().unwrap();
        let view = view(top.path());
        let home = |name: &str| top.path().join("home").join(name).display().to_string();
        let seen = ["a", &home("a"), &home("b"), &home("c"), "../d"].map(|name| read(&view, name));
        assert_eq!(seen, ["a", "as it is", "case", "missing", "as it is"]);
        let reads = view.take_opened().reads;
        assert_eq!((reads[Path::new("a")], reads[Path::new("../d")]), (true, false));
    }

    #[test]
    fn a_write_outside_goes_to_a_copy_that_lasts_for_one_run() {
        let top = tempfile::tempdir().unwrap();
        let (view, own) = (view(top.path()), top.path().join("home/a"));
        let Answer::Instead(Ok(mut file)) = view.open(&own, WRITE) else { panic!("no copy") };
        file.write_all(b"new").unwrap();
        assert_eq!(read(&view, own.to_str().unwrap()), "new");
        assert_eq!(fs::read_to_string(&own).unwrap(), "a");
        view.take_opened();
        assert_eq!(read(&view, own.to_str().unwrap()), "as it is");
    }
}
