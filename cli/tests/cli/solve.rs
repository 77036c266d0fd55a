use pretty_assertions::assert_eq;

use crate::support::{Desk, Run, finish};

fn solve(problem: &str, input: impl AsRef<[u8]>, more: &[&str]) -> Run {
    finish(&mut Desk::new().command(&[&["solve", problem], more].concat()), input.as_ref())
}

#[test]
fn untidy_files_give_the_same_answer_without_a_note() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        "\u{feff}3\r\nCCP\r\nCCP\r\nPPC".encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        "3\nCCP\nCCP\nPPC\n",
        "\u{feff}3\r\nCCP\r\nCCP\r\nPPC",
        "3\rCCP\r\r  ccp \r\tPPC\u{a0}\r\r",
        "3,,\nC,C,P\n;;\nC;C;P\n\"P\"\t\"P\" \"C\"\n\x1a",
    ];
    let binary =
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), b"3\nCCP\xa0\nCCP\nPPC".to_vec()];
    for input in texts.map(Vec::from).into_iter().chain(binary) {
        let run = solve("boj-3085", &input, &[]);
        assert_eq!((run.code, &*run.out, &*run.err), (0, "3\n", ""), "{input:?}");
    }
}

#[test]
fn what_is_overlooked_gets_one_note() {
    for (problem, input, answer, note) in [
        ("candy", &b"\xbb\xe7\xc5\xc1 3085\nSample\n3\nCCP\nCCP\nPPC"[..], "3\n", "title"),
        ("candy", b"CCP\nCCP\nPPC", "3\n", "no number line"),
        ("candy", b"2\nAB\nBA", "2\n", "outside the judge's limits"),
        ("blocks", b"[1] Friends\n2 2\nXX\nXX", "4\n", "title"),
        ("palindrome", b"7\nAB\nCB\n2\nA", "#7 2\n#2 1\n", "outside the judge's limits"),
        ("palindrome-count", b"1\nAB\nCB\n3\nA", "#1 8\n#2 0\n", "outside the judge's limits"),
    ] {
        let run = solve(problem, input, &[]);
        assert_eq!((run.code, &*run.out, run.err.lines().count()), (0, answer, 1), "{run:?}");
        assert!(run.err.contains(note), "{run:?}");
    }
}

#[test]
fn blocks_reads_the_judges_spelling() {
    for input in [
        r#"4, 5, ["CCBDE", "AAADE", "AAABF", "CCBBF"]"#,
        "4\t5\t[\n'CCBDE','AAADE',\n“AAABF”, 'CCBBF'\n]",
    ] {
        assert_eq!(solve("blocks", input, &[]).out, "14\n");
    }
}

#[test]
fn bad_input_gets_its_line_column_and_cause_and_no_answer() {
    let too_wide = "A".repeat(10_001);
    for (problem, input, message) in [
        ("candy", "", "line 1, column 1: the input is empty"),
        ("candy", "3\r\nCCP\r\nCC\r\nPPC", "line 3, column 3: the row has 2 letters"),
        ("candy", "3\nCCP\nCCP\n", "line 4, column 1: a row is missing"),
        ("candy", "2\nCC\nCP\nPP", "line 4, column 1: an extra row"),
        ("candy", "2\nC C\nC ?", "line 3, column 3: stray character '?'"),
        ("candy", "-2\nCC\nCP", "line 1, column 1: stray character '-'"),
        ("candy", "CC\nCP\nPP", "line 3, column 1: an extra row"),
        ("candy", "1\nC\n1\nC", "line 3, column 1: an extra line of numbers"),
        ("candy", "0\n", "of at least 1"),
        ("candy", "99999999999999999999999\nC", "over the limit"),
        ("blocks", "10000 10000\nAA", "line 2, column 3: the row has 2 letters"),
        ("blocks", "2\nAA\nAA", "expected two numbers"),
        ("blocks", &too_wide, "line 1, column 10001: the board is over the limit"),
        ("palindrome", "1\nAB\nAB\n2\nAB\n3\nA", "line 6, column 1: a row is missing"),
        ("palindrome", "AB\nAB\n2\nAB\nAB", "line 1, column 1: this board has no number line"),
        ("palindrome-count", "AB\nAB", "the length to count is missing"),
    ] {
        let run = solve(problem, input, &[]);
        assert!(
            run.code == 2 && run.out.is_empty() && run.err.contains(message),
            "{input:.20}: {run:?}"
        );
    }
}

#[test]
fn explanations_show_the_answer_on_the_board() {
    let candy = solve("candy", "3\nCYZ\nYYP\nPPZ", &["--explain"]).out;
    assert!(
        candy.starts_with("3\nSwapping row 3, column 3 with row 2, column 3")
            && candy.contains("3 [P][P][P]"),
        "{candy}"
    );
    let blocks = solve("blocks", "4 5\nCCBDE\nAAADE\nAAABF\nCCBBF", &["--explain"]).out;
    assert!(
        blocks.contains("Round 2: 8 cells vanish.") && blocks.contains("4 [C][C][B][B] F"),
        "{blocks}"
    );
    assert!(solve("palindrome", "1\nABC\nCBA\nBAB", &["--explain"]).out.contains("3 [B][A][B]"));
}

#[test]
fn explanations_arrive_at_the_solvers_answers() {
    let desk = Desk::new();
    for (problem, lead) in
        [("candy", "run of "), ("palindrome", "has length "), ("palindrome-count", "That makes ")]
    {
        for seed in 0..12 {
            let input = desk.run(&["gen", problem, "--seed", &seed.to_string()]).out;
            let explained = solve(problem, &input, &["--explain"]).out;
            let told: Vec<_> = explained
                .split(lead)
                .skip(1)
                .map(|it| it.split([' ', ',']).next().unwrap())
                .collect();
            let answers = solve(problem, &input, &["--solver", "reference"]);
            assert_eq!(answers.err, "", "a generated input is within the judge's limits");
            assert_eq!(
                told,
                answers.out.lines().map(|it| it.rsplit(' ').next().unwrap()).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn a_slow_solver_warns_before_it_starts() {
    let input = format!("600\n{}", format!("{}\n", "C".repeat(600)).repeat(600));
    assert!(solve("candy", &input, &["--solver", "reference"]).err.contains("`reference` is slow"));
    assert!(!solve("candy", &input, &[]).err.contains("slow"));
}
