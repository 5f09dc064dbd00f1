//! Checks of answers that several suites need.

use serde_json::Value;

use crate::run::Output;

/// It printed this line alone.
pub fn prints(answer: &str) -> impl Fn(&Output) -> bool {
    move |output| output.stdout.trim_end() == answer
}

pub fn json_lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or_default())
}

/// The closing line of `solve --format json` has this status.
pub fn has_status(status: &str) -> impl Fn(&Output) -> bool {
    move |output| closing(output)["status"] == status
}

/// The closing line of `solve --format json` proves this optimum.
pub fn proves(best: &str) -> impl Fn(&Output) -> bool {
    move |output| {
        has_status("optimal")(output) && closing(output)["objective"].as_i64() == best.parse().ok()
    }
}

fn closing(output: &Output) -> Value {
    json_lines(&output.stdout).last().unwrap_or_default()
}

/// The whole numbers in a text.
pub fn numbers(text: &str) -> Vec<usize> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The numbers between the outermost square brackets: a solution in JSON, or from FlatZinc.
pub fn listed(output: &Output) -> Vec<usize> {
    let inside = output.stdout.split_once('[').and_then(|(_, rest)| rest.rsplit_once(']'));
    numbers(inside.unwrap_or_default().0)
}

/// Whether `cells` is a Latin square that keeps the clues, where 0 is a blank.
pub fn completes(clues: &[usize], cells: &[usize], has_boxes: bool) -> bool {
    let side = clues.len().isqrt();
    let box_side = side.isqrt();
    let mut seen = vec![0_u64; 3 * side];
    cells.len() == clues.len()
        && clues.iter().zip(cells).enumerate().all(|(at, (&clue, &value))| {
            let (row, column) = (at / side, at % side);
            let units = [row, side + column, 2 * side + row - row % box_side + column / box_side];
            (1..=side).contains(&value)
                && (clue == 0 || clue == value)
                && units[..2 + usize::from(has_boxes)].iter().all(|&unit| {
                    seen[unit] ^= 1 << value;
                    seen[unit] & 1 << value != 0
                })
        })
}
