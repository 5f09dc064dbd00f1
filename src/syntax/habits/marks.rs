//! Operators and numbers of other languages, and of mathematics.

use crate::syntax::Rule;
use crate::syntax::stop::{Advice, Token};

pub(super) fn recognise(found: &Token) -> Option<Advice> {
    Some(match found.text {
        "=" => ("`=` does not compare", "to say that two things are equal, write `==`"),
        "===" => ("equality is `==`", "write `==`"),
        "<>" | "!==" | "/=" | "≠" => ("inequality is `!=`", "write `!=`"),
        "=<" | "≤" | "⩽" | "≦" => ("\"at most\" is `<=`", "write `<=`"),
        "≥" | "⩾" | "≧" => ("\"at least\" is `>=`", "write `>=`"),
        "=>" | "implies" | "→" | "⇒" | "⟹" | "⟶" => {
            ("implication is `->`", "write `->`; \"at least\" is `>=`")
        }
        "<=>" | "iff" | "↔" | "⇔" | "⟺" => ("equivalence is `<->`", "write `<->`"),
        "&&" | "&" | "/\\" | "AND" | "∧" => ("conditions are joined with words", "write `and`"),
        "||" | "|" | "\\/" | "OR" | "∨" => ("conditions are joined with words", "write `or`"),
        "!" | "~" | "¬" => ("negation is a word", "write `not`"),
        "xor" | "⊕" | "⊻" => {
            ("there is no `xor`", "for exactly one of two conditions, write `(a) != (b)`")
        }
        "is" => ("equality is `==`", "write `==`"),
        "^" => ("a power is written with `**`", "write `**`"),
        "∈" | "∊" => ("membership is a word", "write `in`"),
        "∉" => ("membership is a word", "write `not in`"),
        "∀" => {
            ("\"for all\" is a loop", "write `for i in 0..<n { … }`, or `all(… for i in 0..<n)`")
        }
        "∃" | "∄" => (
            "\"there is\" is `any`",
            "write `any(… for i in 0..<n)`, with `not` before it for none",
        ),
        "∑" | "Σ" => ("a sum is a function", "write `sum(x[i] for i in 0..<n)`"),
        "∏" | "Π" => ("a product is a function", "write `product(x[i] for i in 0..<n)`"),
        "√" => ("there are no roots", "square the other side: `r * r == x`"),
        "⌊" | "⌈" => {
            ("division rounds down already", "write `a / b`, or `(a + b - 1) / b` to round up")
        }
        "≡" => ("there is no `≡`", "write `==`; for a congruence, `(a - b) % m == 0`"),
        "±" => ("there is no `±`", "write `abs(a - b) == d`, or `x in [a - d, a + d]`"),
        "∞" => ("every unknown has a finite domain", "write a bound, as in `0..1_000_000`"),
        "∅" => ("a set is written as a list", "write `[]`"),
        "←" | "⇐" => ("implication points to the right", "swap the sides, and write `->`"),
        "∪" | "union" => {
            ("a set is written as a list", "write `xs ++ ys`, or `distinct(xs ++ ys)`")
        }
        "∩" | "intersect" => {
            ("a set is written as a list", "write `[x for x in xs where x in ys]`")
        }
        "∖" | "\\" | "diff" => (
            "a set is written as a list",
            "write `[x for x in xs where x not in ys]`; a long line goes on after an operator, with no `\\`",
        ),
        "⊂" | "⊆" | "subset" => {
            ("a set is written as a list", "write `all(x in ys for x in xs)`")
        }
        "endif" | "end" => ("`if … then … else …` needs no word to end it", "leave it out"),
        mark if mark.starts_with(|c| "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c)) => {
            ("a power is written with `**`", "write `x ** 2` for `x²`")
        }
        mark if mark.starts_with(|c| ('₀'..='₉').contains(&c)) => {
            ("an index stands in square brackets", "write `x[1]`, or the plain name `x1`")
        }
        mark if mark.starts_with(|c| ('！'..='～').contains(&c)) => {
            ("this is a full-width character", "type the plain one that it looks like")
        }
        "mod" => ("a remainder is written with `%`", "write `%`"),
        "div" | "÷" | "∕" | "⁄" => ("division is `/`, and rounds down", "write `/`"),
        "×" | "·" | "⋅" | "∙" | "∗" | "✕" => ("multiplication is `*`", "write `*`"),
        "−" | "–" | "—" => {
            ("this dash is not a minus sign", "write `-`, or for a range `1..9`")
        }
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
        number if number.starts_with("0x") || number.starts_with("0b") => {
            ("numbers are decimal", "write it in base ten")
        }
        number
            if number
                .split_once(['e', 'E'])
                .is_some_and(|(a, b)| [a, b].iter().all(|it| it.parse::<u64>().is_ok())) =>
        {
            ("a number has no exponent", "write `10 ** 6`, or `1_000_000`")
        }
        number if found.rule == Rule::number_token && number.contains('.') => {
            ("numbers are whole", "scale them up: count in tenths or hundredths")
        }
        number
            if found.rule == Rule::number_token
                && number.contains(|c: char| c.is_alphabetic() || c == '·') =>
        {
            ("a number cannot run into a name", "to multiply, write `*`: `2 * x`")
        }
        _ => return None,
    })
}
