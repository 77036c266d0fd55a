//! The languages that can be built, and how a file's name tells them.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    C,
    Cpp,
    Java,
    JavaScript,
    Rust,
    Go,
    Kotlin,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Language> {
        let extension = path.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "c" => Language::C,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Language::Cpp,
            "py" | "py3" => Language::Python,
            "java" => Language::Java,
            "js" | "cjs" | "mjs" => Language::JavaScript,
            "rs" => Language::Rust,
            "go" => Language::Go,
            "kt" => Language::Kotlin,
            _ => return None,
        })
    }

    /// Whether it is built to machine code that can have overflow checks.
    pub(crate) fn is_native(self) -> bool {
        matches!(self, Language::C | Language::Cpp | Language::Rust)
    }
}
