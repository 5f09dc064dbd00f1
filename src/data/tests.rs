use std::io::Cursor;

use super::*;
use crate::base::limits::{FILE_SIZE, Limit};
use crate::base::{Diagnostic, Position, Rectangle, Source, Value};

pub(super) fn spelt(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location.as_ref().map(|it| format!("{}:{} ", it.line(), it.column()));
    format!("{}{}", place.unwrap_or_default(), diagnostic.message)
}

#[test]
fn a_list_has_an_item_to_a_line() {
    let list = read_list(&Source::new("f", " 7\n\nice cream \n\"-2\"\n")).unwrap();
    assert_eq!(list.to_string(), r#"[7, "ice cream", -2]"#);
    let list = read_list(&Source::new("f", "# weights,\n7.0,\n2.0,\n")).unwrap();
    assert_eq!(list.to_string(), "[7, 2]");
    assert!(read_list(&Source::new("f", "10\n1,200")).is_err());
    let error = read_list(&Source::new("f", "weight\n1\n2\n3")).unwrap_err();
    assert!(spelt(&error).starts_with("1:1 this may be a title or an item"));
    let list = read_list(&Source::new("f", "#1\n\"# 2\"\n\"a \"\"b\"\"\"\n% c")).unwrap();
    assert_eq!(list, Value::list(["#1", "# 2", "a \"b\"", "% c"].map(Value::text)));
    for doubtful in ["kg\n1", "[1, 2, 3]", "1\n2 3"] {
        assert!(read_list(&Source::new("f", doubtful)).is_err(), "{doubtful}");
    }
}

fn nonogram(text: &str) -> String {
    let clues = read_nonogram(&Source::new("f", text));
    clues
        .map_or_else(|error| spelt(&error), |[(_, rows), (_, columns)]| format!("{rows} {columns}"))
}

#[test]
fn an_empty_line_of_a_nonogram_is_an_empty_clue() {
    let forms = [
        "title \"Dots\"\nwidth 3\nheight 3\n\nrows\n\n1,1\n\n\ncolumns\n1\n\n1\n\ngoal \"000101000\"",
        "Columns 3\n1\n0\n1\nRows 3\n\n0\n\n1 1\n0",
        "rows 3\ncolumns 3\nrows\n0 0\n1 1\n0 0\ncolumns\n0 1\n0 0\n0 1",
        "rows\n0\n1, 1\n0\n\ncolumns\n1\n\n1\n",
    ];
    for form in forms {
        assert_eq!(nonogram(form), "[[], [1, 1], []] [[1], [], [1]]", "{form}");
    }
    assert_eq!(
        nonogram("height 1\nrows\n1\n1\ncolumns\n2"),
        "2:1 the height is 1, but `rows` has 2 lines of clues"
    );
    assert_eq!(nonogram("rows\n1,2b\ncolumns\n1"), "2:3 `2b` is not the length of a run");
    assert_eq!(nonogram("rows\n1\nl\ncolumns\n2"), "3:1 `l` is not the length of a run");
    assert_eq!(nonogram("rows 1\nheight 2\nrows\n1\ncolumns\n1"), "1:6 the height is both 2 and 1");
    assert_eq!(
        nonogram("height 2\nrows\n1\n\ncolumns\n2"),
        "4:1 this may be a clue with no runs, or a clue may be missing"
    );
}

fn field(value: &str, of_type: &ParamType) -> String {
    let object = JsonObject::parse(&Source::new("f", format!("{{\"x\":\n{value}}}")));
    let value = object.and_then(|object| Ok(object.fields[0].value(of_type)?));
    value.map_or_else(|error| spelt(&error), |value| value.to_string())
}

fn two_by_two() -> ParamType {
    let size = Some(Rectangle { height: 2, width: 2 });
    ParamType::Grid(GridSpec { size, values: Some(Value::range(1, 4)) })
}

#[test]
fn json_values_take_their_params_types() {
    assert_eq!(field("[1, null, 3.0]", &ParamType::List), "{0: 1, 2: 3}");
    assert_eq!(field(r#"{"a": [true, "\u00e9"]}"#, &ParamType::Any), r#"{"a": [true, "é"]}"#);
    assert_eq!(
        field(r#"{"nodes": [1, 2], "edges": [[2, 1]]}"#, &ParamType::Any),
        "graph([edge(1, 2)])"
    );
    assert_eq!(field("[[2, 1]]", &ParamType::Graph), "graph([edge(1, 2)])");
    for grid in ["[[1, null], [0, 4]]", r#"[["1", ""], [".", 4]]"#, r#""1..4""#, r#"["1.", ".4"]"#]
    {
        assert_eq!(field(grid, &two_by_two()), "{(0, 0): 1, (1, 1): 4}", "{grid}");
    }
}

#[test]
fn a_fault_in_json_is_reported_where_it_stands() {
    assert_eq!(
        field("[[1, 2], [3, 7]]", &two_by_two()),
        "2:14 `7` is not one of this grid's values, 1..4"
    );
    assert_eq!(
        field("[[1, 2], [3]]", &two_by_two()),
        "2:10 this row has 1 cell, but it must have 2"
    );
    assert_eq!(field("[[1]]", &two_by_two()), "2:1 this grid seems to be 1x1, but it must be 2x2");
    assert_eq!(field("[1, 2.5]", &ParamType::List), "2:5 `2.5` is not a 64-bit integer");
    assert_eq!(field("\"8\"", &ParamType::Int), "2:1 expected an integer, found `\"8\"`");
    assert_eq!(field("1, \"x\": 2", &ParamType::Int), "2:4 the key \"x\" stands twice");
    assert_eq!(field("[1 2]", &ParamType::List), "2:4 this is not valid JSON: expected `,` or `]`");
    assert_eq!(
        field("[{\"a\": 1, \"\\u0061\": 2}]", &ParamType::Any),
        "2:11 the key \"\\u0061\" stands twice"
    );
    assert!(field(r#"{"Nodes": [3], "edges": []}"#, &ParamType::Graph).contains("Nodes"));
    assert!(field("[[1, null, 2]]", &ParamType::Graph).contains("a pair of nodes"));
    assert!(field(r#"["1.", "", ".4"]"#, &two_by_two()).starts_with("2:8 this row has no cells"));
    let deep = format!("{}{}", "[".repeat(1000), "]".repeat(1000));
    assert!(field(&deep, &ParamType::Any).contains("limit on nesting"));
}

#[test]
fn a_bad_json_line_costs_only_itself() {
    let text = "{\"id\": \"a\", \"g\": [[1, 2]]}\r\n\r\n{\"g\": \r\n[1]\r\n{\"id\": 7}";
    let entries: Vec<_> = JsonLines::from(Lines::new("f", Cursor::new(text))).collect();
    let ids: Vec<String> = entries
        .iter()
        .map(|it| it.as_ref().map_or_else(spelt, |it| it.id.clone().unwrap()))
        .collect();
    let unclosed = "3:5 this is not valid JSON: it ends before a bracket or a text is closed";
    assert_eq!(
        ids,
        ["\"a\"", unclosed, "4:1 expected a JSON object, from param names to values", "7"]
    );
    assert_eq!(
        entries[0].as_ref().unwrap().fields[0].locate(&Position::new(0, 1).into()).text(),
        "2"
    );
}

#[test]
fn rows_conform_to_a_grid_of_loose_cells() {
    let rows = |last: i64| Value::list([Value::range(0, 1), Value::range(last - 1, last)]);
    let grid = conform(rows(4), &two_by_two()).unwrap();
    assert_eq!(grid.to_string(), "{(0, 1): 1, (1, 0): 3, (1, 1): 4}");
    assert!(grid.items().unwrap().iter().all(|cell| cell.is_loose()));
    assert_eq!(
        conform(rows(5), &two_by_two()).unwrap_err(),
        "at (1, 1): `5` is not one of this grid's values, 1..4"
    );
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("f");
    let error = |path, limit| read_source(&Disk, path, limit).unwrap_err().message.clone();
    assert!(error(&path, FILE_SIZE).ends_with("there is no such file"));
    assert!(error(folder.path(), FILE_SIZE).ends_with("is a folder, not a file"));
    std::fs::write(&path, "\u{feff}a\r\nb\r").unwrap();
    assert_eq!(read_source(&Disk, &path, FILE_SIZE).unwrap().text, "a\nb\n");
    assert!(error(&path, Limit { most: 3, ..FILE_SIZE }).contains("too large"));
    std::fs::write(&path, "a\0").unwrap();
    assert!(error(&path, FILE_SIZE).ends_with("is a binary file, not text"));
}
