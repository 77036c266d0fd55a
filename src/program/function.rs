//! Whether a source file is a `solution` function, for the one judge that calls such a thing.

use regex::Regex;

use super::Language;

/// A regular expression that is written in this crate.
pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("built-in patterns are valid")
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
            code[blanked.range()].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
        }
        Code(String::from_utf8_lossy(&code).into_owned())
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
        let has_main = pattern(r"\bmain\s*\(").is_match(&self.0);
        pattern(definition).captures_iter(&self.0).any(|found| {
            let parameters = found.iter().skip(1).flatten().next().map_or("", |it| it.as_str());
            let takes_strings = pattern(
                r"vector\s*<\s*(std::)?string\s*>|String\s*(\w+\s*)?(\[\s*\]|\.\.\.)\s*\w*\s*$",
            );
            let untyped = matches!(language, Language::Python | Language::JavaScript);
            parameters.trim().trim_end_matches(',').matches(',').count() >= 2
                && (untyped || takes_strings.is_match(parameters) || !has_main)
        })
    }

    /// Where JavaScript tries its `solution` out at the top level, last first.
    pub(super) fn trial_calls(&self) -> Vec<usize> {
        let is_at_top = |&start: &usize| {
            let before = &self.0[..start];
            before.matches(['{', '(']).count() == before.matches(['}', ')']).count()
        };
        let call = pattern(r"(?m)^(console\.log\([^;(]*)?solution\s*\(");
        let starts: Vec<usize> = call.find_iter(&self.0).map(|it| it.start()).collect();
        starts.into_iter().rev().filter(is_at_top).collect()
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
            assert_eq!(Code::new(text, language).defines_solution(language), expected, "{text}");
        }
    }
}
