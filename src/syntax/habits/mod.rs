//! Habits from other languages, and what to write instead.

mod marks;
mod names;
mod openings;

use pest::Parser;

use super::stop::{Advice, Stop, Token};
use super::{Grammar, Rule};
pub(crate) use names::{advice_for_function, advice_for_value};

/// The habit that made the parser stop, and the token to mark.
pub(super) fn recognise<'a>(stop: &Stop<'a>) -> Option<(&'a Token<'a>, Advice)> {
    let (first, found) = (stop.first(), &stop.after[0]);
    let is_symbol = |token: &&Token| matches!(token.text, "Σ" | "Π");
    let symbol = stop.before.iter().find(is_symbol).unwrap_or(found);
    (openings::recognise(stop).map(|advice| (first, advice)))
        .or_else(|| Some((found, in_expression(stop).or_else(|| in_context(stop))?)))
        .or_else(|| Some((symbol, marks::recognise(symbol)?)))
}

const LOOP_AFTER_ITEM: &str = "a loop follows its item, after `for`";

/// A mark whose meaning in other notations depends on what stands around it.
fn in_expression(stop: &Stop) -> Option<Advice> {
    let (found, previous) = (&stop.after[0], stop.before.last());
    let next = |ahead: usize| stop.after.get(ahead).map_or("", |token| token.text);
    let touches = previous.is_some_and(|it| it.bytes.end == found.bytes.start);
    let follows = |rule: Rule| previous.is_some_and(|it| it.rule == rule);
    let previous = previous.map_or("", |token| token.text);
    let follows_value = stop.expects(Rule::infix);
    Some(match found.text {
        "(" | "where" if let Some(advice) = quantifier(stop) => advice,
        "|" if previous == "["
            && touches
            && stop.after.iter().take(200).any(|it| it.text == ",") =>
        {
            ("a table is a list of lists", "write `[[1, 2], [3, 4]]`, or draw a `grid { … }`")
        }
        "|" if !follows_value => (
            "bars do not stand around a value",
            "an absolute value is `abs(x - y)`, and a size is `len(xs)`",
        ),
        "|" | ":"
            if stop.within.is_some()
                && matches!(next(2), "in" | "∈" | ",")
                && !stop.has("for")
                && stop.after.iter().take(8).any(|it| matches!(it.text, "in" | "∈")) =>
        {
            (LOOP_AFTER_ITEM, "write `[x[i] for i in 0..<n where i > 0]`")
        }
        "!" if follows_value && touches => ("there is no factorial", "write `product(1..n)`"),
        "'" | "′" if follows(Rule::word) && touches && previous != "f" => {
            ("a name has only letters, digits and `_`", "write `x2` or `next_x`")
        }
        "<" | ">" if previous == found.text && touches => {
            ("there are no shifts", "multiply or divide by `2 ** k`")
        }
        "by" | "step" if stop.has("..") || stop.has("..<") => (
            "a range has no step",
            "write `[2 * i for i in 0..4]`, or filter with `where i % 2 == 0`",
        ),
        "is" if next(1) == "not" => ("inequality is `!=`", "write `!=`"),
        _ if previous == "f"
            && touches
            && (found.rule == Rule::text_token || found.text == "'") =>
        {
            (
                "a text takes no `f` before it",
                "in a `show` or a rule's label, `\"x is {x}\"` fills in its braces already",
            )
        }
        _ if follows(Rule::number_token) && found.rule == Rule::word && found.text.len() == 1 => {
            ("a product needs its sign", "write `2 * x`")
        }
        _ => return None,
    })
}

/// `forall(i in 0..3)(…)`, stopped at its second bracket or at its `where`.
fn quantifier(stop: &Stop) -> Option<Advice> {
    let is_closed = stop.after[0].text == "(";
    let header = match stop.before {
        [header @ .., last] if is_closed && last.text == ")" => header,
        header if stop.after[0].text == "where" => header,
        _ => return None,
    };
    let mut depth = 0;
    let opening = header.iter().rposition(|token| {
        depth += i32::from(token.text == ")") - i32::from(token.text == "(");
        depth < 0
    })?;
    let has = |word: &str| header[opening..].iter().any(|token| token.text == word);
    let name =
        header[..opening].last().filter(|it| it.rule == Rule::word && has("in") && !has("for"))?;
    Some((
        LOOP_AFTER_ITEM,
        match name.text {
            "forall" | "all" => "write `for i in 0..3 { … }`, or `all(… for i in 0..3)`",
            "exists" | "any" => "write `any(… for i in 0..3)`",
            _ => "write `sum(x[i] for i in 0..3)`, and likewise for other functions",
        },
    ))
}

/// A statement of this language, written the way of another.
fn in_context(stop: &Stop) -> Option<Advice> {
    let found = &stop.after[0];
    let expects = |rule: Rule| stop.expects(rule);
    let first = stop.before.first().map_or("", |token| token.text);
    let previous = stop.before.last().map_or("", |token| token.text);
    let has = |word: &str| stop.has(word);
    let in_brackets = matches!(stop.within, Some("(" | "["));
    let at_line_end = matches!(found.rule, Rule::line_break | Rule::EOI);
    let wants_name = [Rule::name, Rule::unknown, Rule::binder, Rule::clauses, Rule::generator];
    Some(match found.text {
        _ if matches!(first, "var" | "helper") && !has("in") && is_type_first(stop) => (
            "the name comes first, and its values after `in`",
            "write `var x in 1..9`, `var on in bool` or `var xs[n] in 1..9`",
        ),
        _ if first == "param"
            && matches!(previous, "int" | "bool" | "text" | "list")
            && found.rule == Rule::word =>
        {
            ("a param's type follows its name", "write `param n: int`, or `param n = 8`")
        }
        ":" if first == "def" && in_brackets => {
            ("a parameter takes no type", "write `def f(x, y) = …`")
        }
        "->" if first == "def" => ("a `def` takes no type", "write `def f(x) = …`"),
        "=" if first == "enum" => ("an enum takes no `=`", "write `enum Colour { red, green }`"),
        ":=" if matches!(first, "let" | "param") => ("a name gets its value with `=`", "write `=`"),
        "{" if previous == "let" => {
            ("`let` is a statement of its own", "write `let y = …` on the line before")
        }
        "," if first == "let" && !has("=") => {
            ("several names unpack in parentheses", "write `let (a, b) = (1, 2)`")
        }
        "," if first == "show" && !in_brackets => {
            ("a `show` prints one value", "write `show \"{x} {y}\"`")
        }
        "do" | "then" if first == "for" && !has("if") => {
            ("a body stands in braces", "write `{` here, and `}` after the body")
        }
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
        "elif" | "elsif" | "elseif" => return openings::word(found.text),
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
        "for" if !in_brackets && !has("for") && expects(Rule::infix) => (
            "a loop stands before its rules",
            "write `for i in 0..<n { … }`, or `all(… for i in 0..<n)`",
        ),
        _ if previous == "lambda" => {
            ("a function is declared with `def`", "write `def f(v) = v + 1`")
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
        _ if (at_line_end || found.rule == Rule::word)
            && matches!(first, "var" | "helper")
            && expects(Rule::in_word)
            && !in_brackets =>
        {
            (
                "an unknown needs the values that it may take",
                "write `var x in 1..9`, or `var a, b in bool`",
            )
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
        "%" if stop.before.is_empty() => ("a comment starts with `#`", "write `#`"),
        "//" if !stop.before.is_empty() => {
            ("there is no `//`", "`/` rounds down already, and a comment starts with `#`")
        }
        _ => return None,
    })
}

/// Whether a declaration goes `var 1..9: x`, `var int: x` or `var int x`.
fn is_type_first(stop: &Stop) -> bool {
    match (stop.before, &stop.after[0]) {
        ([_], found) => found.rule == Rule::number_token || matches!(found.text, "{" | "-"),
        ([_, kind], found) => {
            let is_type = matches!(kind.text, "int" | "bool" | "float" | "set");
            let names_last = stop
                .after
                .get(1)
                .is_some_and(|it| it.rule == Rule::word && !matches!(it.text, "int" | "bool"))
                && stop.after.get(2).is_some_and(|it| it.text == ";");
            is_type || found.text == ".." || found.text == ":" && names_last
        }
        _ => false,
    }
}
