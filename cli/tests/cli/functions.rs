//! `--call`: programs that are functions.

use crate::support::{Desk, Run, can_run};

const SPEC: &str = r#"n:0..9; n*{ l:0..9 r:l..9 }; w[n]:[a"\\]{1..2}; x:0.0..9.9; k:1..1e10"#;
const CALL: &str = "f([l, r], w, x, k)";
const BRUTE: &str = "def f(spans, words, x, k):\n    return [[str(r - l), w * int(x > 0.5)] for (l, r), w in zip(spans, words) if k < 5e9]";

fn check(desk: &Desk, program: &str, spec: &str, call: &str) -> Run {
    let flags = [
        "--reference",
        "brute.py",
        "--input",
        spec,
        "--call",
        call,
        "--json",
        "--seed",
        "1",
        "--no-save",
        "--cases",
        "25",
    ];
    desk.run(&[&["check", program][..], &flags].concat())
}

#[test]
fn each_language_finds_the_types_by_itself() {
    for (file, source) in [
        ("a.py", "class Solution:\n    def f(self, s: List[List[int]], w, x, k):\n        return deque((f'{r - l}', t if x > .5 else '') for (l, r), t in zip(s, w) if k < 5e9)\nprint(Solution().f(1, 2, 3, 4))"),
        ("a.js", "var f = (s, w, x, k) => k < 5e9 ? s.map(([l, r], i) => [`${r - l}`, x > 0.5 ? w[i] : '']) : [];"),
        ("a.cpp", "class Solution { int f(int); public:
            vector<vector<string>> f(vector<vector<int>> &s, const vector<string> &w, double x, long long k) {
                vector<vector<string>> all;
                for (size_t i = 0; i < s.size() && k < 5e9; i++) all.push_back({to_string(s[i][1] - s[i][0]), x > 0.5 ? w[i] : string()});
                return all; } };"),
        ("a.java", r#"class Solution { public List<String[]> f(int[][] s, List<String> w, double x, long k) {
                List<String[]> all = new ArrayList<>();
                for (int i = 0; i < s.length && k < 5e9; i++) all.add(new String[] {"" + (s[i][1] - s[i][0]), x > 0.5 ? w.get(i) : ""});
                return all; } }"#),
    ] {
        if can_run(file) {
            let desk = Desk::new();
            check(desk.write("brute.py", BRUTE).write(file, source), file, SPEC, CALL).expect("agree");
        }
    }
}

#[test]
fn a_report_shows_the_call() {
    if can_run("a.py") {
        let desk = Desk::new();
        desk.write("brute.py", "def best(a, k): return max(a) / k")
            .write("a.py", "def best(a, k): return a[0] / k");
        let found = &check(&desk, "a.py", "n,k:1..9; n*{ a:0..9 }", "best(a,k)")
            .expect("wrong-answer")["counterexample"];
        assert_eq!(
            [&found["call"], &found["expected"], &found["actual"]],
            ["best([0, 1], 1)", "1\n", "0\n"]
        );
    }
}

#[test]
fn a_call_that_cannot_mean_anything_is_an_error() {
    if can_run("a.py") {
        let desk = Desk::new();
        desk.write("brute.py", "def f(a): a.sort()").write("a.py", "def f(a): a.reverse()");
        let spec = "n:1..9; a[n]:0..9";
        for (run, cause) in [
            (check(&desk, "a.py", spec, "f(a)"), "neither function returned anything"),
            (check(&desk, "a.py", spec, "f(a, n)"), "match its parameters"),
            (check(&desk, "a.py", spec, "g(a)"), "there is no function g"),
            (check(&desk, "a.py", spec, "f(b)"), "no name `b`"),
            (desk.check("a.py", "--reference brute.py --input n:1..9"), "add --call 'f("),
        ] {
            let message = run.expect("error")["message"].to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
