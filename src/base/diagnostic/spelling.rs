//! Telling a mistyped word from another word.

/// So many words are one letter from a word this short that only some edits count as slips.
const SHORT: usize = 4;

/// A word this long may hold two slips. So may a shorter one that starts well.
const LONG: usize = 8;

const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// The candidate that `word` is most likely a slip for. Case and underscores are no difference.
pub(super) fn likely_meant<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace('_', "");
    let typed = plain(word);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= 6)
        .filter_map(|candidate| Some((slips(&typed, &plain(candidate))?, candidate)))
        .min()
        .map(|(_, candidate)| candidate)
}

/// How many slips turn `meant` into `typed`, if that is plausible.
fn slips(typed: &str, meant: &str) -> Option<usize> {
    let (edits, length) = (strsim::osa_distance(typed, meant), typed.chars().count());
    let changed: Vec<(char, char)> =
        typed.chars().zip(meant.chars()).filter(|(a, b)| a != b).collect();
    let is_plausible = match (edits, &changed[..]) {
        (0, _) => true,
        (1, _) if length > SHORT => true,
        (1, _) if length == 1 || typed.chars().next() != meant.chars().next() => {
            changed.len() == 2 && length > 2 && typed.len() == meant.len()
        }
        (1, &[(a, b)]) if length == meant.chars().count() => are_neighbours(a, b),
        (1, _) => true,
        (2, _) => {
            length >= LONG || length > SHORT + 1 && typed.chars().take(3).eq(meant.chars().take(3))
        }
        _ => false,
    };
    is_plausible.then_some(edits)
}

fn are_neighbours(a: char, b: char) -> bool {
    KEYBOARD.iter().any(|row| row.find(a).zip(row.find(b)).is_some_and(|(a, b)| a.abs_diff(b) == 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slip_gets_a_suggestion() {
        let known = ["all", "all_different", "sort", "min", "max", "sum", "neighbours", "x"];
        for (typed, meant) in [
            ("allDiferent", "all_different"),
            ("neighbors", "neighbours"),
            ("sun", "sum"),
            ("smu", "sum"),
            ("usm", "sum"),
            ("srt", "sort"),
            ("Max", "max"),
            ("xs", "x"),
        ] {
            assert_eq!(likely_meant(typed, known), Some(meant));
        }
        for other in ["sqrt", "join", "sin", "map", "sub", "y", "call", "mean"] {
            assert_eq!(likely_meant(other, known), None, "{other}");
        }
    }
}
