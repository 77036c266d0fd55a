//! The environment of a program. A judge has none of the user's, and a variable such as
//! `PYTHONUNBUFFERED` or `DEBUG` could hide a bug or fake one.

use std::env;
use std::ffi::OsString;

use super::{Role, variables};

/// Variables that end like this say where things are installed, which a program needs to start.
const KEPT_ENDINGS: [&str; 9] =
    ["PATH", "HOME", "ROOT", "_DIR", "PREFIX", "_VERSION", "_TOOLCHAIN", "USER", "VIRTUAL_ENV"];
const SET: [(&str, &str); 3] = [
    ("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }),
    ("ONLINE_JUDGE", "1"),
    // Node would otherwise open files where we cannot see it.
    ("UV_USE_IO_URING", "0"),
];

pub(super) fn for_role(role: Role) -> impl Iterator<Item = (OsString, OsString)> {
    let is_kept = move |name: &str| {
        role == Role::Generator || KEPT_ENDINGS.iter().any(|ending| name.ends_with(ending))
    };
    let kept =
        env::vars_os().filter(move |(name, _)| is_kept(&name.to_string_lossy().to_uppercase()));
    variables(&SET).into_iter().chain(kept)
}
