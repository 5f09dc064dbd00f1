//! What a compilation takes from its caller.

use crate::base::{Location, Stop, Value};
use crate::data::{DataError, ParamType};

/// Where the values of params come from, when they come from data.
pub trait Supply {
    /// The value for a param of this type, if the data has one.
    fn value(&mut self, param: &str, wanted: &ParamType) -> Result<Option<Value>, DataError>;

    /// Where the data has that value, or its item `key`.
    fn locate(&self, _param: &str, _wanted: &ParamType, _key: Option<&Value>) -> Option<Location> {
        None
    }
}

#[derive(Clone, Debug, Default)]
pub struct CompileOptions<'a> {
    pub stop: Stop,
    /// A grid param to leave as the model's [`ClueSlot`](crate::model::ClueSlot), if only one `given` reads it.
    pub slot: Option<&'a str>,
}
