//! Finished builds, kept under a hash of all that went into them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::ProgramError;
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// A build's folder, which lasts at least as long as this value.
pub(super) enum Built {
    Cached(PathBuf),
    /// The cache could not be written.
    Temporary(TempDir),
}

impl Built {
    pub(super) fn path(&self) -> &Path {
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

/// The folder that `build` fills from these `ingredients`, reused if it exists and holds `product`.
pub(super) fn cached(
    ingredients: &[&[u8]],
    product: &str,
    build: impl FnOnce(&Path) -> Result<(), ProgramError>,
) -> Result<Built, ProgramError> {
    let mut hash = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
    for ingredient in ingredients {
        hash.update(Sha256::digest(ingredient));
    }
    let root = root();
    let home = root.as_ref().map(|root| root.join(format!("{:.32x}", hash.finalize())));
    if let Some(home) = home.as_ref().filter(|home| home.join(product).exists()) {
        return Ok(Built::Cached(home.clone()));
    }
    // Built aside and renamed, so that no other run sees half a build.
    let folder = (root.and_then(|root| tempfile::tempdir_in(root).ok()))
        .map_or_else(tempfile::tempdir, Ok)
        .map_err(ProgramError::NoFolder)?;
    build(folder.path())?;
    Ok(match home {
        Some(home) if fs::rename(folder.path(), &home).is_ok() => Built::Cached(home),
        _ => Built::Temporary(folder),
    })
}
