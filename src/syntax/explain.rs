//! Says why a text did not parse, in the author's terms.

use std::sync::Arc;

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::stop::{Stop, Token};
use super::{Grammar, Rule, habits};
use crate::base::limits::NESTING;
use crate::base::{Diagnostic, Source};

const STATEMENT_WORDS: [&str; 14] = [
    "var", "helper", "param", "let", "enum", "for", "if", "rule", "def", "use", "find", "minimize",
    "maximize", "show",
];

pub(super) fn failure(source: &Arc<Source>, error: &Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let at = |token: &Token, message: String| {
        let end = if token.rule == Rule::line_break { token.bytes.start } else { token.bytes.end };
        Diagnostic::error(message).at(source.at(token.bytes.start..end))
    };
    let ErrorVariant::ParsingError { positives: expected, .. } = &error.variant else {
        return Diagnostic::error(NESTING.message()).at(source.at(offset..offset));
    };
    let tokens = tokens(&source.text);
    let index = tokens.partition_point(|token| token.bytes.end <= offset).min(tokens.len() - 1);
    // Where the parser looked past line breaks in vain, the fault is at the end of the line before.
    let looked_ahead = expected
        .iter()
        .all(|rule| matches!(rule, Rule::else_word | Rule::block | Rule::block_open));
    let breaks =
        tokens[..index].iter().rev().take_while(|token| token.rule == Rule::line_break).count();
    let is_at_end = tokens[index].rule == Rule::EOI;
    let index = if looked_ahead || is_at_end { index - breaks } else { index };
    let found = &tokens[index];
    let line_start =
        tokens[..index].iter().rposition(|t| t.rule == Rule::line_break).map_or(0, |at| at + 1);

    if let Some(quote) = tokens[line_start..=index].iter().find(|token| token.text == "\"") {
        let error =
            at(quote, "this text is never closed".into()).label("it needs a `\"` on the same line");
        let ends_in_backslash = source.at(quote.bytes.clone()).whole_lines();
        return match source.text[ends_in_backslash].contains("\\\"") {
            true => error.help("`\\\"` is a quotation mark inside a text; a backslash is `\\\\`"),
            false => error,
        };
    }
    if found.rule == Rule::text_token && offset > found.bytes.start {
        return Diagnostic::error("in this text, `{` must be followed by an expression and `}`")
            .at(source.at(offset..offset + 1))
            .help("for the brace itself, write `{{`");
    }
    let (open, _) = brackets(&tokens[..index]);
    if let Some(too_deep) = open.get(NESTING.most) {
        return at(too_deep, NESTING.message());
    }
    let statement_start = tokens[line_start..index]
        .iter()
        .rposition(|token| {
            token.text == ";" || token.text == "{" && open.last().is_none_or(|o| o.text == "{")
        })
        .map_or(line_start, |at| line_start + at + 1);
    let stop = Stop {
        before: &tokens[statement_start..index],
        after: &tokens[index..],
        expected,
        within: open.last().map(|token| token.text),
    };
    let (unclosed, stray) = brackets(&tokens);
    let unclosed = unclosed.into_iter().rfind(|token| token.bytes.start < found.bytes.start);
    let is_drawing = |brace: &Token| source.text[..brace.bytes.start].trim_end().ends_with("grid");
    if let Some(brace) = Some(found).filter(|token| token.text == "{" && is_drawing(token)) {
        return at(brace, "this drawing is never closed".into())
            .help("a drawing ends only at a line that starts with `}`, even if it has one row");
    }
    // A missing `}` shows only at the end, but a missing `)` spoils the very next line.
    let unclosed = unclosed.filter(|token| token.text != "{" || is_at_end);
    let on_earlier_line =
        unclosed.is_some_and(|token| token.bytes.start < tokens[line_start].bytes.start);
    if let Some((token, (message, help))) = habits::recognise(&stop).filter(|_| !on_earlier_line) {
        return at(token, message.into()).help(help);
    }
    if let Some(bracket) = unclosed {
        let label = format!("it needs a `{}`", partner(bracket.text));
        return at(bracket, format!("this `{}` is never closed", bracket.text)).label(label);
    }
    if stray.is_some_and(|token| token.bytes == found.bytes) {
        return at(found, format!("this `{}` closes nothing", found.text));
    }
    let error = at(found, format!("expected {}, but found {}", wanted(&stop), describe(found)));
    match stop.before {
        [only] if only.rule == Rule::word => error.suggest(only.text, STATEMENT_WORDS),
        _ => error,
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let root = Grammar::parse(Rule::tokens, text).expect("every text is a sequence of tokens");
    root.flat_map(|root| root.into_inner())
        .map(|pair| Token {
            rule: pair.as_rule(),
            text: pair.as_str(),
            bytes: pair.as_span().start()..pair.as_span().end(),
        })
        .collect()
}

fn partner(opening: &str) -> &'static str {
    match opening {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

/// The brackets left open, outermost first, and the closing one that did not fit, if any.
fn brackets<'a>(tokens: &'a [Token<'a>]) -> (Vec<&'a Token<'a>>, Option<&'a Token<'a>>) {
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" | "}" if open.last().is_some_and(|last| partner(last.text) == token.text) => {
                open.pop();
            }
            ")" | "]" | "}" => return (open, Some(token)),
            _ => {}
        }
    }
    (open, None)
}

fn describe(token: &Token) -> String {
    match token.rule {
        Rule::EOI => "the end of the file".into(),
        Rule::line_break => "the end of the line".into(),
        Rule::drawing_token => "a drawing".into(),
        Rule::text_token => "a text".into(),
        _ => format!("`{}`", token.text.chars().take(40).collect::<String>()),
    }
}

fn wanted(stop: &Stop) -> String {
    let expects = |rule: Rule| stop.expects(rule);
    if expects(Rule::param_word) || expects(Rule::param) || expects(Rule::file) {
        return "a statement".into();
    }
    let starts_value =
        [Rule::expression, Rule::header, Rule::prefix, Rule::dimension, Rule::lone_expression];
    if starts_value.into_iter().any(expects) {
        return "a value".into();
    }
    let mut wanted: Vec<&str> = Vec::new();
    for rule in stop.expected {
        let words = match rule {
            Rule::name | Rule::binder | Rule::generator | Rule::clauses | Rule::unknown => "a name",
            Rule::param_type => "a type",
            Rule::text => "a text",
            Rule::infix => "an operator",
            Rule::block | Rule::block_open => "`{`",
            Rule::block_close => "`}`",
            Rule::open_round | Rule::parameters => "`(`",
            Rule::close_round => "`)`",
            Rule::close_square => "`]`",
            Rule::comma_mark => "`,`",
            Rule::colon => "`:`",
            Rule::equals => "`=`",
            Rule::in_word => "`in`",
            Rule::then_word => "`then`",
            Rule::else_word => "`else`",
            _ => continue,
        };
        if !wanted.contains(&words) {
            wanted.push(words);
        }
    }
    match &wanted[..] {
        [] => "the end of the line".into(),
        ["an operator"] => "an operator or the end of the line".into(),
        [only] => (*only).into(),
        [first @ .., last] => format!("{} or {last}", first.join(", ")),
    }
}
