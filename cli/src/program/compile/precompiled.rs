//! `bits/stdc++.h`, compiled once. It takes most of the time of a contest program's build.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use twincheck::__private::support::lock;

use super::Unit;
use super::tool::listed_files;
use crate::program::ProgramError;
use crate::program::cache::{Built, cached, write};
use crate::program::function::pattern;

/// GCC looks for this before the header itself, in each folder that it searches.
const PRODUCT: &str = "bits/stdc++.h.gch";
const SOURCE: &str = "all.h";
const LISTING: &str = "listing";

/// Anything before the header, such as a `#pragma` or a `#define`, may change what it means.
pub(super) fn starts_with_header(source: &str) -> bool {
    let comment = r"//[^\n\\]*\n|/\*(?:[^*]|\*+[^*/])*\*+/";
    pattern(&format!(r"\A(?:\s|{comment})*#\s*include\s*<bits/stdc\+\+\.h>")).is_match(source)
}

/// The header of a `compiler` that has all the flags of the program.
pub(super) struct Header<'a> {
    pub(super) unit: &'a Unit<'a>,
    pub(super) compiler: &'a dyn Fn() -> Command,
    /// What tells that compiler from any other.
    pub(super) identity: &'a str,
}

impl Header<'_> {
    /// A folder to search first, for a program that reads these `files`, with their contents.
    /// `None` if the header would be made of others.
    pub(super) fn folder(&self, files: &BTreeMap<PathBuf, Vec<u8>>) -> Option<Built> {
        // The programs of one problem are built at once, and would each make it.
        static ALONE: Mutex<()> = Mutex::new(());
        let _alone = lock(&ALONE);
        let searched = ["CPATH", "CPLUS_INCLUDE_PATH"].map(std::env::var_os);
        let settings = format!("{} {:?} {searched:?}", self.identity, (self.compiler)());
        let list = |folder: &Path| {
            write(&folder.join(LISTING), self.run(folder, &["-M".into(), "-MP".into()])?)
        };
        let listing = cached(&[settings.as_bytes()], LISTING, list).ok()?;
        let own = listed_files(&fs::read_to_string(listing.path().join(LISTING)).ok()?);
        let contents = own.iter().map(|file| Some(&files.get(file)?[..]));
        let ingredients: Vec<&[u8]> =
            contents.chain([Some(settings.as_bytes())]).collect::<Option<_>>()?;
        let compile = |folder: &Path| {
            fs::create_dir_all(folder.join("bits")).map_err(ProgramError::NoFolder)?;
            self.run(folder, &["-o".into(), folder.join(PRODUCT).into()]).map(drop)
        };
        cached(&ingredients, PRODUCT, compile).ok()
    }

    fn run(&self, folder: &Path, arguments: &[OsString]) -> Result<String, ProgramError> {
        let source = folder.join(SOURCE);
        write(&source, "#include <bits/stdc++.h>\n")?;
        self.unit.step(
            (self.compiler)().args(["-x", "c++-header"]).arg(&source).args(arguments),
            &source,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_may_come_before_the_header() {
        let header = "#include <bits/stdc++.h>\nint main() {}";
        for (start, is_first) in [
            ("", true),
            ("// a\n/* b\n*/ ", true),
            ("#define _GLIBCXX_DEBUG\n", false),
            ("/* a */\n#pragma GCC target(\"avx2\")\n/* b */\n", false),
            ("// ", false),
        ] {
            assert_eq!(starts_with_header(&format!("{start}{header}")), is_first, "{start}");
        }
    }
}
