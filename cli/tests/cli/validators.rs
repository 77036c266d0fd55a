//! A testlib validator as the source of inputs, and generators that shrink.

use serde_json::Value;

use crate::support::{Desk, can_run};

const SUM: &str = "input()\nprint(sum(map(int, input().split())))";
const ARRAY: &str = r#"int n = inf.readInt(1, 100000, "n"); inf.readEoln();
    inf.readInts(n, -1000, 1000, "a"); inf.readEoln();"#;

fn desk_with(checks: &str) -> Desk {
    let desk = Desk::new();
    let main = format!(
        "int main(int c, char **v) {{ registerValidation(c, v);\n{checks}\ninf.readEof(); }}"
    );
    desk.write("validator.cpp", format!("#include \"testlib.h\"\nusing namespace std;\n{main}"));
    desk
}

/// The input that is reported for a program that is wrong just where `is_bug`, in Python over `lines`.
fn shrunk(checks: &str, is_bug: &str) -> Value {
    shrunk_with("", checks, is_bug)
}

fn shrunk_with(more: &str, checks: &str, is_bug: &str) -> Value {
    let desk = desk_with(checks);
    desk.write(
        "wrong.py",
        format!("lines = open(0).read().splitlines()\nprint(int(bool({is_bug})))"),
    );
    let run = desk.write("zero.py", "print(0)").check(
        "wrong.py",
        &format!("--reference zero.py --validator validator.cpp --cases 2000 {more}"),
    );
    run.expect("wrong-answer")["counterexample"]["input"].clone()
}

#[test]
fn a_tree_is_drawn_and_shrunk_from_its_checks() {
    if can_run("a.cpp") {
        let tree = r#"int n = inf.readInt(2, 100000); inf.readEoln();
            vector<int> root(n + 1);
            for (int v = 1; v <= n; v++) root[v] = v;
            function<int(int)> find = [&](int v) { return root[v] == v ? v : root[v] = find(root[v]); };
            for (int i = 1; i < n; i++) {
                int u = inf.readInt(1, n); inf.readSpace();
                int v = inf.readInt(1, n); inf.readEoln();
                ensure(find(u) != find(v));
                root[find(u)] = find(v);
            }"#;
        let input = shrunk(tree, "int(lines[0]) >= 40");
        assert_eq!(input.as_str().unwrap().lines().next(), Some("40"));
    }
}

#[test]
fn a_length_that_is_checked_later_follows_its_count() {
    if can_run("a.cpp") {
        let word = r#"int n = inf.readInt(1, 100000); inf.readEoln();
            string s = inf.readLine("[a-c]{1,100000}");
            ensuref(int(s.size()) == n, "the length is %d", int(s.size()));"#;
        assert_eq!(shrunk(word, "'cb' in lines[1]"), "2\ncb\n");
    }
}

#[test]
fn a_loop_that_a_word_ends_is_run_and_cut() {
    if can_run("a.cpp") {
        let commands = r#"for (string word; (word = inf.readToken()) != "END"; inf.readEoln()) {
                ensure(word == "push" || word == "pop");
                if (word == "push") inf.readSpace(), inf.readInt(1, 99);
            }
            inf.readEoln();"#;
        assert_eq!(shrunk(commands, "lines.count('pop') > 1"), "pop\npop\nEND\n");
    }
}

#[test]
fn tests_that_run_until_two_zeros_have_counts_of_their_own() {
    if can_run("a.cpp") {
        let tests = "while (true) {
                int n = inf.readInt(0, 1000000); inf.readSpace();
                int m = inf.readInt(0, 1000000); inf.readEoln();
                if (n + m == 0) break;
                for (int i = 0; i < n + m; i++) inf.readInt(1, 9), inf.readEoln();
            }";
        // Only the second search makes one test of two, and a busy machine must not cut it short.
        let input = shrunk_with("--shrink-time 5m", tests, "lines.count('7') > 1");
        assert_eq!(input, "0 2\n7\n7\n0 0\n");
    }
}

#[test]
fn few_inputs_are_exhausted_and_only_legal_ones_run() {
    if can_run("a.cpp") {
        let desk = desk_with(
            "int l = inf.readInt(1, 6); inf.readSpace(); ensure(l < inf.readInt(1, 6)); inf.readEoln();",
        );
        desk.write("less.py", "l, r = input().split()\nprint(l < r)")
            .write("true.py", "print(True)");
        let report =
            desk.check("less.py", "--reference true.py --validator validator.cpp").expect("agree");
        assert_eq!((&report["distinct"], &report["exhausted"]), (&15.into(), &true.into()));
    }
}

#[test]
fn a_validator_shrinks_a_file_and_a_generators_output_and_feeds_gen() {
    if can_run("a.cpp") {
        let desk = desk_with(ARRAY);
        desk.write("sum.py", SUM)
            .write("wrong.py", "input()\nprint(sum(min(int(a), 499) for a in input().split()))");
        let numbers: Vec<String> = (0..5000).map(|it| (it % 2000 - 1000).to_string()).collect();
        desk.write("big.in", format!("\u{feff}5000\r\n{} \r\n\r\n", numbers.join(" ")));
        desk.write("gen.sh", "echo 3; echo -7 900 $(($1 % 1000))").write("bad.in", "2\n1 1001\n");
        let check = |more: &str| {
            desk.check("wrong.py", &format!("--reference sum.py --validator validator.cpp {more}"))
        };
        assert_eq!(
            check("--from big.in").expect("wrong-answer")["counterexample"]["input"],
            "1\n500\n"
        );
        assert!(
            check("--from bad.in").expect("error")["message"]
                .as_str()
                .unwrap()
                .contains("line 2 should have an integer from -1000 to 1000")
        );

        let generated = desk.run(&[
            "check",
            "wrong.py",
            "--json",
            "--reference",
            "sum.py",
            "--validator",
            "validator.cpp",
            "--generator",
            "sh gen.sh",
        ]);
        assert_eq!(generated.expect("wrong-answer")["counterexample"]["input"], "1\n500\n");
        let largest = desk.run(&["gen", "--validator", "validator.cpp", "--largest"]).out;
        assert_eq!(largest.split_whitespace().count(), 100_001);
    }
}

#[test]
fn the_real_header_has_the_last_word() {
    if can_run("a.cpp") {
        let desk = desk_with("inf.readInt(1, 9); inf.readEoln();");
        let stricter = "#ifndef _TESTLIB_H_\n#include <cstdio>\n#include <cstdlib>\nnamespace std {}\n#define registerValidation(...)
            struct { void readInt(int, int) { if (getchar() < '7') exit(3); } void readEoln() {} void readEof() {} } inf;\n#endif\n";
        desk.write("testlib.h", stricter)
            .write("wrong.py", "print(1)")
            .write("zero.py", "print(0)");
        let report = desk
            .check("wrong.py", "--reference zero.py --validator validator.cpp")
            .expect("wrong-answer");
        assert_eq!(report["counterexample"]["input"], "7\n");
    }
}

#[test]
fn a_validator_that_gives_no_inputs_says_why_and_still_filters() {
    if can_run("a.cpp") {
        let desk = desk_with(
            r#"long long n = inf.readInt(1, 1e9); inf.readEoln(); ensuref(n * n % 1000000007 == 670592745, "too rare");"#,
        );
        desk.write("odd.py", "assert int(input()) % 2").write("one.py", "print(1)");
        let check =
            |more: &str| desk.check("odd.py", &format!("--reference one.py --validator {more}"));
        for (validator, cause) in
            [("validator.cpp", "too rare"), ("odd.py", "not C++ that uses testlib.h")]
        {
            let message = check(validator).expect("error")["message"].to_string();
            assert!(message.contains(cause) && message.contains("filter"), "{message}");
        }
        assert_eq!(
            check("odd.py --input n:2..9").expect("wrong-answer")["counterexample"]["input"],
            "3\n"
        );
    }
}

#[test]
fn a_python_generator_shrinks_to_what_it_could_print() {
    if can_run("a.py") {
        let desk = Desk::new();
        let generator = "import random, sys\nrng = random.Random(int(sys.argv[1]))\nn = rng.randint(2, 300)
a = [2 * rng.randrange(5, 10**30) for _ in range(n)]\nrandom.shuffle(a)\nprint(n, rng.choice('xy'), *random.sample(range(3), 2))\nprint(*a)";
        desk.write("gen.py", generator).write("sum.py", SUM);
        desk.write("wrong.py", "input()\nprint(sum(map(int, input().split()[:3])))");
        let report =
            desk.check("wrong.py", "--reference sum.py --generator gen.py").expect("wrong-answer");
        assert_eq!(report["counterexample"]["input"], "4 x 0 1\n10 12 14 16\n");
    }
}

/// The report on a program that hangs just where `is_slow`, in Python over `lines`.
fn timed_out(checks: &str, is_slow: &str) -> Value {
    let desk = desk_with(checks);
    let source =
        format!("lines = [line.split() for line in open(0)]\nwhile {is_slow}: pass\nprint(1)");
    let run = desk
        .write("slow.py", source)
        .check("slow.py", "--validator validator.cpp --timeout 300ms --cases 400");
    run.expect("timeout")["counterexample"].clone()
}

#[test]
fn two_counts_are_both_large_though_a_range_may_be_empty() {
    if can_run("a.cpp") {
        let parents_and_pairs = r#"int n = inf.readInt(2, 3000, "n"); inf.readSpace();
            int q = inf.readInt(1, 3000, "q"); inf.readEoln();
            for (int i = 1; i < n; i++) { inf.readInt(0, i - 1, "p"); inf.readEoln(); }
            while (q--) {
                int u = inf.readInt(0, n - 1); inf.readSpace();
                inf.readInt(u + 1, n - 1); inf.readEoln();
            }"#;
        let is_path = "all(lines[i] == [str(i - 1)] for i in range(1, 3000))";
        let found =
            timed_out(parents_and_pairs, &format!("lines[0] == ['3000'] * 2 and {is_path}"));
        assert!(
            found["hint"].as_str().unwrap().contains("`n` = 3000, `q` = 3000, `p` always the most"),
            "{found}"
        );
    }
}

#[test]
fn a_count_may_be_an_exponent() {
    if can_run("a.cpp") {
        let table = "int n = inf.readInt(0, 16); inf.readEoln(); inf.readInts(1 << n, 0, 9); inf.readEoln();";
        let found = timed_out(table, "lines[0] == ['16']");
        assert_eq!(found["input"].as_str().unwrap().split_whitespace().count(), 1 + (1 << 16));
    }
}

#[test]
fn a_word_is_as_long_as_a_later_check_allows() {
    if can_run("a.cpp") {
        let word =
            r#"string s = inf.readLine("[a-z]+"); ensure(1 <= s.size() && s.size() <= 30000);"#;
        assert_eq!(
            timed_out(word, "len(lines[0][0]) > 29000")["input"].as_str().unwrap().len(),
            30001
        );
    }
}

#[test]
fn a_symmetric_matrix_is_drawn_large() {
    if can_run("a.cpp") {
        let distances = r#"int n = inf.readInt(1, 30); inf.readEoln();
            vector<vector<int>> d;
            for (int i = 0; i < n; i++) { d.push_back(inf.readInts(n, 0, 1000000)); inf.readEoln(); }
            for (int i = 0; i < n; i++)
                for (int j = 0; j <= i; j++) ensuref(d[i][j] == (i == j ? 0 : d[j][i]), "at " I64, 1LL * i);"#;
        let found = timed_out(distances, "lines[0] == ['30'] and len(set(lines[30])) > 20");
        assert_eq!(found["input"].as_str().unwrap().lines().count(), 31);
    }
}

#[test]
fn the_kind_of_a_query_is_not_taken_for_a_count() {
    if can_run("a.cpp") {
        let queries = r#"int q = inf.readInt(1, 2000), length = 0; inf.readEoln();
            while (q--) {
                int kind = inf.readInt(0, 4);
                if (kind < 2) inf.readSpace(), inf.readInt(0, 9), length++;
                else if (kind < 4) ensure(length-- > 0);
                else inf.readSpace(), inf.readInt(0, 9);
                inf.readEoln();
            }"#;
        let found = timed_out(queries, "[line[0] for line in lines[1:]] == ['0', '4'] * 1000");
        assert_eq!(found["input"].as_str().unwrap().lines().count(), 2001);
    }
}

#[test]
fn a_large_input_does_without_the_queries_that_must_fit_its_state() {
    if can_run("a.cpp") {
        let set = |kind: &str, [add, remove]: [&str; 2]| {
            format!(
                r#"int q = inf.readInt(1, 20000); inf.readEoln();
                set<int> held;
                while (q--) {{
                    auto kind = {kind}; inf.readSpace();
                    if (kind == {add}) held.insert(inf.readInt(1, 1000000));
                    else if (kind == {remove}) ensure(held.erase(inf.readInt(1, 1000000)));
                    else inf.readInt(1, 1000000);
                    inf.readEoln();
                }}"#
            )
        };
        let words = set(r#"inf.readToken("add|remove|ask")"#, ["\"add\"", "\"remove\""]);
        for (checks, [add, remove, ask]) in [
            (set("inf.readInt(0, 2)", ["0", "1"]), ["0", "1", "2"]),
            (words, ["add", "remove", "ask"]),
        ] {
            let desk = desk_with(&checks);
            let largest =
                desk.run(&["gen", "--validator", "validator.cpp", "--largest", "--seed", "1"]).out;
            let count =
                |kind| largest.lines().filter(|line| line.split(' ').next() == Some(kind)).count();
            assert!(count(add) > 500 && count(ask) > 500 && count(add) + count(ask) > 19_000);

            let run = desk
                .write("one.py", "print(1)")
                .check("one.py", "--validator validator.cpp --cases 100");
            let warnings = run.expect("no-failure")["warnings"].to_string();
            assert!(
                warnings.contains(&format!("start with `{remove}` were left out")),
                "{warnings}"
            );
        }
    }
}

#[test]
fn many_queries_name_edges_of_a_large_tree() {
    if can_run("a.cpp") {
        let edges = r#"int n = inf.readInt(2, 3000); inf.readSpace();
            int q = inf.readInt(1, 3000); inf.readEoln();
            set<pair<int, int>> edges;
            for (int i = 1; i < n; i++) {
                int u = inf.readInt(1, n); inf.readSpace();
                int v = inf.readInt(1, n); inf.readEoln();
                ensure(u != v && edges.insert(minmax(u, v)).second);
            }
            while (q--) {
                int u = inf.readInt(1, n); inf.readSpace();
                int v = inf.readInt(1, n); inf.readEoln();
                ensure(edges.count(minmax(u, v)));
            }"#;
        let is_slow = "lines[0] == ['3000'] * 2 and len(set(map(tuple, lines[3000:]))) > 100";
        assert_eq!(timed_out(edges, is_slow)["input"].as_str().unwrap().lines().count(), 6000);
    }
}

#[test]
fn a_refused_word_is_not_taken_for_a_kind_of_query() {
    if can_run("a.cpp") {
        let desk = desk_with(
            r#"int n = inf.readInt(1, 20000); inf.readEoln();
            for (int i = 0; i < n; i++) {
                string name = inf.readToken("[a-z]{2,6}"); inf.readEoln();
                ensure(i != 15000 || name[0] % 2);
            }"#,
        );
        let run = desk
            .write("one.py", "print(1)")
            .check("one.py", "--validator validator.cpp --cases 40");
        let report = run.expect("no-failure");
        assert_eq!(report["sizes"][1], 20_000);
        assert!(!report["warnings"].to_string().contains("left out"), "{report}");
    }
}
