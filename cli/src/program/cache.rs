//! Finished builds, kept under a hash of all that went into them.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::ProgramError;

/// Holds a hash of the rest of a build. A power cut or a cleaner may empty or delete some of its files,
/// and the program would be blamed for that.
const DIGEST_FILE: &str = ".digest";

/// A build's folder, which lasts at least as long as this value.
pub(crate) enum Built {
    Cached(PathBuf),
    Temporary(TempDir),
}

impl Built {
    pub(crate) fn path(&self) -> &Path {
        match self {
            Built::Cached(path) => path,
            Built::Temporary(folder) => folder.path(),
        }
    }
}

fn root() -> Option<PathBuf> {
    let standard = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("twincheck"));
    let root = std::env::var_os("TWINCHECK_CACHE_DIR").map(PathBuf::from).or_else(standard)?;
    fs::create_dir_all(&root).ok()?;
    std::path::absolute(root).ok()
}

/// A folder that `build` fills anew each time, for a build whose ingredients are not all known.
pub(super) fn uncached(
    build: impl FnOnce(&Path) -> Result<(), ProgramError>,
) -> Result<Built, ProgramError> {
    let folder = (root().and_then(|root| tempfile::tempdir_in(root).ok()))
        .map_or_else(tempfile::tempdir, Ok)
        .map_err(ProgramError::NoFolder)?;
    build(folder.path())?;
    Ok(Built::Temporary(folder))
}

/// The folder that `build` fills from these `ingredients`, reused if it holds `product` and is intact.
pub(super) fn cached(
    ingredients: &[&[u8]],
    product: &str,
    build: impl FnOnce(&Path) -> Result<(), ProgramError>,
) -> Result<Built, ProgramError> {
    let mut hash = Sha256::new_with_prefix([env!("CARGO_PKG_VERSION"), DIGEST_FILE].concat());
    for ingredient in ingredients {
        hash.update(Sha256::digest(ingredient));
    }
    let home = root().map(|root| root.join(format!("{:.32x}", hash.finalize())));
    if let Some(home) = home.as_ref().filter(|home| home.exists()) {
        if home.join(product).exists()
            && fs::read_to_string(home.join(DIGEST_FILE)).ok() == Some(digest(home))
        {
            return Ok(Built::Cached(home.clone()));
        }
        // It goes aside first, so that no other run sees half of it.
        let _ = uncached(|trash| {
            let _ = fs::rename(home, trash.join("damaged"));
            Ok(())
        });
    }
    // Built aside and renamed, so that no other run sees half a build.
    let built = uncached(build)?;
    write(&built.path().join(DIGEST_FILE), digest(built.path()))?;
    Ok(match home {
        Some(home) if fs::rename(built.path(), &home).is_ok() => Built::Cached(home),
        _ => built,
    })
}

fn digest(folder: &Path) -> String {
    let mut paths = Vec::from_iter(
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()),
    );
    paths.sort();
    let mut hash = Sha256::new();
    for path in paths.iter().filter(|path| !path.ends_with(DIGEST_FILE)) {
        hash.update(path.file_name().unwrap_or_default().as_encoded_bytes());
        hash.update(if path.is_dir() {
            digest(path).into()
        } else {
            fs::read(path).unwrap_or_default()
        });
    }
    format!("{:x}", hash.finalize())
}

/// A folder that holds just this file. Its path stays the same, so builds that use it are reused.
pub(super) fn stored(name: &str, contents: &[u8]) -> Result<Built, ProgramError> {
    cached(&[name.as_bytes(), contents], name, |folder| write(&folder.join(name), contents))
}

/// A folder that holds just this header and an empty folder `sub`, from which `../` leads to it too.
pub(crate) fn stored_header(name: &str, contents: &str) -> Result<Built, ProgramError> {
    cached(&[b"header", name.as_bytes(), contents.as_bytes()], "sub", |folder| {
        fs::create_dir(folder.join("sub")).map_err(ProgramError::NoFolder)?;
        write(&folder.join(name), contents)
    })
}

pub(super) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), ProgramError> {
    fs::write(path, contents)
        .map_err(|error| ProgramError::Unwritable { path: path.to_owned(), error })
}
