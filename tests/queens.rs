//! The queens kernel is reached by structure, and agrees with plain search on every near miss.

use std::ops::ControlFlow;

use puzlang::insides::QueensBoard;
use puzlang::model::Goal;
use puzlang::puzzle::Puzzle;
use puzlang::search::{Engine, Request};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// One way to write the puzzle. In a clue, `R` and `C` stand for a row and a column, from 0.
struct Spelling {
    variables: &'static str,
    rules: &'static [&'static str],
    /// Rules that block squares, place queens, or follow from the others.
    clues: &'static [&'static str],
    /// Rules that queens need not obey.
    strays: &'static [&'static str],
}

const BY_ROWS: Spelling = Spelling {
    variables: "var q[n] in 0..<n",
    rules: &[
        "all_different(q)",
        "all_different(c + r for c at r in q)",
        "all_different(c - r for c at r in q)",
    ],
    clues: &[
        "q[R] != C",
        "q[R] == C",
        "given(q, {R: C})",
        "q[R] % 3 != 1",
        "q[R] != C and q[C] != R",
        "q[0] != q[1]",
        "all_different(q)",
        "sum(q) == n * (n - 1) / 2",
        "any(c == C for c in q)",
        "count(c == r for c at r in q) == 0",
        "all(c != r and c + r != n - 1 for c at r in q)",
    ],
    strays: &[
        "q[0] < q[n - 1]",
        "q[R] + 2 != q[C]",
        "q[R] == C or q[C] == R",
        "any(c == r for c at r in q)",
        "count(c < 2 for c at r in q where r <= R) <= 1",
        "count(c == C for c in q) != 1",
        "sum(q) > n * (n - 1) / 2",
        "sum(c * r for c at r in q) % 2 == 0",
        "all_different(c + 2 * r for c at r in q)",
        "all_different([q[0], q[1], C, R])",
        "permutation([q[0], q[2]], [R, C])",
        "helper h in 0..1\nq[0] != h",
    ],
};

const BY_SQUARES: Spelling = Spelling {
    variables: "var b[n, n] in bool",
    rules: &[
        "for line in rows(b) { count(line) == 1 }",
        "for line in columns(b) { count(line) == 1 }",
        "for line in diagonals(b) { count(line) <= 1 }",
    ],
    clues: &[
        "not b[R, C]",
        "b[R, C]",
        "b[R, 0] or b[R, 1] or b[R, C]",
        "b[0, C] or b[R, C]",
        "count(b) == n",
        "count(rows(b)[R]) <= 2",
        "not any(b[i, i] for i in 0..<n)",
    ],
    strays: &[
        "b[R, C] or b[C, R]",
        "b[R, C] -> b[C, R]",
        "b[R, C] == b[0, 1]",
        "not (b[R, C] and b[0, 1])",
        "count(b) < n",
        "count(rows(b)[R]) != 1",
        "count(b[i, i] for i in 0..<n) == 1",
        "count(rows(b)[R] ++ columns(b)[C]) <= 1",
        "b[R, C] -> not any(rows(b)[0])",
    ],
};

const SPELLINGS: &[Spelling] = &[
    BY_ROWS,
    Spelling {
        rules: &[
            "for (i, j) in pairs(0..<n) { q[i] != q[j] }",
            "for (i, j) in pairs(0..<n) { abs(q[i] - q[j]) != j - i }",
        ],
        ..BY_ROWS
    },
    Spelling {
        rules: &[
            "permutation(q, 0..<n)",
            "for i in 0..<n, j in 0..<n where i != j { q[i] + i != q[j] + j }",
            "for (i, j) in pairs(0..<n) { q[j] - q[i] != j - i }",
        ],
        ..BY_ROWS
    },
    Spelling {
        rules: &[
            "for c in 0..<n { count(x == c for x in q) == 1 }",
            "all_different(r - q[r] + n for r in 0..<n)",
            "all_different(7 - 2 * (q[r] + r) for r in 0..<n)",
        ],
        ..BY_ROWS
    },
    Spelling {
        rules: &[
            "def safe(a, b, d) = not (a == b or a == b + d or a + d == b)\nall(safe(q[i], q[j], j - i) for (i, j) in pairs(0..<n))",
        ],
        ..BY_ROWS
    },
    Spelling {
        rules: &[
            "all_different(q)",
            "for (i, j) in pairs(0..<n) { (q[i] - q[j]) ** 2 != (i - j) ** 2 }",
        ],
        ..BY_ROWS
    },
    Spelling {
        variables: "var q[1..n] in 1..n",
        rules: &[
            "all_different(q)",
            "all_different(q[r] + r for r in 1..n)",
            "all_different(r - q[r] for r in 1..n)",
        ],
        clues: &["q[R + 1] != C + 1", "q[R + 1] == C + 1"],
        strays: &["q[1] > q[2]"],
    },
    Spelling {
        variables: "var q[r in 0..<n] in [c for c in reverse(0..<n) where (r, c) != (1, 2)]",
        ..BY_ROWS
    },
    BY_SQUARES,
    Spelling {
        rules: &[
            "for line in rows(b) ++ columns(b) { sum(line) <= 1 }",
            "for line in diagonals(b) { sum(line) < 2 }",
            "sum(b) >= n",
        ],
        ..BY_SQUARES
    },
    Spelling {
        rules: &[
            "for line in columns(b) { any(line) }",
            "for line in rows(b) ++ columns(b), (x, y) in pairs(line) { not (x and y) }",
            "for line in diagonals(b), (x, y) in pairs(line) { x -> not y }",
        ],
        ..BY_SQUARES
    },
    Spelling {
        rules: &[
            "for line in rows(b) { count(line) >= 1 }",
            "for x at p in b, d in [(0, 1), (1, 0), (1, 1), (1, -1)] { x -> not any(b[ray(b, p, d)]) }",
        ],
        ..BY_SQUARES
    },
    Spelling {
        variables: "var b[1..n, 1..n] in 0..1",
        rules: &[
            "for line in rows(b) ++ columns(b) { sum(line) == 1 }",
            "for line in diagonals(b) { sum(line) <= 1 }",
        ],
        clues: &["b[R + 1, C + 1] == 0", "b[R + 1, C + 1] == 1"],
        strays: &["b[1, 2] <= b[2, 4]"],
    },
    Spelling {
        variables: "var b[[p for p in cells(n, n) where p != (1, 2)]] in bool",
        clues: &["not b[0, C]"],
        strays: &["b[0, 1] or b[2, C]"],
        ..BY_SQUARES
    },
];

fn compile(n: usize, spelling: &Spelling, rules: &[String]) -> (Puzzle, String) {
    let text = format!("let n = {n}\n{}\n{}", spelling.variables, rules.join("\n"));
    (Puzzle::from_text(&text).unwrap_or_else(|error| panic!("{text}\n{error:?}")), text)
}

fn own_rules(spelling: &Spelling) -> Vec<String> {
    spelling.rules.iter().map(ToString::to_string).collect()
}

fn any_of(templates: &[&str], n: usize, random: &mut Pcg64Mcg) -> String {
    let [row, column] = [0, 1].map(|_| random.random_range(0..n).to_string());
    templates.choose(random).unwrap().replace('R', &row).replace('C', &column)
}

fn solutions(puzzle: &Puzzle, request: &Request) -> Vec<Vec<i64>> {
    let mut all = Vec::new();
    let answers = puzzle.model().answers().map(|declaration| declaration.variables.len()).sum();
    let keep = |solution: puzlang::puzzle::Solution| {
        all.push(solution.assignment()[..answers].to_vec());
        ControlFlow::Continue(())
    };
    puzzle.search(request, keep).unwrap();
    all.sort();
    all
}

fn assert_agrees_with_plain_search(puzzle: &Puzzle, text: &str) {
    let expected =
        solutions(puzzle, &Request { plain: true, engine: Engine::Csp, ..Request::new(Goal::All) });
    assert_eq!(solutions(puzzle, &Request::new(Goal::All)), expected, "{text}");
    assert_eq!(puzzle.count().unwrap(), expected.len().into(), "{text}");
}

#[test]
fn every_spelling_reaches_the_kernel() {
    for spelling in SPELLINGS {
        let (puzzle, text) = compile(8, spelling, &own_rules(spelling));
        let outcome =
            puzzle.search(&Request::new(Goal::Count), |_| ControlFlow::Continue(())).unwrap();
        // Fourteen solutions have a queen on the square that two spellings leave out.
        let expected: u32 = if spelling.variables.contains("(1, 2)") { 92 - 14 } else { 92 };
        assert_eq!(
            (outcome.stats.engine, outcome.solutions),
            ("kernel", expected.into()),
            "{text}"
        );
    }
}

#[test]
fn blocked_squares_and_placed_queens_stay_with_the_kernel() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for spelling in SPELLINGS.iter().cycle().take(6 * SPELLINGS.len()) {
        let n = random.random_range(5..=7);
        let mut rules = own_rules(spelling);
        rules.extend(
            (0..random.random_range(1..=3)).map(|_| any_of(spelling.clues, n, &mut random)),
        );
        rules.shuffle(&mut random);
        let (puzzle, text) = compile(n, spelling, &rules);
        assert_agrees_with_plain_search(&puzzle, &text);
        let is_recognised = QueensBoard::recognise(puzzle.model()).is_some();
        assert!(is_recognised || puzzle.solve().unwrap().is_none(), "{text}");
    }
}

#[test]
fn a_rule_more_or_fewer_gets_the_right_answer() {
    let mut random = Pcg64Mcg::seed_from_u64(2);
    for spelling in SPELLINGS.iter().cycle().take(8 * SPELLINGS.len()) {
        let mut rules = own_rules(spelling);
        let is_short = random.random_ratio(1, 4);
        let n = if is_short { 4 } else { random.random_range(5..=6) };
        if is_short {
            rules.remove(random.random_range(0..rules.len()));
        } else {
            rules.push(any_of(spelling.strays, n, &mut random));
        }
        rules.extend(random.random::<bool>().then(|| any_of(spelling.clues, n, &mut random)));
        rules.shuffle(&mut random);
        let (puzzle, text) = compile(n, spelling, &rules);
        assert_agrees_with_plain_search(&puzzle, &text);
    }
}

#[test]
fn one_missing_pair_is_noticed() {
    for (i, j) in [(0, 1), (0, 5), (2, 4)] {
        let rule = format!(
            "for (i, j) in pairs(0..<n) where (i, j) != ({i}, {j}) {{ abs(q[i] - q[j]) != j - i }}"
        );
        let (puzzle, text) = compile(6, &BY_ROWS, &["all_different(q)".into(), rule]);
        assert!(QueensBoard::recognise(puzzle.model()).is_none(), "{text}");
    }
}

#[test]
fn the_join_uses_only_the_symmetries_that_the_board_has() {
    let mut rules = own_rules(&BY_ROWS);
    rules.push("q[2] != 5 and q[5] != 2".into());
    let (puzzle, _) = compile(12, &BY_ROWS, &rules);
    let counted = puzzle.search(&Request::new(Goal::Count), |_| ControlFlow::Continue(())).unwrap();
    assert!(counted.stats.reason.contains("with 2 symmetries"), "{}", counted.stats.reason);
    assert_eq!(counted.solutions, solutions(&puzzle, &Request::new(Goal::All)).len().into());
}
