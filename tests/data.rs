//! Data files as people save them, through the command.

mod common;

use common::{run_in, solve_with_files, solve_with_input};

const SOLVED: &str = r#""cell":[[1,2,3,4],[3,4,1,2],[2,1,4,3],[4,3,2,1]]"#;

#[test]
fn as_names_the_format_of_what_has_no_ending() {
    assert_eq!(solve_with_input("- --as dlx --count", "a b\na\nb\na b\n").stdout, "2\n");
    let run = solve_with_files("rows --as dlx --count", &[("rows", "1 0 1\n0 1 0\n1 1 0\n")]);
    assert_eq!(run.stdout, "1\n");
    let run = solve_with_input("nonogram - --as non --count", "rows\n1\n1\ncolumns\n1\n1\n");
    assert_eq!(run.stdout, "2\n");
    let run = solve_with_input("queens - --as jsonl --count", "{\"n\": 4}\n{\"n\": 5}\n");
    assert_eq!(run.stdout, "2 solved\n10 solved\n");
    let run = solve_with_files("queens n.txt --as json --count", &[("n.txt", "{\"n\": 6}")]);
    assert_eq!(run.stdout, "4\n");
    assert!(solve_with_input("queens --as json", "").stderr.contains("no data file takes"));
}

#[test]
fn a_loop_is_kept_in_every_form_and_colouring_passes_over_it() {
    let rules = ("loops.puz", "param g: graph\nvar e in edges(g)\n");
    for file in [
        ("g.col", "p edge 2 2\ne 1 1\ne 1 2\n"),
        ("g.txt", "1 1\n1 2\n"),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n1 2\n"),
        ("g.json", r#"{"g": [[1, 1], [1, 2]]}"#),
    ] {
        let run = solve_with_files(&format!("loops.puz {} --count", file.0), &[rules, file]);
        assert_eq!(run.stdout, "2\n", "{run:?}");
        let run = solve_with_files(&format!("colouring {}", file.0), &[file]);
        assert!(run.stderr.contains("objective is 2"), "{run:?}");
        assert_eq!(run.stderr.matches("joins the node 1 to itself").count(), 1, "{run:?}");
    }
}

#[test]
fn candidates_narrow_a_cell() {
    let listed = "u1 2 34 34\n3 4 1 2\n2 1 4 3\n4 3 12 12\n";
    let run = solve_with_files("sudoku s.sdx -D size=4 --format json", &[("s.sdx", listed)]);
    assert!(run.stdout.contains(SOLVED), "{run:?}");

    // Of the 288 grids, a quarter start with each digit.
    let marks = |first: &str| format!("{first}{}\n", "1234".repeat(15));
    let batch = ["12..", "0004", "1234", "...."].map(marks).concat();
    let run = solve_with_input("sudoku - -D size=4 --count", &batch);
    let counts: Vec<_> = run.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(counts, ["144", "72", "288", "0"], "{run:?}");

    let rules = "param c: grid[4, 4] of 1..4\nvar x[4, 4] in 1..4\nfor n at p in c { x[p] == n }";
    let run = solve_with_files("own.puz s.sdx", &[("own.puz", rules), ("s.sdx", listed)]);
    assert!(run.code == 2 && run.stderr.contains("lists candidates"), "{run:?}");
}

#[test]
fn clues_may_be_padded_or_use_other_signs() {
    let padded = r#"{"row_clues": [[0, 2], [1, 0]], "column_clues": [[0, 2], [0, 1]]}"#;
    let run = solve_with_files("nonogram p.json --format json", &[("p.json", padded)]);
    assert!(run.stdout.contains("[[true,true],[true,false]]"), "{run:?}");
    for clue in ["4*", "4×", "4X", "4x"] {
        let rules = format!(
            "use kenken\nclues = grid {{\n1 {clue}\n. .\n}}\nregions = grid {{\na b\nb b\n}}"
        );
        let run = solve_with_input("- --format json", &rules);
        assert!(run.stdout.contains("[[1,2],[2,1]]"), "{run:?}");
    }
}

#[test]
fn bytes_that_are_no_text_are_an_error_at_their_place() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, bytes, place) in [
        ("m.dlx", &b"a b | x\na x:\x80\nb x:\x81\n"[..], "m.dlx:2:5"),
        ("colouring g.txt", b"a b\nb \xe9\n", "g.txt:2:3"),
        ("slitherlink s.txt", b"2 .\n\xe9t\xe9 2024\n. 2\n", "s.txt:2:1"),
        ("queens q.jsonl", b"{\"n\": 4}\n{\"id\": \"\xff\"}\n", "q.jsonl:2:9"),
        ("colouring w.txt", b"\xff\xfea\0 \0\0\xd8\n\0", "w.txt:1:3"),
    ] {
        let arguments: Vec<&str> = arguments.split(' ').collect();
        std::fs::write(folder.path().join(arguments.last().unwrap()), bytes).unwrap();
        let run = run_in(folder.path(), &arguments, "");
        assert!(run.code == 2 && run.stderr.contains("not UTF-8"), "{run:?}");
        assert!(run.stderr.contains(place), "{run:?}");
    }
}
