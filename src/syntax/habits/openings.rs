//! Lines that start as a statement of another language does.

use crate::syntax::Rule;
use crate::syntax::stop::{Advice, Stop};

const DECLARATION: Advice = (
    "a declaration starts with `var`, `param` or `let`",
    "an unknown is `var x in 1..9`, an input is `param n = 8`, a name for a value is `let k = 3`",
);

const LOOP: Advice = ("a loop starts with `for` and a name", "write `for i in 0..<n { … }`");

pub(super) fn recognise(stop: &Stop) -> Option<Advice> {
    let words: Vec<&str> = stop.before.iter().chain(stop.after).take(4).map(|it| it.text).collect();
    let (is_early, found) = (stop.before.len() <= 1, &stop.after[0]);
    Some(match words[..] {
        ["array", "[", ..] if found.text == "of" => (
            "an array's size follows its name",
            "write `var x[n] in 1..9`, or `param xs: list`; `x[n]` has the keys `0..<n`",
        ),
        ["-", "-", ..] => ("a comment starts with `#`", "write `#`"),
        ["for", "each" | "all" | "every", next, ..] if !matches!(next, "in" | "at" | ",") => LOOP,
        [_, ",", ..] if is_early && stop.within.is_none() && stop.first().rule == Rule::word => {
            DECLARATION
        }
        [first, ..] if is_early => return word(first),
        _ => return None,
    })
}

/// A word that starts a statement in another language.
pub(super) fn word(word: &str) -> Option<Advice> {
    Some(match word {
        "constraint" | "assert" | "require" | "subject" | "such" => {
            ("a rule needs no keyword", "write the condition alone on its line")
        }
        "return" => {
            ("there is no `return`", "a function is one expression: `def double(x) = 2 * x`")
        }
        "while" => ("there is no `while` loop", "loop over a list: `for i in 0..<n { … }`"),
        "import" | "include" | "from" => {
            ("other files come in with `use`", "write `use sudoku`, or `use \"my/rules.puz\"`")
        }
        "int" | "bool" | "const" | "array" | "set" | "float" | "string" | "par" | "val"
        | "variable" => DECLARATION,
        "foreach" | "forall" => LOOP,
        "exists" => ("a loop follows its item, after `for`", "write `any(… for i in 0..3)`"),
        "min" | "max" | "minimize" | "maximize" | "minimise" | "maximise" => {
            ("an objective is a word and a value", "write `minimize x + y`, or `maximize x + y`")
        }
        "fn" | "func" | "function" | "predicate" => {
            ("a function is declared with `def`", "write `def double(x) = 2 * x`")
        }
        "print" | "output" | "println" => ("printing is done with `show`", "write `show x`"),
        "solve" => ("the goal is set with `find`", "write `find all`, or `minimize cost`"),
        "elif" | "elsif" | "elseif" => ("`else if` is two words", "write `else if`"),
        "rule" => ("a rule's label is a text", "write `rule \"no pools\" { … }`"),
        _ => return None,
    })
}
