//! A source file as text, and the little that must be known about it before building.

use std::ops::Range;

use encoding_rs::{EUC_KR, Encoding, WINDOWS_1252};
use regex::Regex;

use super::Language;

/// A regular expression that is written in this crate.
pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("built-in patterns are valid")
}

/// Reads UTF-8, UTF-16 with a mark, or Korean Windows' CP949. Any other encoding is read as
/// Western, which keeps ASCII code intact.
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    let text = match (Encoding::for_bom(bytes), str::from_utf8(bytes)) {
        (Some((encoding, _)), _) => encoding.decode(bytes).0,
        (None, Ok(text)) => text.into(),
        (None, Err(_)) => (EUC_KR.decode_without_bom_handling_and_without_replacement(bytes))
            .unwrap_or_else(|| WINDOWS_1252.decode(bytes).0),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) struct SourceFile {
    pub(super) text: String,
    /// The same bytes, with comments and the insides of strings turned to spaces.
    code: String,
    /// The inside of each string literal.
    pub(super) literals: Vec<Range<usize>>,
}

impl SourceFile {
    pub(super) fn new(text: String, language: Option<Language>) -> SourceFile {
        let comment = match language {
            Some(Language::Python) => r#"#.*|(?s:""".*?"""|'''.*?''')"#,
            _ => r"//.*|(?s:/\*.*?\*/)",
        };
        // Strings end with their line, so that a lifetime or a stray quote spoils no more than that.
        let token =
            pattern(&format!(r#"{comment}|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`]*)`"#));
        let (mut code, mut literals) = (text.clone().into_bytes(), Vec::new());
        for found in token.captures_iter(&text) {
            let inside = found.iter().skip(1).flatten().next().map(|it| it.range());
            let blanked = inside.clone().unwrap_or_else(|| found.get_match().range());
            code[blanked].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
            literals.extend(inside);
        }
        SourceFile { text, code: String::from_utf8_lossy(&code).into_owned(), literals }
    }

    pub(super) fn code(&self) -> &str {
        &self.code
    }

    pub(super) fn has(&self, regex: &str) -> bool {
        pattern(regex).is_match(&self.code)
    }

    pub(super) fn has_main(&self) -> bool {
        self.has(r"\bmain\s*\(")
    }

    /// Whether it defines the judge's `solution(m, n, board)`, and not just a helper of that name.
    pub(super) fn defines_solution(&self, language: Language) -> bool {
        let definition = match language {
            Language::Python => {
                r"(?m)^(?:def\s+solution\s*\(([^()]*)\)|solution\s*=\s*lambda([^:]*):)"
            }
            Language::JavaScript => {
                r"(?:function\s+solution|\bsolution\s*=\s*(?:function\s*\w*)?)\s*\(([^()]*)\)"
            }
            _ => r"\w\s+solution\s*\(([^()]*)\)[^;{()]*\{",
        };
        pattern(definition).captures_iter(&self.code).any(|found| {
            let parameters = found.iter().skip(1).flatten().next().map_or("", |it| it.as_str());
            let takes_strings = pattern(
                r"vector\s*<\s*(std::)?string\s*>|String\s*(\w+\s*)?(\[\s*\]|\.\.\.)\s*\w*\s*$",
            );
            let untyped = matches!(language, Language::Python | Language::JavaScript);
            parameters.trim().trim_end_matches(',').matches(',').count() >= 2
                && (untyped || takes_strings.is_match(parameters) || !self.has_main())
        })
    }

    /// The top-level public class, after which Java wants the file named.
    pub(super) fn public_class(&self) -> Option<&str> {
        let declaration =
            pattern(r"\bpublic\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)");
        let mut names = declaration.captures_iter(&self.code).filter_map(|found| found.get(1));
        let at_top = |before: &str| before.matches('{').count() == before.matches('}').count();
        names.find(|name| at_top(&self.code[..name.start()])).map(|name| name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_judges_signature_counts_as_a_solution() {
        for (language, text, expected) in [
            (Language::Python, "def solution(m: int, n: int, board: list[str]) -> int: pass", true),
            (Language::Python, "def solution():\n  pass", false),
            (Language::Python, "'''\ndef solution(m, n, board): pass\n'''", false),
            (Language::JavaScript, "const solution = (m, n, board) => 0", true),
            (Language::JavaScript, "// function solution(m, n, board) {}", false),
            (
                Language::Java,
                "int solution(int m, int n, String board[]) throws E {} void main() {}",
                true,
            ),
            (Language::Java, "int solution(int m, int n, String[][] b) {} void main() {}", false),
            (Language::Cpp, "int solution(int m, int n, vs board) {}", true),
            (Language::Cpp, "int solution(int m, int n, char b[30][30]) {} int main() {}", false),
        ] {
            let source = SourceFile::new(text.to_owned(), Some(language));
            assert_eq!(source.defines_solution(language), expected, "{text}");
        }
    }

    #[test]
    fn the_public_class_is_the_one_at_the_top_level() {
        let text = "/* public class A */ class B { public class C {} } public final class 사탕 {}";
        assert_eq!(
            SourceFile::new(text.to_owned(), Some(Language::Java)).public_class(),
            Some("사탕")
        );
    }
}
