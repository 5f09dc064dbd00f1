//! Habits from other languages, and what to write instead.

use super::explain::{Stop, Token};
use super::{Grammar, Rule};
use pest::Parser;

pub(super) struct Habit {
    pub message: &'static str,
    pub help: &'static str,
}

/// The habit that made the parser stop, and the token to mark.
pub(super) fn recognise<'a>(stop: &Stop<'a>) -> Option<(&'a Token<'a>, Habit)> {
    let found = &stop.after[0];
    let from_first = || {
        let first = stop.before.first().unwrap_or(found);
        Some((first, opening_word(first.text).filter(|_| stop.before.len() <= 1)?))
    };
    let (token, (message, help)) = from_first()
        .or_else(|| Some((found, in_context(stop)?)))
        .or_else(|| Some((found, mark(found)?)))?;
    Some((token, Habit { message, help }))
}

/// A word that starts a statement in another language.
fn opening_word(word: &str) -> Option<(&'static str, &'static str)> {
    Some(match word {
        "constraint" | "assert" | "require" => {
            ("a rule needs no keyword", "write the condition alone on its line")
        }
        "return" => {
            ("there is no `return`", "a function is one expression: `def double(x) = 2 * x`")
        }
        "while" => ("there is no `while` loop", "loop over a list: `for i in 0..<n { … }`"),
        "import" | "include" | "from" => {
            ("other files come in with `use`", "write `use sudoku`, or `use \"my/rules.puz\"`")
        }
        "int" | "bool" | "const" | "array" => (
            "a declaration starts with `var`, `param` or `let`",
            "an unknown is `var x in 1..9`, an input is `param n = 8`, a name for a value is `let k = 3`",
        ),
        "fn" | "func" | "function" | "predicate" => {
            ("a function is declared with `def`", "write `def double(x) = 2 * x`")
        }
        "print" | "output" => ("printing is done with `show`", "write `show x`"),
        "solve" => ("the goal is set with `find`", "write `find all`, or `minimize cost`"),
        "elif" | "elsif" | "elseif" => ("`else if` is two words", "write `else if`"),
        "rule" => ("a rule's label is a text", "write `rule \"no pools\" { … }`"),
        _ => return None,
    })
}

fn in_context(stop: &Stop) -> Option<(&'static str, &'static str)> {
    let found = &stop.after[0];
    let expects = |rule: Rule| stop.expected.contains(&rule);
    let first = stop.before.first().map_or("", |token| token.text);
    let previous = stop.before.last().map_or("", |token| token.text);
    let has = |word: &str| stop.before.iter().any(|token| token.text == word);
    let in_brackets = matches!(stop.within, Some("(" | "["));
    let at_line_end = matches!(found.rule, Rule::line_break | Rule::EOI);
    let wants_name = [Rule::name, Rule::unknown, Rule::binder, Rule::clauses, Rule::generator];
    Some(match found.text {
        "=" | ":" if matches!(first, "var" | "helper") && !in_brackets && !has("in") => (
            "an unknown takes its values from a list, after `in`",
            "write `var x in 1..9`; to name a value, write `let x = …`",
        ),
        "=" if first == "for" && !has("in") => {
            ("a loop runs over a list", "write `for i in 0..<n { … }`")
        }
        "[" if matches!(first, "var" | "helper") && previous == "]" => {
            ("an array's dimensions share one pair of brackets", "write `var x[3, 3]`")
        }
        ":" if stop.within == Some("[") => ("a slice is written with a range", "write `xs[1..<3]`"),
        ":" if first == "def" => (
            "a body follows `=`, or stands in braces; it does not follow a colon",
            "write `def f(x) = …`, or `def f(x) { … }`",
        ),
        ":" if matches!(first, "for" | "if" | "else" | "rule" | "enum") || previous == "else" => {
            ("a body stands in braces, not after a colon", "write `{` here, and `}` after the body")
        }
        ":" if first == "let" => ("`let` takes no type", "write `let x = …`"),
        "if" if has("for") || expects(Rule::filter) => {
            ("a loop is filtered with `where`", "write `where`")
        }
        "if" if expects(Rule::infix) => {
            ("the condition comes first", "write `if condition then a else b`")
        }
        "elif" | "elsif" | "elseif" => return opening_word(found.text),
        "," if first == "for" && !has("in")
            || previous != "in" && expects(Rule::at_word) && has("for") =>
        {
            (
                "several names unpack in parentheses",
                "write `for (a, b) in …`, or `for value at key in …`",
            )
        }
        "," | "}" if expects(Rule::colon) && stop.within == Some("{") && first != "param" => {
            ("braces hold `key: value` entries", "a list stands in square brackets: `[1, 2, 3]`")
        }
        "for" if in_brackets => (
            "beside other items, a comprehension needs square brackets of its own",
            "write `[… for x in xs]`",
        ),
        "/" | "\\" if first == "use" => ("a path is a text", "write `use \"my/rules.puz\"`"),
        "." if first == "use" => ("a path is a text", "write `use \"rules.puz\"`"),
        "(" if matches!(previous, ")" | "]")
            || stop.before.last().is_some_and(|t| t.rule == Rule::number_token) =>
        {
            ("only a name can be called", "to multiply, write `*`")
        }
        _ if expects(Rule::else_word) && has("then") => (
            "`if … then …` needs an `else`",
            "for a rule that applies only sometimes, write `if condition { … }` or `condition -> …`",
        ),
        _ if at_line_end && matches!(first, "var" | "helper") && expects(Rule::in_word) => {
            ("an unknown needs the values that it may take", "add `in 1..9`, or `in bool`")
        }
        _ if wants_name.into_iter().any(expects)
            && !expects(Rule::prefix)
            && !stop.before.is_empty()
            && Grammar::parse(Rule::reserved, found.text).is_ok() =>
        {
            ("this word is reserved, and cannot be a name", "choose another name")
        }
        "and" | "or" | "+" | "*" | "==" | "->" | "++" | "then" | "where"
            if stop.before.is_empty() =>
        {
            (
                "a line cannot start with this, even to go on from the line before",
                "move it to the end of the line before, or put the whole in parentheses",
            )
        }
        "%" | "--" if stop.before.is_empty() => ("a comment starts with `#`", "write `#`"),
        "//" if !stop.before.is_empty() => {
            ("there is no `//`", "`/` rounds down already, and a comment starts with `#`")
        }
        _ => return None,
    })
}

fn mark(found: &Token) -> Option<(&'static str, &'static str)> {
    Some(match found.text {
        "=" => ("`=` does not compare", "to say that two things are equal, write `==`"),
        "===" => ("equality is `==`", "write `==`"),
        "<>" | "!==" | "/=" | "≠" => ("inequality is `!=`", "write `!=`"),
        "=<" | "≤" => ("\"at most\" is `<=`", "write `<=`"),
        "≥" => ("\"at least\" is `>=`", "write `>=`"),
        "=>" | "implies" | "→" => ("implication is `->`", "write `->`; \"at least\" is `>=`"),
        "<=>" | "iff" | "↔" => ("equivalence is `<->`", "write `<->`"),
        "&&" | "&" | "/\\" | "AND" => ("conditions are joined with words", "write `and`"),
        "||" | "|" | "\\/" | "OR" => ("conditions are joined with words", "write `or`"),
        "!" | "~" => ("negation is a word", "write `not`"),
        "xor" => ("there is no `xor`", "for exactly one of two conditions, write `(a) != (b)`"),
        "is" => ("equality is `==`", "write `==`"),
        "^" => ("a power is written with `**`", "write `**`"),
        "mod" => ("a remainder is written with `%`", "write `%`"),
        "div" | "÷" => ("division is `/`, and rounds down", "write `/`"),
        "×" | "·" => ("multiplication is `*`", "write `*`"),
        "−" | "–" | "—" => ("this dash is not a minus sign", "write `-`"),
        "//" | "/*" => ("a comment starts with `#`", "write `#`"),
        "+=" | "-=" | "*=" | ":=" => (
            "nothing is ever reassigned",
            "name a value with `let`, and add things up with `sum(…)`",
        ),
        "..." | "..=" | "…" | "to" => {
            ("a range is written with two dots", "`1..9` includes 9, and `0..<9` stops before it")
        }
        "?" => ("there is no `? :`", "write `if condition then a else b`"),
        "." => (
            "there are no methods or fields",
            "write `len(xs)` for `xs.len()`, and `p[0]` for a part of a tuple",
        ),
        "'" | "‘" | "’" | "“" | "”" => {
            ("a text stands in plain double quotes", "write `\"…\"`")
        }
        number if found.rule == Rule::number_token && number.contains('.') => {
            ("numbers are whole", "scale them up: count in tenths or hundredths")
        }
        number if found.rule == Rule::number_token && number.contains(char::is_alphabetic) => {
            ("a number cannot run into a name", "to multiply, write `*`: `2 * x`")
        }
        _ => return None,
    })
}

/// What to write instead of a name that other languages have and this one lacks.
pub fn advice_for_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" | "False" | "TRUE" | "FALSE" => "the truth values are `true` and `false`",
        "range" => "a range is `0..<n`, or `1..n` to include its end",
        "enumerate" => "for values with their keys, write `for value at key in xs`",
        "print" | "println" | "output" => "to print something for each solution, write `show …`",
        "forall" => "write `all(… for x in xs)`, or `for x in xs { … }`",
        "exists" => "write `any(… for x in xs)`",
        "length" | "size" | "card" => "the number of items is `len(xs)`",
        "set" | "unique" => {
            "a list without repeats is `distinct(xs)`; the rule is `all_different(xs)`"
        }
        "alldiff" | "all_distinct" | "Distinct" => "the rule is `all_different(xs)`",
        "pow" => "a power is `a ** b`",
        "None" | "null" | "nil" => {
            "a blank has no key: test `p in keys(g)`, or use `get(g, p, default)`"
        }
        "assert" | "constraint" => "a rule needs no keyword: write the condition alone on its line",
        "bool2int" => "a condition counts as 1 or 0 already",
        "break" | "continue" => "filter a loop with `where`, and stop it with `while`",
        "combinations" => "every two items are `pairs(xs)`",
        _ => return None,
    })
}
