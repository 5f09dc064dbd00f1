use std::ops::ControlFlow;

use super::*;
use crate::base::{Array, Position, Rectangle, Value};
use crate::model::{Goal, Var};
use crate::puzzle::Puzzle;
use crate::search::Request;

/// The least solutions, which do not depend on the engine.
fn least(puzzle: &Puzzle, count: usize) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    let request = Request { sorted: true, ..Request::new(Goal::All) };
    let keep = |solution: crate::puzzle::Solution| {
        found.push(solution.assignment().to_vec());
        if found.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    puzzle.search(&request, keep).unwrap();
    found
}

fn without_colours(text: &str) -> String {
    let plain = anstream::adapter::strip_str(text).to_string();
    plain.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// Each snapshot has the puzzle, a solution or two, and the board with half of it known.
#[test]
fn each_shape_has_its_picture() {
    insta::with_settings!({snapshot_path => "../../tests/pictures/snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::glob!("../../tests/pictures", "*.puz", |path| {
            let puzzle = Puzzle::open(path).unwrap();
            let (painter, solutions) = (Painter::new(puzzle.model()), least(&puzzle, 2));
            let solved = match &solutions[..] {
                [first, second] => painter.differences(first, second),
                only => painter.solution(&only[0]),
            };
            let known = |var: Var| {
                let (code, (min, max)) = (solutions[0][var.index()], puzzle.model().variables[var.index()].domain.bounds());
                if var.0.is_multiple_of(2) || min == max { Known::Code(code) } else { Known::Among((min.max(code - 1)..=max.min(code + 1)).collect()) }
            };
            let pictures = [painter.puzzle(), solved, painter.paint(&known, &[Var(0)])];
            for picture in &pictures {
                assert_eq!(without_colours(&picture.text(true)), picture.text(false));
                assert!(svg_texts(&picture.svg()).iter().all(|text| !text.contains('<')));
            }
            insta::assert_snapshot!("picture", pictures.map(|it| it.text(false)).join("\n"));
        });
    });
}

/// The text between the tags, which must all be ones that a picture uses.
fn svg_texts(document: &str) -> Vec<&str> {
    let text = |event| match event {
        ::svg::parser::Event::Text(text) => Some(text),
        ::svg::parser::Event::Tag("svg" | "g" | "rect" | "circle" | "path" | "text", ..) => None,
        other => panic!("{other:?}"),
    };
    ::svg::read(document).unwrap().filter_map(text).collect()
}

#[test]
fn svg_shows_what_the_terminal_does() {
    let puzzle = Puzzle::from_text("var x[2, 2] in 1..4; increasing(x)").unwrap();
    let picture = Painter::new(puzzle.model()).solution(&[1, 2, 3, 4]);
    assert_eq!(svg_texts(&picture.svg()), ["1", "2", "3", "4"]);
}

#[test]
fn hostile_text_stays_text() {
    let text = Value::text("<script>&\u{1b}\u{9b}\u{7f}");
    let grid = Array::from_entries([(Position::new(0, 0).into(), text.clone())]).unwrap();
    let table = Array::from_entries([(text.clone(), text.clone())]).unwrap();
    for value in [text, grid.into(), table.into()] {
        let (picture, mut json) = (Picture::of_value(&value), Vec::new());
        write_json(&value, &mut json);
        assert!(svg_texts(&picture.svg())[0].starts_with("&lt;script&gt;&amp;\\u{1b}"));
        for output in [picture.text(false), picture.svg(), String::from_utf8(json).unwrap()] {
            assert!(!output.contains(|c: char| c.is_control() && c != '\n'), "{output:?}");
        }
    }
}

#[test]
fn a_shown_grid_keeps_its_blanks() {
    let size = Rectangle { height: 2, width: 2 };
    let grid = Array::grid(size, [None, Some(Value::text("猫")), Some(7_i64.into()), None]);
    let drawn = "┌───────┐\n│  . 猫 │\n│  7  . │\n└───────┘\n";
    assert_eq!(Picture::of_value(&grid.into()).text(false), drawn);
}

#[test]
fn a_board_too_large_is_a_list() {
    let puzzle = Puzzle::from_text("use queens; n = 41").unwrap();
    let text = Painter::new(puzzle.model()).solution(&(0..41).collect::<Vec<_>>()).text(false);
    assert!(text.starts_with("queen = [0, 1, 2, ") && text.lines().count() == 1);
}

/// The least solution as JSON and as a batch line.
fn printed(source: &str) -> [String; 2] {
    let puzzle = Puzzle::from_text(source).unwrap();
    let (model, solution) = (puzzle.model(), &least(&puzzle, 1)[0]);
    let [mut json, mut line, mut value] = [(); 3].map(|()| Vec::new());
    JsonTemplate::new(model).write(solution, &mut json);
    LineTemplate::new(model).write(solution, &mut line);
    let values = model.answers().map(|it| (Value::text(&it.name), model.value_of(it, solution)));
    write_json(&Array::from_entries(values).unwrap().into(), &mut value);
    assert_eq!(json, value);
    [json, line].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn each_shape_has_its_json_and_its_line() {
    let cases = [
        (
            "var a in -3..0; var b[2] in bool; helper h in bool",
            r#"{"a":-3,"b":[false,false]}"#,
            "-3,0,0",
        ),
        ("var g[[(0, 1), (1, 0)]] in 7..9", r#"{"g":[[null,7],[7,null]]}"#, "77"),
        ("enum E { e, f }; var c[E] in E", r#"{"c":{"e":"e","f":"e"}}"#, "ee"),
        ("var k[1..2] in [\"a b\"]", r#"{"k":[[1,"a b"],[2,"a b"]]}"#, r#""a b","a b""#),
        ("var l[links(cells(1, 2))] in bool", r#"{"l":[[[[0,0],[0,1]],false]]}"#, "0"),
        ("var p[1, 1] in [(2, 3)]", r#"{"p":[[[0,0],[2,3]]]}"#, "[2,3]"),
    ];
    for (source, json, line) in cases {
        assert_eq!(printed(source), [json, line], "{source}");
    }
    assert_eq!(printed("var w[2] in [\"é\"]")[1], "éé");
}
