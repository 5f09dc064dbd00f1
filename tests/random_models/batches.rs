//! Each entry of a random batch gets the answer that brute force gives it alone.

use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::common::solve_with_files;
use super::{Places, brute_force, generate, seeds};

const HEIGHT: usize = 2;
const WIDTH: usize = 3;
const ENTRIES: usize = 12;

/// A line that reads the clues, and the cell that it ties each clue's cell to.
type Reading = (&'static str, fn(usize) -> usize);

const READINGS: [Reading; 4] = [
    ("given(x, clues)", |cell| cell),
    ("for n at p in clues { x[p] == n }", |cell| cell),
    ("given({p: x[1 - p[0], p[1]] for p in cells(x)}, clues)", |cell| {
        (cell + WIDTH) % (HEIGHT * WIDTH)
    }),
    ("given({p: x[0, p[1]] for p in cells(x)}, clues)", |cell| cell % WIDTH),
];

/// The places in their domain of the values in a solution's JSON.
fn places(solution: &Value) -> Places {
    let rows = solution["x"].as_array().unwrap().iter();
    rows.flat_map(|row| row.as_array().unwrap())
        .map(|it| it.as_u64().unwrap() as usize - 1)
        .collect()
}

#[test]
fn every_entry_agrees_with_brute_force() {
    for seed in seeds().take(seeds().count() / 10) {
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        let sample = generate::grid(seed, HEIGHT, WIDTH);
        let (reading, tied) = READINGS[seed as usize % READINGS.len()];
        let text =
            format!("param clues: grid[{HEIGHT}, {WIDTH}] of 1..3\n{}{reading}\n", sample.text);
        let mut clue = |_| random.random_bool(0.4).then(|| random.random_range(0..3_usize));
        let entries: Vec<Vec<Option<usize>>> =
            (0..ENTRIES).map(|_| (0..HEIGHT * WIDTH).map(&mut clue).collect()).collect();
        let mark = |clue: &Option<usize>| clue.map_or('.', |place| char::from(b'1' + place as u8));
        let data: String =
            entries.iter().flat_map(|it| it.iter().map(mark).chain(['\n'])).collect();
        let (unclued, _) = brute_force(&sample);

        let engine = ["auto", "auto", "csp", "dlx", "learn"][seed as usize % 5];
        for (goal, most) in [("one", 1), ("unique", 2), ("all", usize::MAX), ("count", usize::MAX)]
        {
            let command = format!(
                "p.puz d.txt --{goal} --engine {engine} --threads {} --format json",
                1 + seed % 3
            );
            let run = solve_with_files(&command, &[("p.puz", &text), ("d.txt", &data)]);
            let context = format!("seed {seed}: {command}\n{text}{data}{}", run.transcript());
            let lines = run.json();
            let answers: Vec<&[Value]> =
                lines.split_inclusive(|line| line.get("status").is_some()).collect();
            assert_eq!((run.code, answers.len()), (0, ENTRIES), "{context}");
            for (clues, answer) in entries.iter().zip(answers) {
                let fits = |solution: &&Places| {
                    clues
                        .iter()
                        .enumerate()
                        .all(|(cell, clue)| clue.is_none_or(|it| solution[tied(cell)] == it))
                };
                let expected: Vec<&Places> = unclued.iter().filter(fits).collect();
                let status = match (goal, expected.len()) {
                    (_, 0) => "none",
                    ("unique", 1) => "unique",
                    ("unique", _) => "multiple",
                    _ => "solved",
                };
                let (closing, listed) = answer.split_last().unwrap();
                let wanted = expected.len().min(most);
                assert_eq!(
                    (&closing["status"], &closing["solutions"]),
                    (&json!(status), &json!(wanted)),
                    "{clues:?}, {context}"
                );
                let found: std::collections::BTreeSet<Places> =
                    listed.iter().map(|line| places(&line["solution"])).collect();
                assert_eq!(
                    found.len(),
                    if goal == "count" { 0 } else { wanted },
                    "{clues:?}, {context}"
                );
                assert!(found.iter().all(|one| expected.contains(&one)), "{clues:?}, {context}");
            }
        }
    }
}
