//! The tools for setters, run as a user would: `why`, `check`, `forced`, `hint` and `generate`.

mod common;

use common::{Run, assert_says, solve, solve_with_files, solve_with_input};
use puzlang::{Recipe, Value};
use serde_json::json;

const SMALL: &str = "1 . . .\n. . . 2\n. 4 . .\n. . 3 .\n";
const SMALL_SOLVED: &str = "1 2 4 3\n4 3 1 2\n3 4 2 1\n2 1 3 4\n";

const MINES: &str = "\
param clues: grid of 0..8
var mine[cells(clues)] in bool
for n at p in clues { not mine[p]; count(mine[king_moves(mine, p)]) == n }
";

/// It has no solution, and no short proof of that is known.
const SCHUR: &str = "\
var colour[1..161] in 1..5
for a in 1..80, b in a..161 - a { not (colour[a] == colour[b] == colour[a + b]) }
";

const PIGEONS: &str = "\
var nest[9, 8] in bool
for row in rows(nest) { any(row) }
for column in columns(nest) { count(column) <= 1 }
";

fn with_rules(arguments: &str, rules: &str) -> Run {
    solve_with_files(arguments, &[("a.puz", rules)])
}

#[test]
fn why_names_two_sevens_and_their_column() {
    let grid = format!("...7......1{}3..............7.......{}", ".".repeat(22), ".".repeat(25));
    let run = solve_with_input("why sudoku - --format json", &grid);
    let conflict = &run.json()[0]["conflict"];
    let clues: Vec<_> = conflict.as_array().unwrap().iter().map(|it| it.get("clue")).collect();
    assert_eq!(clues, [Some(&json!([0, 3])), Some(&json!([5, 3])), None]);
    assert_eq!(conflict[2]["label"], "no digit twice in a column");
    assert_eq!(conflict[2]["where"], "column 3");
    let run = solve_with_input("why sudoku -", &grid);
    assert_says(&run, 0, "the clue 7 at (5, 3)");
    assert_eq!(run.stdout.matches("*7").count(), 2);
}

#[test]
fn why_gives_lines_loop_values_and_calls() {
    let rules = "var x[3] in 1..2\ndef apart_from(i, j) = x[i] != x[j]\nx[0] > 0\nfor (i, j) in pairs(0..2) {\n  apart_from(i, j)\n}";
    let conflict = &with_rules("why a.puz --format json", rules).json()[0]["conflict"];
    assert_eq!(conflict.as_array().unwrap().len(), 3);
    assert_eq!((&conflict[2]["file"], &conflict[2]["line"]), (&json!("a.puz"), &json!(2)));
    assert_eq!(conflict[2]["calls"], json!([{"file": "a.puz", "line": 5}]));
    assert_says(
        &with_rules("why a.puz", rules),
        0,
        "apart_from(i, j)  (a.puz:5)\n    i = 0, j = 1",
    );
}

#[test]
fn why_knows_the_clues_of_a_loop_and_a_puzzle_without_conflict() {
    let run = solve_with_input("why slitherlink - --format json", "0 4 .\n. . .\n. . .\n");
    let conflict = run.json()[0]["conflict"].as_array().unwrap().clone();
    assert_eq!(
        conflict.iter().map(|it| &it["clue"]).collect::<Vec<_>>(),
        [&json!([0, 0]), &json!([0, 1])]
    );
    let rooms =
        "param g = grid {\na a\nb b\n}\nvar x[2, 2] in bool\nfor r at p in g { x[p] }\nnot x[1, 1]";
    assert!(
        with_rules("why a.puz --format json", rooms).json()[0]["conflict"][0]["clue"].is_null()
    );
    assert_says(&solve("why queens"), 1, "has a solution");
}

#[test]
fn why_sees_a_clique_as_the_solver_does() {
    let rules = "var x[12], y in 1..11\nfor (a, b) in pairs(x) { a != b }\nx[0] != y; x[1] != y";
    let found = with_rules("why a.puz --format json", rules).json().remove(0);
    assert_eq!(
        (found["conflict"].as_array().unwrap().len(), &found["minimal"]),
        (66, &json!(true))
    );
}

#[test]
fn why_and_hint_count() {
    let found = with_rules("why a.puz --format json", PIGEONS).json().remove(0);
    let (counting, sums) = (&found["counting"], found["counting"]["sums"].as_array().unwrap());
    let weighing = |weight: i64| sums.iter().filter(|sum| sum["weight"] == json!(weight)).count();
    assert_eq!([weighing(1), weighing(-1), sums.len()], [9, 8, 17]);
    assert_eq!([&counting["at_least"], &counting["at_most"]], [&json!(1), &json!(0)]);

    let spare = "var sits[9, 9] in bool; var stands in bool
        for guest at i in rows(sits) { any(guest) }
        for chair at i in columns(sits) { count(chair) <= (if i == 0 then stands else 1) }";
    let step = &with_rules("hint a.puz --format json", spare).json()[0]["steps"][0];
    assert_eq!([&step["method"], &step["facts"][0]["var"]], [&json!("counting"), &json!("stands")]);
}

#[test]
fn a_limit_is_owned_up_to() {
    assert_says(&with_rules("why a.puz --max-nodes 500", SCHUR), 3, "minimal or not");
    assert_says(&solve("forced queens -D n=10 --max-nodes 20"), 3, "may not be minimal");
    assert_says(&solve("check queens --same-as queens -D n=10 --max-nodes 20"), 3, "so far");

    // Somewhere between too few nodes and enough, each tool has part of its answer.
    let partial = |arguments: &str| {
        let mut runs =
            (0..14).map(|power| solve(&format!("{arguments} --max-nodes {}", 1 << power)));
        runs.find(|run| run.stderr.contains("may not be minimal")).expect(arguments)
    };
    assert!(partial("why queens -D n=3").stdout.contains("queen to a"));
    let grid = partial("generate sudoku -D size=6").stdout;
    assert_says(&solve_with_input("sudoku -D size=6 -", &grid), 0, "unique");
}

#[test]
fn check_warns_of_each_kind_of_slip() {
    let rules = "\
param spare = 3
var x[4], idle in 1..3
for i in 1..<1 { x[i] > 1 }
all_different(x)
x[0] < x[1] or x[0] >= x[1]
for i in 0..<4 { x[i] > i }
for i in 0..<4 { x[i] != 7 }
for i in 0..<4 { x[i] != i }
";
    let run = with_rules("check a.puz --format json", rules);
    let warnings = run.json()[0]["warnings"].as_array().unwrap().clone();
    let expected = [
        "never used",
        "no constraint",
        "never runs",
        "always false",
        "always true",
        "always false",
        "always true",
    ];
    assert_eq!((run.code, warnings.len()), (0, expected.len()), "{}", run.stderr);
    for (line, (warning, words)) in (1..).zip(warnings.iter().zip(expected)) {
        assert!(
            warning["line"] == line && warning["message"].as_str().unwrap().contains(words),
            "{warning}"
        );
    }
}

#[test]
fn check_finds_no_slip_in_the_examples() {
    for name in ["zebra", "send_more_money", "sudoku_easy", "queens8", "slitherlink", "nurikabe"] {
        let run = solve(&format!("check puzzles/{name}.puz"));
        assert!(run.code == 0 && !run.stderr.contains("warning"), "{}", run.stderr);
    }
}

#[test]
fn check_goes_on_past_a_bad_entry() {
    let grids = format!("{SMALL}\n{}\n{SMALL}", SMALL.replace('4', "7"));
    let run = solve_with_input("check sudoku -D size=4 - --format json", &grids);
    let has_error: Vec<bool> = run.json().iter().map(|it| it.get("error").is_some()).collect();
    assert_eq!(has_error, [false, true, false]);
    assert_says(&run, 2, "3 puzzles, 1 error");
}

#[test]
fn check_judges_drawn_answers() {
    let judge = |answer: &str| {
        let files = [("grid", SMALL), ("answer", answer)];
        solve_with_files("check sudoku -D size=4 grid --answer answer", &files)
    };
    assert_says(&judge(SMALL_SOLVED), 0, "is a solution");
    assert_says(&judge(SMALL), 0, "can be completed");
    assert_says(&judge(&SMALL.replacen('.', "3", 1)), 0, "no solution has these values");
    assert_says(&judge(&SMALL.replacen('.', "1", 1)), 1, "row 0: cell is 1 at (0, 0) and (0, 1)");
    assert_says(&judge(&SMALL_SOLVED.replacen('1', "2", 1)), 1, "the clue 1 at (0, 0)");
    assert_says(&judge(&SMALL_SOLVED.replacen('2', "5", 1)), 2, "answer:1:3");

    let mines = |answer| {
        solve_with_files(
            "check a.puz grid --answer answer",
            &[("a.puz", MINES), ("grid", "1 .\n. .\n"), ("answer", answer)],
        )
    };
    assert_says(&mines("1 #\n. .\n"), 0, "is a solution");
    assert_says(&mines("0 1\n0 0\n"), 0, "is a solution");
    assert_says(&mines("0 1\n. .\n"), 0, "2 unknowns left blank");
    assert_says(&mines(". #\n# .\n"), 1, "breaks 1 rule");
}

#[test]
fn check_reads_back_every_form_of_solution() {
    for name in [
        "zebra",
        "queens8",
        "slitherlink",
        "hashi",
        "shikaku",
        "kakuro",
        "subsets",
        "cheapest_walk",
    ] {
        let solution = solve(&format!("puzzles/{name}.puz --one --format json")).stdout;
        let run = solve_with_input(&format!("check puzzles/{name}.puz --answer -"), &solution);
        assert_says(&run, 0, "is a solution");
    }
    let queens = |answer| solve_with_input("check queens -D n=4 --answer - --format json", answer);
    assert_eq!(
        queens(r#"{"queen": [0, null, 2, null]}"#).json()[0]["broken"][0]["at"],
        json!(["queen[0]", "queen[2]"])
    );
    assert_says(&queens(r#"{"quen": []}"#), 2, "did you mean `queen`");
    assert_says(&queens(r#"{"queen": [1, 3, 0, 2, 1]}"#), 2, "no key `4`");
}

#[test]
fn forced_tells_search_from_propagation() {
    let forced = |options: &str| {
        solve(&format!("forced queens -D n=4 --format json {options}")).json().remove(0)
    };
    assert_eq!(forced("")["candidates"]["queen"], json!([[1, 2], [0, 3], [0, 3], [1, 2]]));
    assert_eq!(forced("--propagate")["candidates"]["queen"][0], json!([0, 1, 2, 3]));
    assert_eq!(forced("--propagate arc"), forced("--propagate=arc"));
    assert_says(&solve("forced --propagate queens"), 0, "propagation fixes 0");
    assert_says(&solve("forced queens -D n=3"), 1, "no solution");

    let wide = "var x, free in 0..1000000000\nvar y, z in 1..3\nx == 1000 * y; free > x; y != 2\nmaximize z";
    let found = with_rules("forced a.puz --format json", wide).json().remove(0);
    assert_eq!(found["forced"], json!({"x": null, "free": null, "y": null, "z": 3}));
    assert_eq!(found["candidates"]["x"], json!([1000, 3000]));
    assert_eq!(found["candidates"]["free"], json!({"from": 1001, "to": 1000000000}));
}

#[test]
fn a_hint_is_the_deduction_with_the_fewest_rules() {
    let run = solve_with_input(
        "hint sudoku -D size=4 - --format json",
        "1 . . .\n. . . 2\n3 4 . 1\n. . 3 .\n",
    );
    let step = &run.json()[0]["steps"][0];
    assert_eq!(step["facts"], json!([{"var": "cell", "key": [2, 2], "value": 2}]));
    assert_eq!(step["reason"].as_array().unwrap().len(), 1);
    let stated = "var x[3] in bool\nfor v in x { not v }";
    assert_says(&with_rules("hint a.puz --steps", stated), 0, "1. x is false at 0, 1 and 2");
    assert_says(&solve("hint queens"), 4, "several solutions");
    assert_says(&solve("hint queens -D n=2"), 1, "no solution");
}

#[test]
fn the_steps_reach_the_solution_and_a_hard_puzzle_grades_higher() {
    let grade = |name: &str| {
        let path =
            solve(&format!("hint puzzles/{name}.puz --steps --format json")).json().remove(0);
        let cell =
            &solve(&format!("puzzles/{name}.puz --format json")).json()[0]["solution"]["cell"];
        for fact in
            path["steps"].as_array().unwrap().iter().flat_map(|it| it["facts"].as_array().unwrap())
        {
            let [row, column] = [0, 1].map(|at| fact["key"][at].as_u64().unwrap() as usize);
            assert_eq!(
                fact.get("value").unwrap_or(&fact["not"]) == &cell[row][column],
                fact.get("not").is_none()
            );
        }
        path["grade"].as_f64().unwrap()
    };
    assert!(grade("sudoku_easy") < grade("sudoku_hard"));
}

/// Each puzzle has one solution, and loses that with any one clue, or with its mirror image too.
#[track_caller]
fn assert_minimal(rules: &str, options: &str, is_mirrored: bool) {
    let run = with_rules(&format!("generate a.puz {options} --format json"), rules);
    assert_eq!(run.code, 0, "{}", run.stderr);
    let mut batch = String::new();
    let mut expected = Vec::new();
    for puzzle in run.json() {
        batch += &format!("{puzzle}\n");
        expected.push("unique");
        let rows = puzzle["clues"].as_array().unwrap();
        for (row, cells) in rows.iter().map(|it| it.as_array().unwrap()).enumerate() {
            for column in (0..cells.len()).filter(|&it| !cells[it].is_null()) {
                let (mut fewer, image) =
                    (puzzle.clone(), if is_mirrored { cells.len() - 1 - column } else { column });
                assert!(!cells[image].is_null());
                (fewer["clues"][row][column], fewer["clues"][row][image]) =
                    (json!(null), json!(null));
                batch += &format!("{fewer}\n");
                expected.push("multiple");
            }
        }
    }
    let solved =
        solve_with_files("a.puz all.jsonl --unique", &[("a.puz", rules), ("all.jsonl", &batch)]);
    let statuses = solved.stdout.lines().filter_map(|it| it.split(' ').next_back());
    assert_eq!(statuses.collect::<Vec<_>>(), expected, "{batch}");
}

#[test]
fn generated_sudokus_are_unique_and_minimal() {
    assert_minimal("use sudoku", "-n 3", false);
    assert_minimal("use sudoku", "--symmetry mirror", true);
    assert_minimal("use sudoku\ncell[0, 0] > 6; cell[8, 3] % 2 == 0", "-n 2", false);
    assert_minimal("use sudoku", "-D size=6 -n 2", false);
    assert_minimal("use sudoku_variants\nsize = 6\nanti_knight()", "--symmetry mirror", true);
}

#[test]
fn generated_loops_and_own_rules_are_unique_and_minimal() {
    assert_minimal("use slitherlink", "--size 5x4 -n 2", false);
    assert_minimal("use masyu", "--size 5", false);
    assert_minimal(MINES, "--size 4x5 -n 2", false);
    let by_keys = MINES.replace("n at p in clues {", "p in keys(clues) { let n = clues[p];");
    assert_minimal(&by_keys, "--size 4x4", false);
}

#[test]
fn no_clue_is_spare_where_clues_work_together() {
    let rules = |joint: &str| {
        format!(
            "param clues: grid[1, 3] of 1..3\nvar x[1, 3] in 1..3\nfor n at p in clues {{\nx[p] == n\n\
             for m at q in clues where q[1] == p[1] + 2 and m != n {{ {joint} }}\n}}"
        )
    };
    for joint in ["x[0, 1] == 6 - m - n", "x[0, 1] == m", "x[0, 1] >= m + n - 1"] {
        for seed in 0..8 {
            assert_minimal(&rules(joint), &format!("--seed {seed} -n 3"), false);
        }
    }
}

#[test]
fn generated_text_reads_back_and_depends_only_on_the_seed() {
    let generate = |options: &str| solve(&format!("generate sudoku {options}")).stdout;
    let small = "-D size=4 -n 12 --threads";
    assert_eq!(generate(&format!("{small} 1")), generate(&format!("{small} 3")));
    let grids = generate("-n 20");
    assert!(grids.starts_with(&generate("-n 2")) && !grids.starts_with(&generate("--seed 1")));
    assert_eq!(solve_with_input("sudoku -", &grids).stdout.matches(" unique").count(), 20);

    let loops =
        solve_with_input("generate slitherlink - -n 2", ". . . .\n. . . .\n. . . .\n").stdout;
    assert_eq!(solve_with_input("slitherlink -", &loops).stdout.matches(" unique").count(), 2);
    assert!(generate("--format svg -n 2").starts_with("<svg"));
}

#[test]
fn a_grid_with_clues_is_thinned() {
    let thinned = solve_with_input("generate sudoku -D size=4 -", SMALL_SOLVED).stdout;
    assert!(
        thinned.chars().zip(SMALL_SOLVED.chars()).all(|(kept, given)| kept == given || kept == '.')
    );
    let puzzle = Recipe::file("sudoku")
        .set("size", 4_i64)
        .set("clues", Value::text(&thinned))
        .compile()
        .unwrap();
    assert!(puzzle.count().unwrap() == 1_u32.into() && thinned.matches('.').count() >= 10);
    assert_says(
        &solve_with_input("generate sudoku -D size=4 -", &SMALL.replace('1', ".")),
        4,
        "more than one",
    );
    assert_says(&solve_with_input("generate sudoku -D size=4 - -n 2", SMALL), 3, "repeats");
}

#[test]
fn a_difficulty_is_the_grade_of_the_hints() {
    for (rules, size, level) in [
        ("sudoku -D size=6", "", "easy"),
        ("sudoku -D size=6", "", "medium"),
        ("slitherlink", "--size 4", "medium"),
    ] {
        let grid = solve(&format!("generate {rules} {size} --difficulty {level}")).stdout;
        assert_says(
            &solve_with_input(&format!("hint {rules} - --steps"), &grid),
            0,
            &format!("Grade: {level}"),
        );
    }
}

#[test]
fn generate_says_what_is_missing() {
    for (arguments, words) in [
        ("queens", "no `grid` param"),
        ("slitherlink", "--size 10x10"),
        ("slitherlink --size 4x5 --symmetry rotate90", "square grid"),
        ("hashi --size 5", "these unknowns depend on the clues"),
        ("nurikabe --size 4", "says something else once there is a clue"),
        ("jigsaw_sudoku --size 4", "-D NAME=@FILE"),
    ] {
        assert_says(&solve(&format!("generate {arguments}")), 2, words);
    }
    assert_says(
        &with_rules("generate a.puz --size 3", &MINES.replace(" of 0..8", "")),
        2,
        "grid of 0..4",
    );
    assert_says(
        &with_rules("generate a.puz --size 3", &format!("{MINES}var coin in bool")),
        2,
        "tells solutions apart",
    );
    assert_says(
        &with_rules("generate a.puz --size 3", &format!("{MINES}count(mine) > 5; count(mine) < 4")),
        1,
        "no solution",
    );
}
