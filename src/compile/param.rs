//! Params, and the top-level names that are worked out when first needed.

use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::program::{Param, SlotKind};
use crate::base::{Array, Data, Diagnostic, Graph, Keys, Location, Rectangle, Span, Value};
use crate::data::{DataError, GridSpec, ParamType, conform, read_drawn_entry};
use crate::syntax::ast::{Expression, ExpressionKind, ParamKind};

impl<'a> Compiler<'a> {
    /// The value of a slot, worked out now if it is a param or a top-level `let`.
    #[cold]
    pub(super) fn force(&mut self, slot: usize) -> Outcome<Value> {
        let declared = &self.program.slots[slot];
        let fault = |problem: &str| {
            let (name, place) = (
                self.program.sources.text(declared.span),
                self.program.sources.locate(declared.span),
            );
            Fault::from(
                Diagnostic::error(format!("`{name}` {problem}"))
                    .related(place, "it is declared here"),
            )
        };
        if self.pending.contains(&slot) {
            return Err(fault("is needed to work out its own value"));
        }
        if self.slots[slot].is_none() {
            self.pending.push(slot);
            let worked_out = match &declared.kind {
                SlotKind::Param(param) => self.param(&self.program.params[*param]).map(|value| {
                    self.allow_for(&value);
                    self.slots[slot] = Some(value)
                }),
                SlotKind::Let(binding) => {
                    self.evaluate(&binding.1).and_then(|value| self.bind(&binding.0, value))
                }
                SlotKind::Var | SlotKind::Local => Ok(()),
            };
            self.pending.pop();
            worked_out?;
        }
        self.slots[slot].clone().ok_or_else(|| fault("is needed before its declaration is reached"))
    }

    pub(super) fn param_type(&mut self, param: &'a Param) -> Outcome<ParamType> {
        let declared = &param.declared;
        Ok(match param.kind() {
            None => ParamType::Any,
            Some(ParamKind::Int) => ParamType::Int,
            Some(ParamKind::Bool) => ParamType::Bool,
            Some(ParamKind::Text) => ParamType::Text,
            Some(ParamKind::List) => ParamType::List,
            Some(ParamKind::Graph) => ParamType::Graph,
            Some(ParamKind::Grid) => {
                let size = declared
                    .size
                    .as_ref()
                    .map(|[height, width]| self.grid_size(height, width))
                    .transpose()?;
                let values = declared.values.as_ref().map(|written| {
                    let values = self.known(written)?;
                    let list = if values.items().is_some() {
                        Ok(values)
                    } else {
                        self.array(&values).map(|a| Data::Array(a).into())
                    };
                    list.map_err(|fault| self.place(fault, written.span))
                });
                ParamType::Grid(GridSpec { size, values: values.transpose()? })
            }
        })
    }

    fn grid_size(&mut self, height: &'a Expression, width: &'a Expression) -> Outcome<Rectangle> {
        let mut side = |written: &'a Expression| {
            let side =
                self.evaluate(written).and_then(|side| self.integer(&side)).and_then(|side| {
                    match usize::try_from(side) {
                        Ok(side @ 1..) => Ok(side),
                        _ => Err(format!("a grid cannot have a side of {side}").into()),
                    }
                });
            side.map_err(|fault| self.place(fault, written.span))
        };
        let size = Rectangle { height: side(height)?, width: side(width)? };
        self.reserve(size.height.saturating_mul(size.width))
            .map_err(|fault| self.place(fault, height.span.to(width.span)))?;
        Ok(size)
    }

    fn param(&mut self, param: &'a Param) -> Outcome<Value> {
        let wanted = self.param_type(param)?;
        if param.define.is_none()
            && let Some(value) = self
                .supply
                .value(param.name(), &wanted)
                .map_err(|e| self.program.explain(e, param))?
        {
            let keeps_texts = matches!(
                &wanted,
                ParamType::Text | ParamType::Grid(GridSpec { values: Some(_), .. })
            );
            return Ok(if keeps_texts { value } else { self.with_names(&value) });
        }
        let Some(written) =
            param.define.as_ref().or(param.setting.as_deref()).or(param.declared.default.as_ref())
        else {
            return Err(self.in_context(unset(param), param.declared.name.span).into());
        };
        let value = match (&written.kind, &wanted) {
            (ExpressionKind::Drawing(picture), ParamType::Grid(spec)) => {
                self.drawing(*picture, spec).map_err(|error| self.program.explain(error, param))?
            }
            _ => self.known(written)?,
        };
        // A default only hints at the type, for the sake of data files.
        if param.declared.kind.is_none() && !matches!(wanted, ParamType::Grid(_) | ParamType::Graph)
        {
            return Ok(value);
        }
        conform(value, &wanted).map_err(|message| {
            let error =
                Diagnostic::error(format!("this does not fit the param `{}`", param.name()))
                    .label(message)
                    .related(
                        self.program.sources.locate(param.declared.name.span),
                        "it is declared here",
                    );
            self.in_context(error, written.span).into()
        })
    }

    /// Where a param's value is written, or its item `key`.
    pub(super) fn locate_in_param(
        &mut self,
        param: &'a Param,
        key: Option<&Value>,
    ) -> Option<Location> {
        let wanted = self.param_type(param).ok()?;
        if param.define.is_none() && self.supply.value(param.name(), &wanted).ok()?.is_some() {
            return self.supply.locate(param.name(), &wanted, key);
        }
        let written = param
            .define
            .as_ref()
            .or(param.setting.as_deref())
            .or(param.declared.default.as_ref())?;
        let sources = &self.program.sources;
        Some(match (&written.kind, &wanted, key.and_then(Value::as_position)) {
            (ExpressionKind::Drawing(picture), ParamType::Grid(spec), Some(cell)) => {
                read_drawn_entry(sources.get(picture.file), picture.bytes(), spec)
                    .ok()?
                    .locate(cell)
            }
            _ => sources.locate(written.span),
        })
    }

    pub(super) fn drawing(&self, picture: Span, spec: &GridSpec) -> Result<Value, DataError> {
        let grid =
            read_drawn_entry(self.program.sources.get(picture.file), picture.bytes(), spec)?.value;
        Ok(if spec.values.is_some() { grid } else { self.with_names(&grid) })
    }

    /// Turns each text that spells an enum's name into that name.
    fn with_names(&self, value: &Value) -> Value {
        let names = &self.program.names;
        let named = match value.data() {
            _ if names.is_empty() => return value.clone(),
            Data::Text(text) => names.get(text.as_str()).unwrap_or(value).clone(),
            Data::Edge(ends) => Value::edge(self.with_names(&ends[0]), self.with_names(&ends[1])),
            Data::Graph(graph) => {
                let (nodes, edges) =
                    (self.with_names(graph.nodes()), self.with_names(graph.edges()));
                let [nodes, edges] = [&nodes, &edges]
                    .map(|list| list.items().into_iter().flat_map(|items| items.iter()));
                Graph::new(nodes, edges.filter_map(|edge| Some(edge.as_edge()?.clone().into())))
                    .into()
            }
            Data::Array(array) => {
                let items = array.items().iter().map(|item| self.with_names(item)).collect();
                match array.keys() {
                    Keys::Listed(keys) => {
                        let keys: indexmap::IndexSet<Value, _> =
                            keys.iter().map(|key| self.with_names(key)).collect();
                        let keys = if keys.len() == array.len() {
                            Keys::Listed(keys.into())
                        } else {
                            array.keys().clone()
                        };
                        Array::new(keys, items).framed(array.rectangle()).into()
                    }
                    _ => array.with_items(items).into(),
                }
            }
            _ => return value.clone(),
        };
        if value.is_loose() { named.loosened() } else { named }
    }
}

fn unset(param: &Param) -> Diagnostic {
    let name = param.name();
    let help = match param.kind() {
        Some(ParamKind::Grid | ParamKind::Graph | ParamKind::List) => {
            format!(
                "name a data file after the puzzle, or set it with `{name} = …` in a file that uses this one"
            )
        }
        _ => format!("run with `-D {name}=…`, or give it a default: `param {name} = …`"),
    };
    Diagnostic::error(format!("the param `{name}` is not set")).help(help)
}
