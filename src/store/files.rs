//! Files that are named after their contents.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::support::fingerprint;

#[derive(Debug, thiserror::Error)]
#[error("cannot write to {}: {error}", folder.display())]
pub struct Unwritable {
    folder: PathBuf,
    error: io::Error,
}

/// Writes `text` into `folder` under a name made from it. No existing file is ever changed.
pub fn save(folder: &Path, extension: &str, text: &str) -> Result<PathBuf, Unwritable> {
    let write = || -> io::Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let mut number = fingerprint(text.as_bytes()) as u32;
        loop {
            let path = folder.join(format!("{number:08x}.{extension}"));
            match File::create_new(&path) {
                Ok(mut file) => {
                    // Half a file would be replayed as if it were whole.
                    let written = file.write_all(text.as_bytes());
                    return written.inspect_err(|_| drop(fs::remove_file(&path))).map(|()| path);
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) => {
                    return Ok(path);
                }
                Err(_) => number = number.wrapping_add(1),
            }
        }
    };
    write().map_err(|error| Unwritable { folder: folder.to_owned(), error })
}

/// The files in `folder` with this extension, by name.
pub fn list(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = (entries.map(|entry| entry.path()))
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    paths.sort();
    paths
}

/// `name` with whatever is unsafe in a file name replaced.
pub fn file_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_never_overwrites() {
        let folder = tempfile::tempdir().unwrap();
        let first = save(folder.path(), "in", "1 2\n").unwrap();
        assert_eq!(save(folder.path(), "in", "1 2\n").unwrap(), first);

        fs::write(&first, "edited").unwrap();
        let second = save(folder.path(), "in", "1 2\n").unwrap();
        assert_eq!(fs::read_to_string(first).unwrap(), "edited");
        assert_eq!(fs::read_to_string(second).unwrap(), "1 2\n");
    }
}
