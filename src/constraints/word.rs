//! How a constraint becomes a word of the language.

use crate::base::Value;
use crate::model::SharedConstraint;

/// A constraint's name, its documentation, and how to make it from a call's arguments.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// A call with named arguments: `runs(xs, lengths)`. Optional ones end in `?`.
    pub signature: &'static str,
    pub doc: &'static str,
    /// Reads the arguments, and makes the constraint. The compiler adds the place to an error.
    pub build: fn(&mut dyn Call) -> Result<SharedConstraint, String>,
}

/// How unknowns become the integers that `holds` sees.
#[derive(Clone, Copy, Debug)]
pub enum Reading<'a> {
    /// Integers as they are, and booleans as 1 and 0.
    Numbers,
    /// Booleans as 1 and 0. Anything else is an error.
    Conditions,
    /// Values of any kind. Within one call, equal values get equal codes; integers are their own
    /// codes unless other kinds stand beside them.
    Codes,
    /// Numbers, texts or names of one enum, with codes in the same order within one call.
    Ranks,
    /// The index of the value in this list, or -1.
    IndexIn(&'a [Value]),
}

/// The arguments of one call. Reading unknowns adds them to the end of the constraint's scope.
pub trait Call {
    /// How many arguments were given.
    fn arguments(&self) -> usize;

    /// An argument that must be known before the search.
    fn constant(&self, argument: usize) -> Result<Value, String>;

    /// The keys of an array, in the order in which `list` adds its items.
    fn keys(&self, argument: usize) -> Result<Vec<Value>, String>;

    /// Adds a single value to the scope.
    fn one(&mut self, argument: usize, reading: Reading) -> Result<(), String>;

    /// Adds each item of a list or array to the scope, and says how many there are.
    fn list(&mut self, argument: usize, reading: Reading) -> Result<usize, String>;

    /// As `list`, but takes an open list too. For one, it then adds as many conditions, which say
    /// whether each item is a member, and returns true.
    fn open_list(&mut self, argument: usize, reading: Reading) -> Result<bool, String>;

    /// Adds each item of a list to the scope as an index into the values that it can take, and
    /// returns those values. An index with no value is `None`. Wide domains are an error.
    fn choices(&mut self, argument: usize) -> Result<Vec<Vec<Option<Value>>>, String>;
}
