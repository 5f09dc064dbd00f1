//! Reads a regular expression over values.

use std::ops::RangeInclusive;

use crate::base::{Data, Value, limits};

/// Something that one value may be.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Atom {
    Numbers(RangeInclusive<i64>),
    Letters(RangeInclusive<char>),
    /// A name or a text, without quotes.
    Word(String),
    Quoted(String),
}

impl Atom {
    pub(super) fn takes(&self, value: &Value) -> bool {
        let spelling = match value.data() {
            Data::Name(name) => Some(&name.spelling[..]),
            Data::Bool(truth) => Some(if *truth { "true" } else { "false" }),
            _ => value.as_text(),
        };
        match self {
            Atom::Numbers(range) => value.as_int().is_some_and(|number| range.contains(&number)),
            Atom::Letters(range) => {
                spelling.and_then(|text| text.parse().ok()).is_some_and(|c| range.contains(&c))
            }
            Atom::Word(word) | Atom::Quoted(word) => spelling == Some(word),
        }
    }
}

/// A set of values: those of the atoms, or all the others.
#[derive(Debug)]
pub(super) struct Class {
    pub atoms: Vec<Atom>,
    pub is_negated: bool,
}

impl Class {
    pub(super) fn takes(&self, value: &Value) -> bool {
        self.atoms.iter().any(|atom| atom.takes(value)) != self.is_negated
    }
}

#[derive(Debug)]
pub(super) enum Pattern {
    /// One value of the class with this number.
    One(usize),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Repeat {
        body: Box<Pattern>,
        least: usize,
        most: Option<usize>,
    },
}

/// The pattern, and the classes that it numbers.
pub(super) fn parse(text: &str) -> Result<(Pattern, Vec<Class>), String> {
    let mut reader = Reader { rest: text, classes: Vec::new() };
    let pattern = reader.choice(0).and_then(|pattern| match reader.peek() {
        None => Ok(pattern),
        Some(_) => Err("this `)` closes nothing".into()),
    });
    let place = text[..text.len() - reader.rest.len()].chars().count() + 1;
    let pattern = pattern.map_err(|why| format!("at character {place} of the pattern, {why}"))?;
    Ok((pattern, reader.classes))
}

struct Reader<'a> {
    rest: &'a str,
    classes: Vec<Class>,
}

impl<'a> Reader<'a> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_there = self.peek() == Some(mark);
        self.rest = &self.rest[if is_there { mark.len_utf8() } else { 0 }..];
        is_there
    }

    fn expect(&mut self, mark: char) -> Result<(), String> {
        if self.eat(mark) { Ok(()) } else { Err(format!("a `{mark}` is missing")) }
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn choice(&mut self, depth: usize) -> Result<Pattern, String> {
        limits::NESTING.check(depth)?;
        let mut options = Vec::new();
        loop {
            let mut parts = Vec::new();
            while !matches!(self.peek(), None | Some('|' | ')')) {
                parts.push(self.repeated(depth)?);
            }
            options.push(Pattern::Sequence(parts));
            if !self.eat('|') {
                return Ok(Pattern::Choice(options));
            }
        }
    }

    fn repeated(&mut self, depth: usize) -> Result<Pattern, String> {
        let body = if self.eat('(') {
            let group = self.choice(depth + 1)?;
            self.expect(')')?;
            group
        } else {
            let class = self.class()?;
            self.classes.push(class);
            Pattern::One(self.classes.len() - 1)
        };
        let (least, most) = match self.peek() {
            _ if self.eat('*') => (0, None),
            _ if self.eat('+') => (1, None),
            _ if self.eat('?') => (0, Some(1)),
            _ if self.eat('{') => self.counts()?,
            _ => return Ok(body),
        };
        Ok(Pattern::Repeat { body: Box::new(body), least, most })
    }

    /// The rest of `{2}`, `{2,}`, `{,5}` or `{2,5}`.
    fn counts(&mut self) -> Result<(usize, Option<usize>), String> {
        let count = |reader: &mut Self| {
            reader.peek();
            let digits = reader.take_while(|c| c.is_ascii_digit());
            (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let least = count(self);
        let most = if self.eat(',') { count(self) } else { least };
        if least.or(most).is_none() || most.is_some() && least > most {
            return Err("a repeat is written {3}, {2,} or {2,5}, the lesser count first".into());
        }
        self.expect('}')?;
        Ok((least.unwrap_or(0), most))
    }

    fn class(&mut self) -> Result<Class, String> {
        if self.eat('.') {
            return Ok(Class { atoms: Vec::new(), is_negated: true });
        }
        if !self.eat('[') {
            let atom = self.atom()?;
            if self.rest.starts_with('-') {
                return Err("a range stands in square brackets: [3-5]".into());
            }
            return Ok(Class { atoms: vec![atom], is_negated: false });
        }
        let mut class = Class { atoms: Vec::new(), is_negated: self.eat('^') };
        while !matches!(self.peek(), None | Some(']')) {
            class.atoms.push(self.range()?);
            self.eat(',');
        }
        self.expect(']')?;
        Ok(class)
    }

    /// An atom, or two with a dash after the first. `[1 -2]` holds two numbers.
    fn range(&mut self) -> Result<Atom, String> {
        let first = self.atom()?;
        let is_range = self.rest.starts_with('-') || self.rest.trim_start().starts_with("- ");
        if !is_range {
            return Ok(first);
        }
        self.eat('-');
        match (first, self.atom()?) {
            (Atom::Numbers(a), Atom::Numbers(b)) if a.start() <= b.end() => {
                Some(Atom::Numbers(*a.start()..=*b.end()))
            }
            (Atom::Word(a), Atom::Word(b)) if a <= b => {
                a.parse().ok().zip(b.parse().ok()).map(|(a, b)| Atom::Letters(a..=b))
            }
            _ => None,
        }
        .ok_or_else(|| "a range goes up from one number or letter to another".into())
    }

    fn atom(&mut self) -> Result<Atom, String> {
        if let Some(quote) = ['\'', '"'].into_iter().find(|&quote| self.eat(quote)) {
            let text = self.take_while(|c| c != quote);
            return self.expect(quote).map(|()| Atom::Quoted(text.into()));
        }
        let sign = if self.eat('-') { "-" } else { "" };
        let word = self.take_while(|c| c.is_alphanumeric() || c == '_');
        match format!("{sign}{word}").parse() {
            Ok(number) => Ok(Atom::Numbers(number..=number)),
            Err(_) if sign.is_empty() && !word.is_empty() => Ok(Atom::Word(word.into())),
            Err(_) => Err("expected a value; a text with other marks than letters and digits \
                           stands in quotes: '#'"
                .into()),
        }
    }
}
