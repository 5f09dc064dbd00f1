//! The pencil rule sets, and the vocabulary that they stand on.

mod common;

use common::{files, project, solve, solve_with_files, solve_with_input};
use puzlang::Puzzle;
use puzlang::insides::Evaluation;

const GENRES: &str = "akari battleships fillomino futoshiki hashi heyawake hitori jigsaw_sudoku \
    kakuro kenken killer_sudoku masyu nonogram nurikabe shikaku skyscrapers slitherlink \
    star_battle sudoku_variants";

#[test]
fn each_example_has_one_solution() {
    let bundled = GENRES.split_whitespace().map(|genre| format!("puzzles/{genre}.puz"));
    let others = files("puzzles/genres", "puz").into_iter().map(|rules| {
        let rules = rules.strip_prefix(project()).unwrap();
        format!("{} {}", rules.display(), rules.with_extension("txt").display())
    });
    for example in bundled.chain(others) {
        let run = solve(&format!("{example} --count"));
        assert_eq!(run.stdout, "1\n", "{example}: {}", run.stderr);
        assert!(!run.stderr.contains("warning"), "{example}: {}", run.stderr);
    }
}

/// Tries every assignment on the rules as written.
fn count_by_brute_force(text: &str) -> usize {
    let puzzle = Puzzle::from_text(text).unwrap_or_else(|error| panic!("{error}"));
    let model = puzzle.model();
    let bounds: Vec<_> = model.variables.iter().map(|variable| variable.domain.bounds()).collect();
    let mut codes: Vec<i64> = bounds.iter().map(|bounds| bounds.0).collect();
    let (mut evaluation, mut count) = (Evaluation::default(), 0);
    loop {
        evaluation.run(&model.exprs, &codes);
        count += usize::from(model.rules.iter().all(|rule| evaluation.value(rule.condition) == 1));
        let Some(at) = (0..codes.len()).find(|&at| codes[at] < bounds[at].1) else { return count };
        codes[at] += 1;
        (0..at).for_each(|earlier| codes[earlier] = bounds[earlier].0);
    }
}

fn assert_engines_agree(declarations: &str, rules: &[&str]) {
    for rule in rules {
        let text = format!("{declarations}\n{rule}\n");
        let expected = count_by_brute_force(&text);
        assert!(expected > 0, "{text}");
        for engine in ["csp", "learn"] {
            let run = solve_with_input(&format!("- --count --engine {engine}"), &text);
            assert_eq!(run.stdout.trim(), expected.to_string(), "{engine}: {text}{}", run.stderr);
        }
    }
}

#[test]
fn regions_of_two_colours_count_as_by_brute_force() {
    assert_engines_agree(
        "var x[3, 4] in bool\ndef size(p) = len(region(x, p))",
        &[
            "x[0, 0]; size((0, 0)) == 6; x[2, 3]",
            "x[1, 1]; 2 < size((1, 1)) <= 4; not x[0, 3]; size((0, 3)) < 4",
            "size((0, 0)) > size((2, 2)) + 1; size((0, 3)) != 2",
            "for on at p in x { on -> size(p) == 2 }",
            "for on at p in x { on or size(p) <= 3 }",
            "count(size(p) == 3 for p in keys(x)) == 6",
            "(2, 3) in region(x, (0, 0)); (0, 3) not in region(x, (2, 0))",
            "for q in region(x, (1, 1)) { q[0] != 0 or x[2, q[1]] }",
            "for p in keys(x) { sum(q[0] - 1 for q in region(x, p)) >= -1 }",
            "for p in keys(x) { any(q[0] == p[1] % 3 for q in region(x, p)) }",
            "let clues = {(0, 0): 3, (2, 2): 4}
             for n at p in clues { not x[p]; size(p) == n }
             for on at p in x { on or count(q in keys(clues) for q in region(x, p)) == 1 }",
        ],
    );
}

#[test]
fn regions_of_numbers_count_as_by_brute_force() {
    assert_engines_agree(
        "var x[2, 3] in 1..4",
        &[
            "for n at p in x { len(region(x, p)) == n }",
            "for n at p in x { len(region(x, p)) < n }",
            "len(region({p: n % 2 for n at p in x}, (0, 0))) == x[1, 2]",
            "len(region({p: len(region(x, p)) for p in keys(x)}, (0, 1))) == 4",
        ],
    );
}

#[test]
fn lines_and_sight_count_as_by_brute_force() {
    assert_engines_agree(
        "let board = cells(3, 3)\nvar line[links(board)] in bool",
        &["single_loop(line)", "not single_loop(line)", "single_path(line, (0, 0), (1, 1))"],
    );
    assert_engines_agree(
        "var line[links([(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)])] in bool",
        &["single_loop(line)", "connected(line) != single_loop(line)"],
    );
    assert_engines_agree(
        "var x[3, 4] in bool
         def seen(p) = [q for d in directions, q in ray(x, p, d) while not x[q]]",
        &[
            "len(seen((1, 1))) == 3; len(seen((0, 3))) < 4; apart(x)",
            "any(q[1] == 3 for q in seen((0, 0))) <-> not apart(x)",
            "all_different(p[0] * p[1] for on at p in x where on)",
        ],
    );
}

#[test]
fn a_clue_that_does_not_fit_is_an_error_at_its_place() {
    for (arguments, first, second, place) in [
        ("slitherlink a", "1 2\n3 x\n", "", "a:2:3"),
        ("masyu a", "w .\n. 3\n", "", "a:2:3"),
        ("kakuro a", "# 3\\\n4/4 .\n", "", "a:2:1"),
        ("kenken a b", "3+ .\n. 2^\n", "a a\nb b\n", "a:2:3"),
        ("jigsaw_sudoku a b", "1 .\n. 3\n", "a a\nb b\n", "a:2:3"),
        ("futoshiki a b", "1 .\n. .\n", ". .\n< .\n", "b:2:1"),
        ("skyscrapers a", ". . .\n. . .\n1 . .\n", "", "a:3:1"),
        ("heyawake a b", "1 .\n. .\n", "a a a\nb b b\n", "b:1:"),
    ] {
        let run = solve_with_files(arguments, &[("a", first), ("b", second)]);
        assert!(run.code == 2 && run.stderr.contains(place), "{arguments}: {}", run.stderr);
    }
}
