//! Every source of inputs, with random limits, through every stage: drawn, shaped, shrunk and saved. The
//! program keeps a log of its inputs, and legality and the true verdict are worked out from that alone.
#![cfg(target_os = "linux")]

use std::fs;
use std::ops::RangeInclusive;

use twincheck::Draw;

use crate::support::{Desk, can_run, open_folder};

/// Lists of so many distinct values.
struct Limits {
    lengths: RangeInclusive<usize>,
    values: RangeInclusive<usize>,
}

impl Limits {
    fn random(draw: &mut Draw<'_>) -> Limits {
        let (least, low) = (1 + draw.below(3), 1 + draw.below(1000));
        Limits {
            lengths: least..=least + 2 + draw.below(12),
            values: low..=low + 500_000_000 + draw.below(1000),
        }
    }

    fn allow(&self, input: &[usize]) -> bool {
        let (&length, list) = input.split_first().unwrap();
        let is_new = |at: usize| !list[..at].contains(&list[at]);
        length == list.len()
            && self.lengths.contains(&length)
            && (0..length).all(|at| self.values.contains(&list[at]) && is_new(at))
    }

    /// Writes every source. The generators take their limits from another file, as people's do.
    fn write(&self, desk: &Desk) {
        let ((least, most), (low, high)) =
            (self.lengths.clone().into_inner(), self.values.clone().into_inner());
        desk.write("spec", format!("n:{least}..{most}; a[n]:{low}..{high} distinct"));
        desk.write("limits.py", format!("LEAST, MOST, LOW, HIGH = {least}, {most}, {low}, {high}"));
        desk.write(
            "limits.h",
            format!("enum {{ LEAST = {least}, MOST = {most}, LOW = {low}, HIGH = {high} }};"),
        );
    }
}

const FILES: [(&str, &str); 5] = [
    (
        "brute.c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }",
    ),
    (
        "gen.py",
        "import random\nfrom limits import *\nn = random.randint(LEAST, MOST)\nprint(n)\nprint(*[random.randint(LOW, HIGH) for _ in range(n)])",
    ),
    (
        "gen.c",
        r#"#include <stdio.h>
        #include <stdlib.h>
        #include "limits.h"
        int main(int count, char **words) { srand(atoi(words[1])); int n = LEAST + rand() % (MOST - LEAST + 1); printf("%d\n", n);
            while (n--) printf("%d%c", LOW + rand() % (HIGH - LOW + 1), n ? ' ' : '\n'); }"#,
    ),
    (
        "valid.cpp",
        r#"#include "testlib.h"
        #include "limits.h"
        int main() { registerValidation(); int n = inf.readInt(LEAST, MOST); inf.readEoln(); std::set<int> seen;
            for (int x : inf.readInts(n, LOW, HIGH)) ensure(seen.insert(x).second);
            inf.readEoln(); inf.readEof(); }"#,
    ),
    (
        "valid.py",
        "from limits import *\nn, a = int(input()), list(map(int, input().split()))\nassert LEAST <= n <= MOST and len(set(a)) == n and all(LOW <= x <= HIGH for x in a)",
    ),
];

/// It is wrong from length `BREAKS_AT` on.
const PROGRAM: &str = r#"#include <stdio.h>
    int main() { FILE *log = fopen(LOG, "a"); int n, x; scanf("%d", &n); fprintf(log, "%d", n);
        while (scanf("%d", &x) == 1) fprintf(log, " %d", x);
        fprintf(log, "\n"); printf("%d\n", n >= BREAKS_AT ? 0 : n); }"#;

fn assert_rules_hold(source: &str) {
    if !FILES.iter().all(|(name, _)| can_run(name)) {
        return;
    }
    for seed in 0..2 {
        let (desk, folder, draw) = (Desk::new(), open_folder(), &mut Draw::seeded(seed, 0));
        let (log, wide) = (folder.path().join("log"), Limits::random(draw));
        let breaks_at = *wide.lengths.end();
        let narrow =
            Limits { lengths: *wide.lengths.start()..=breaks_at - 1, ..Limits::random(draw) };
        for (name, text) in FILES {
            desk.write(name, text);
        }
        desk.write("a.c", format!("#define LOG {log:?}\n#define BREAKS_AT {breaks_at}\n{PROGRAM}"));
        // A failure is saved and tried again. Then it is outside the limits, with a reference and with none.
        let compared = "--reference brute.c --cases 200";
        for (limits, flags) in
            [(&wide, compared), (&wide, compared), (&narrow, compared), (&narrow, "--cases 60")]
        {
            limits.write(&desk);
            fs::write(&log, "").unwrap();
            let command =
                format!("check a.c {source} {flags} --seed {seed} --shrink-time 1s --json");
            let run = desk.run(&Vec::from_iter(command.split(' ')));
            let numbers = |text: &str| {
                Vec::from_iter(text.split_whitespace().map(|word| word.parse::<usize>().unwrap()))
            };
            let seen = Vec::from_iter(fs::read_to_string(&log).unwrap().lines().map(numbers));
            assert_eq!(seen.iter().find(|input| !limits.allow(input)), None, "{command}");
            if seen.iter().any(|input| input[0] >= breaks_at) {
                let found = numbers(
                    run.expect("wrong-answer")["counterexample"]["input"].as_str().unwrap(),
                );
                assert!(limits.allow(&found) && found[0] >= breaks_at, "{command}");
            } else {
                run.expect(if flags == compared { "agree" } else { "no-failure" });
                assert!(seen.len() >= 60 && !limits.lengths.contains(&breaks_at), "{command}");
            }
        }
    }
}

#[test]
fn for_a_spec() {
    assert_rules_hold("--input @spec");
}

#[test]
fn for_a_testlib_validator() {
    assert_rules_hold("--validator valid.cpp");
}

#[test]
fn for_a_python_generator() {
    assert_rules_hold("--generator gen.py");
}

#[test]
fn for_a_compiled_generator() {
    assert_rules_hold("--generator gen.c");
}

#[test]
fn for_a_generator_with_a_spec() {
    assert_rules_hold("--generator gen.c --input @spec");
}

#[test]
fn for_a_generator_with_a_plain_validator() {
    assert_rules_hold("--generator gen.py --validator valid.py");
}
