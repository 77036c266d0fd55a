//! Where a test is declared, and the source around it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::tuning::values::MOST_SOURCE;
use crate::values::Literals;

/// Where a test is declared.
pub struct Place {
    /// Its whole path, from the name of its crate.
    pub test: &'static str,
    /// Its file, from the root of the workspace.
    pub file: &'static str,
    /// Its package, and the folder that was built in.
    pub package: Option<&'static str>,
    /// See `package`.
    pub root: &'static str,
}

impl Place {
    /// As the test harness knows it.
    pub(super) fn name(&self) -> &str {
        self.test.split_once("::").map_or(self.test, |(_, name)| name)
    }

    /// A test that runs from an archive is told where its package is now.
    pub(super) fn root(&self) -> PathBuf {
        let is_ours =
            env::var("CARGO_PKG_NAME").ok().is_none_or(|name| Some(&*name) == self.package);
        env::var_os("CARGO_MANIFEST_DIR")
            .filter(|_| is_ours)
            .map_or_else(|| self.root.into(), PathBuf::from)
    }

    /// Those of its own file, and of as much of `src/` as can be read quickly. The files that it names come first.
    pub(super) fn literals(&self) -> Literals {
        let root = self.root();
        let own = root.ancestors().map(|folder| folder.join(self.file)).find(|path| path.is_file());
        let text = own.as_ref().and_then(|own| fs::read_to_string(own).ok()).unwrap_or_default();
        let mut paths = Vec::new();
        add_sources(&root.join("src"), &mut paths);
        paths.retain(|path| Some(path) != own.as_ref());
        paths.sort_by_cached_key(|path| {
            let is_named =
                path.file_stem().is_some_and(|stem| text.contains(&*stem.to_string_lossy()));
            (!is_named, path.clone())
        });
        let mut room = MOST_SOURCE;
        let fits = |path: &PathBuf| {
            fs::metadata(path)
                .ok()
                .and_then(|file| room.checked_sub(file.len()))
                .map(|left| room = left)
                .is_some()
        };
        Literals::of(
            [text].into_iter().chain(
                paths.into_iter().filter(fits).filter_map(|path| fs::read_to_string(path).ok()),
            ),
        )
    }
}

fn add_sources(folder: &Path, paths: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_sources(&entry.path(), paths);
        } else if entry.path().extension().is_some_and(|extension| extension == "rs") {
            paths.push(entry.path());
        }
    }
}
