//! Programs that are functions: how to tell one.

use std::fs;
use std::path::Path;

use regex::Regex;

use super::Language;
use super::text::decode_file;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    pub(crate) name: String,
    pub(crate) parameters: usize,
}

/// A regular expression that is written in this crate.
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("built-in patterns are valid")
}

/// Advice for a source that defines a function, and seems to read no input.
pub(crate) fn call_hint(path: &Path) -> Option<String> {
    let language = Language::of(path)?;
    let Code(code) = Code::new(&decode_file(&fs::read(path).ok()?), language);
    let definition = match language {
        Language::Python => r"\bdef\s+([^\W_]\w*)\s*\(",
        Language::JavaScript => {
            r"\bfunction\s+(\w+)|(\w+)\s*=\s*(?:function\b|\([^()]*\)\s*=>)|class\s+Solution\s*\{\s*(\w+)"
        }
        Language::Cpp | Language::Java => r"[\w>\]&*]\s+(\w+)\s*\([^()]*\)[\w\s]*\{",
        Language::C | Language::Rust | Language::Go | Language::Kotlin => return None,
    };
    let reads_input = pattern(
        r"\bmain\s*\(|\binput\s*\(|\bopen\s*\(|stdin|[rR]ead(File|line|Line)|fileinput|os\.read",
    );
    let definition = pattern(definition);
    let names = || {
        definition
            .captures_iter(&code)
            .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
    };
    let name = names()
        .find(|&name| name == "solution")
        .or_else(|| names().next())
        .filter(|_| !reads_input.is_match(&code))?;
    let path = path.display();
    Some(format!(
        "{path} defines `{name}` and reads no input. To check that function, add --call '{name}(a, b)' with names from the spec."
    ))
}

/// A source file's bytes, with comments and the insides of strings turned to spaces.
pub(super) struct Code(String);

impl Code {
    pub(super) fn new(text: &str, language: Language) -> Code {
        let comment = match language {
            Language::Python => r#"#.*|(?s:""".*?"""|'''.*?''')"#,
            _ => r"//.*|(?s:/\*.*?\*/)",
        };
        // Strings end with their line, so that a lifetime or a stray quote spoils no more than that.
        let token =
            pattern(&format!(r#"{comment}|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`]*)`"#));
        let mut code = text.as_bytes().to_vec();
        for found in token.captures_iter(text) {
            let blanked = found.iter().skip(1).flatten().next().unwrap_or(found.get_match());
            code[blanked.range()]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
        }
        Code(String::from_utf8_lossy(&code).into_owned())
    }

    pub(super) fn has_class_solution(&self) -> bool {
        pattern(r"\b(class|struct)\s+Solution\b").is_match(&self.0)
    }

    /// The judge's `solution(m, n, board)`, if it defines that and not just a helper of that name.
    pub(super) fn blocks_function(&self, language: Language) -> Option<Signature> {
        let definition = match language {
            Language::Python => {
                r"(?m)^(?:def\s+solution\s*\(([^()]*)\)|solution\s*=\s*lambda([^:]*):)"
            }
            Language::JavaScript => {
                r"(?:function\s+solution|\bsolution\s*=\s*(?:function\s*\w*)?)\s*\(([^()]*)\)"
            }
            _ => r"\w\s+solution\s*\(([^()]*)\)[^;{()]*\{",
        };
        let has_main = pattern(r"\bmain\s*\(").is_match(&self.0);
        let is_defined = pattern(definition).captures_iter(&self.0).any(|found| {
            let parameters =
                found.iter().skip(1).flatten().next().map_or("", |group| group.as_str());
            let takes_strings = pattern(
                r"vector\s*<\s*(std::)?string\s*>|String\s*(\w+\s*)?(\[\s*\]|\.\.\.)\s*\w*\s*$",
            );
            let untyped = matches!(language, Language::Python | Language::JavaScript);
            parameters.trim().trim_end_matches(',').matches(',').count() >= 2
                && (untyped || takes_strings.is_match(parameters) || !has_main)
        });
        is_defined.then(|| Signature { name: "solution".to_owned(), parameters: 3 })
    }

    /// Where JavaScript tries the function `name` out at the top level, last first. A bare call with nothing
    /// but numbers is not among those, since it may be there to fill a table.
    pub(super) fn trial_calls(&self, name: &str) -> Vec<usize> {
        let is_at_top = |&start: &usize| {
            let before = &self.0[..start];
            before.matches(['{', '(']).count() == before.matches(['}', ')']).count()
        };
        let call =
            pattern(&format!(r"(?m)^(console\.log\([^;(]*)?(new Solution\(\)\.)?{name}\s*\("));
        let starts: Vec<usize> = call.find_iter(&self.0).map(|found| found.start()).collect();
        let warm_up = pattern(&format!(r#"^{name}\s*\([^\[\]"'`\n]*\)"#));
        starts
            .into_iter()
            .rev()
            .filter(is_at_top)
            .filter(|&start| !warm_up.is_match(&self.0[start..]))
            .collect()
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
            assert_eq!(
                Code::new(text, language).blocks_function(language).is_some(),
                expected,
                "{text}"
            );
        }
    }
}
