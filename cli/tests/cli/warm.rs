//! A warm run must answer as a cold one does. Each program doubles a number, awkwardly.

#![cfg(unix)]

use crate::support::{Desk, can_run};

/// Passing while still warm proves that no warm run failed, since that would end in cold runs.
fn assert_warm_and_cold_agree(name: &str, source: &str) {
    if can_run(name) {
        let desk = Desk::new();
        assert_eq!(
            desk.check_doubling(name, source, "--jobs 1").expect("agree")["warm"],
            true,
            "{source}"
        );
        let cold = desk.check(name, "--reference double.py --input n:1..99 --cases 2 --cold");
        assert_eq!(cold.expect("agree")["warm"], false);
    }
}

#[test]
fn python() {
    for source in [
        "import math\nmath.total = getattr(math, 'total', 0) + int(input())\nif __name__ == '__main__': print(2 * math.total)",
        "import sys\nprint(2 * int(input()), end='')\nsys.stdin.close(); sys.stdout.close(); exit(0)\nprint('unreachable')",
        "import os\nos.write(1, b'%d' % (2 * int(os.read(0, os.fstat(0).st_size))))\nos._exit(0)",
        "out = open(1, 'w')\nout.write(str(2 * int(open(0).read())))",
        "import threading, time\ndef main():\n    time.sleep(0.01)\n    print(2 * int(input()))\nthreading.Thread(target=main).start()",
        "import atexit\natexit.register(print, 2 * int(input()))",
    ] {
        assert_warm_and_cold_agree("a.py", source);
    }
}

#[test]
fn c_and_cpp() {
    let globals_threads_and_exit = "#include <cstdlib>\n#include <iostream>\n#include <thread>\n\
        int total, early = [] { int n; std::cin >> n; return n; }();\n\
        int main() { static int calls; std::thread([] { total += early; }).join(); std::cout << (++calls + 1) * total; std::exit(0); }";
    assert_warm_and_cold_agree("a.cpp", globals_threads_and_exit);
    let raw = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
        char text[9]; int main() { read(0, text, 8); close(0); printf(\"%d\", 2 * atoi(text)); fclose(stdout); }";
    assert_warm_and_cold_agree("a.c", raw);
}

#[test]
fn the_program_is_built_as_its_author_would_build_it() {
    if can_run("a.c") && cfg!(target_os = "linux") {
        let desk = Desk::new();
        let source = "#include <stdio.h>\nextern char __executable_start;\nint a[9];\nint main() { printf(\"%ld\", (char *)a - &__executable_start); }";
        let mut own_build = std::process::Command::new("cc");
        own_build
            .args(["-O2", "-pthread", "a.c", "-o", "own"])
            .current_dir(desk.write("a.c", source).path(""));
        assert!(own_build.status().unwrap().success());
        let mut command = desk.command(&[
            "check",
            "a.c",
            "--reference=./own",
            "--input=n:1",
            "--cases=2",
            "--json",
        ]);
        let run = crate::support::finish(
            command.env("TWINCHECK_CACHE_DIR", desk.path("a cache: 캐시")),
            b"",
        );
        assert_eq!(run.expect("agree")["warm"], true);
    }
}

#[test]
fn java() {
    for body in [
        "Scanner in = new Scanner(System.in); total += in.nextInt(); in.close(); System.out.print(2 * total); System.out.close();",
        "try { System.out.print(2 * new Scanner(System.in).nextInt()); System.exit(0); } catch (Throwable t) {} System.out.print(9);",
        "new Thread(null, () -> System.out.print(2 * new Scanner(System.in).nextInt()), \"\", 1 << 26).start();",
        "try (Scanner in = new Scanner(new FileInputStream(FileDescriptor.in))) { System.out.print(2 * in.nextInt()); }",
    ] {
        let source = format!(
            "import java.io.*; import java.util.*; public class Main {{ static long total; public static void main(String[] a) {{ {body} }} }}"
        );
        assert_warm_and_cold_agree("Main.java", &source);
    }
}

#[test]
fn java_loses_unflushed_bytes_warm_as_it_does_cold() {
    if can_run("a.java") {
        let source = "class Main { public static void main(String[] a) { for (byte b : (\"\" + 2 * new java.util.Scanner(System.in).nextInt()).getBytes()) System.out.write(b); } }";
        for flags in ["", "--cold"] {
            let report = Desk::new().check_doubling("a.java", source, flags).expect("wrong-answer");
            assert_eq!(report["counterexample"]["actual"], "");
        }
    }
}

#[test]
fn javascript() {
    for source in [
        "const fs = require('fs'); total = (globalThis.total ?? 0) + (fs.seen ?? 0) + ([].seen ?? 0) + +fs.readFileSync(0, 'utf8');\n\
         fs.seen = Array.prototype.seen = 1; if (require.main === module) console.log(2 * total);",
        "let n; require('readline').createInterface({ input: process.stdin, output: process.stdout })\n\
         .on('line', (line) => (n = +line)).on('close', () => { console.log(2 * n); process.exit(); });",
        "setInterval(() => console.log(9), 60000); process.stdin.on('data', (text) => {\n\
         try { process.stdout.write(`${2 * text}`); process.exit(0); } catch {} console.log(9); });",
        "#!/usr/bin/env node\nprocess.on('exit', () => console.log(2 * require('node:fs').readFileSync('/dev/stdin')));",
        "(async () => { for await (const line of require('readline').createInterface(process.stdin)) console.log(2 * line); })();",
    ] {
        assert_warm_and_cold_agree("a.js", source);
    }
}

#[test]
fn javascript_that_needs_other_modules_or_changes_shared_ones_runs_cold() {
    for habit in ["require('crypto')", "Buffer.seen = 1"].into_iter().filter(|_| can_run("a.js")) {
        let source = format!("{habit}; console.log(2 * require('fs').readFileSync(0));");
        assert_eq!(Desk::new().check_doubling("a.js", source, "").expect("agree")["warm"], false);
    }
}
