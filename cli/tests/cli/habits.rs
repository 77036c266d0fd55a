//! Programs as people write them.

use std::fs;

use pretty_assertions::assert_eq;

use crate::support::{Desk, can_run, example, finish};

#[test]
fn names_encodings_and_redirections_need_no_edit() {
    let programs: [(&str, &[u8]); 9] = [
("usaco.cpp", b"#include <cstdio>\n#include <string>\nvoid io(std::string s) { freopen((s + \".in\").c_str(), \"r\", stdin); freopen((s + \".out\").c_str(), \"w\", stdout); }\nint main() { io(\"sum\"); int n = 0; scanf(\"%d\", &n); printf(\"%d\", 2 * n); }"),
        ("[1차] 두\u{2005}배 $(x).v2.py", b"# coding: cp949\r\n# \xbb\xe7\xc5\xc1\r\nprint(2 * int(input()))\r\n"),
        ("io.py", b"\xef\xbb\xbfimport sys\nsys.stdin = open('../in/a.txt')\nsys.stdout = open('output.txt', 'w')\nprint(2 * int(input()))"),
        ("beside.py", b"import os\nprint(2 * int(open(os.path.dirname(os.path.abspath(__file__)) + '/input.txt').read()))"),
        ("-dash.c", b"#include <stdio.h>\n#define T \"task\"\nint read; int main() { freopen(T \".inp\", \"r\", stdin); freopen(T \".out\", \"w\", stdout); scanf(\"%d\", &read); printf(\"%d\", 2 * read); }"),
        ("사탕 게임.java", "package a.b; public class 두배 { public static void main(String[] a) throws Exception { System.setIn(new java.io.FileInputStream(\"res/input.txt\")); System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }".as_bytes()),
        ("computed.py", b"print(2 * int(open('da' + 'ta').read()))"),
        ("stdin.js", b"console.log(2 * require('fs').readFileSync('/dev/stdin').toString())"),
        ("deep.js", b"const f = (n) => (n ? 1 + f(n - 1) : 0);\nconsole.log(f(3e5) / 15e4 * require('fs').readFileSync(0))"),
    ];
    for (name, source) in programs.into_iter().filter(|it| can_run(it.0)) {
        Desk::new().check_doubling(&format!("./{name}"), source, "").expect("agree");
    }
}

#[test]
fn the_users_own_files_are_left_alone() {
    if can_run("a.py") {
        let desk = Desk::new();
        desk.write("input.txt", "1000").write("output.txt", "mine");
        let (input, output) = (desk.path("input.txt"), desk.path("output.txt"));
        let source = format!(
            "import sys\nsys.stdin = open({input:?})\nsys.stdout = open({output:?}, 'w')\nprint(2 * int(input()))"
        );
        desk.check_doubling("a.py", source, "").expect("agree");
        assert_eq!([input, output].map(|path| fs::read_to_string(path).unwrap()), ["1000", "mine"]);
    }
}

#[test]
fn only_the_return_value_of_a_solution_counts() {
    for (file, leftovers) in [
        ("right.py", "\nanswer = solution(1, 1, None)\nprint(answer)\nprint('debug')\nexit()\n"),
        ("right.js", "\nconsole.log(solution(1, 1, null));\nconsole.log('debug');\n"),
        ("right.cpp", "\n#include <cstdio>\nint main() { std::puts(\"debug\"); }\n"),
    ] {
        if can_run(file) {
            let desk = Desk::new();
            desk.write(
                file,
                fs::read_to_string(example(&format!("solutions/blocks/{file}"))).unwrap()
                    + leftovers,
            );
            desk.check(file, "--problem blocks --cases 6").expect("agree");
        }
    }
}

#[test]
fn other_languages_run_through_a_command() {
    if can_run("a.sh") {
        let desk = Desk::new();
        desk.check_doubling("a b.sh", "read n; echo $((2 * n))", "--run sh").expect("agree");
        desk.check("sh 'a b.sh'", "--reference double.py --input n:1..9 --cases 3").expect("agree");
        assert!(desk.check("a b.sh", "--problem candy").err.contains("--run"));
    }
}

#[test]
fn two_files_of_one_name_stay_two_programs() {
    if can_run("a.java") {
        let desk = Desk::new();
        for (folder, answer) in [("a", 1), ("b", 2)] {
            fs::create_dir(desk.path(folder)).unwrap();
            desk.write(&format!("{folder}/Main.java"), format!("class Main {{ public static void main(String[] a) {{ System.out.println({answer}); }} }}"));
        }
        desk.check("a/Main.java", "--reference b/Main.java --input n:1 --cases 1")
            .expect("wrong-answer");
    }
}

#[test]
fn an_edited_header_is_rebuilt() {
    if can_run("a.c") {
        let desk = Desk::new();
        let source = "#include <stdio.h>\n#include \"k.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", K * n); }";
        desk.write("k.h", "#define K 3").check_doubling("a.c", source, "").expect("wrong-answer");
        desk.write("k.h", "#define K 2").check_doubling("a.c", source, "").expect("agree");
    }
}

#[test]
fn what_cannot_be_run_is_no_verdict_and_has_a_remedy() {
    for (name, source, remedy) in [
        ("a.py", "print(", "does not compile"),
        ("a.c", "int main() { oops }", "a.c:1"),
        ("a.py", "import no_such_module", "--python"),
        ("a.py", "input(); open('table.txt')", "opens a file that is not there"),
    ] {
        if can_run(name) {
            let report = Desk::new().check_doubling(name, source, "").expect("error");
            assert!(report["message"].as_str().unwrap().contains(remedy), "{report}");
        }
    }
    let desk = Desk::new();
    let mut command = desk.write("a.cpp", "").command(&["check", "a.cpp", "--problem", "candy"]);
    let run = finish(command.env("CXX", "no-such-compiler"), b"");
    assert!(run.code == 2 && run.err.contains("set CXX"), "{run:?}");
}

#[test]
fn a_second_check_reuses_the_build() {
    if can_run("a.c") {
        let desk = Desk::new();
        desk.write("a.c", "int main() {}");
        let builds = || {
            let mut command = desk.command(&["check", "a.c", "--problem", "candy", "--no-save"]);
            crate::support::finish(command.env("TWINCHECK_CACHE_DIR", desk.path("cache")), b"");
            fs::read_dir(desk.path("cache")).unwrap().count()
        };
        assert_eq!(builds(), builds());
    }
}
