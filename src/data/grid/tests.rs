use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const NINE: &str =
    "4.2....7..9...1..3...86.2....1...9.6.........7.3...4....6.25...1..7...8..8....5.9";
const OTHER: &str =
    ".1.4....2..7.9.3..5....8.6.8...3...1..6...2..2...7...4.3.6....8..9.1.7..6....2.5.";

fn spec(side: usize) -> GridSpec {
    let size = Some(Rectangle { height: side, width: side });
    GridSpec { size, values: Some(Value::range(1, side as i64)) }
}

/// A grid as its cells with spaces between, and `/` between rows.
fn spelt(grid: &Value) -> String {
    let grid = grid.as_array().unwrap();
    let size = grid.rectangle().unwrap();
    let cell = |at: Position| grid.get(&at.into()).map_or(".".into(), Value::to_string);
    let cells: Vec<String> = size.positions().map(cell).collect();
    cells.chunks(size.width).map(|row| row.join(" ")).collect::<Vec<_>>().join("/")
}

fn spelt_error(error: &DataError) -> String {
    let place =
        error.diagnostic.location.as_ref().map(|it| format!("{}:{} ", it.line(), it.column()));
    format!("{}{}", place.unwrap_or_default(), error.diagnostic.message)
}

fn reader(text: impl AsRef<[u8]>, spec: &GridSpec) -> GridReader {
    GridReader::new("f", Cursor::new(text.as_ref().to_vec()), spec)
}

fn read(text: impl AsRef<[u8]>, spec: &GridSpec) -> Vec<String> {
    reader(text, spec)
        .map(|entry| entry.map_or_else(|it| spelt_error(&it), |it| spelt(&it.value)))
        .collect()
}

fn read_in_blocks(text: &str, spec: &GridSpec, most: usize) -> Vec<String> {
    let (mut reader, mut block, mut entries) =
        (reader(text, spec), GridBlock::default(), Vec::new());
    while reader.read_block(&mut block, most) {
        let before = entries.len();
        entries.extend(
            block.codes.chunks(spec.size.unwrap().area()).map(|it| spelt(&spec.grid_of(it))),
        );
        block.errors.iter().for_each(|(index, error)| entries[before + index] = spelt_error(error));
    }
    entries
}

/// The rows of a one-line 9x9 grid, with `blank` for each dot and `separator` between cells.
fn rows(grid: &str, blank: &str, separator: &str) -> Vec<String> {
    let cells: Vec<String> = grid.chars().map(|c| c.to_string().replace('.', blank)).collect();
    cells.chunks(9).map(|row| row.join(separator)).collect()
}

fn clean(grid: &str) -> String {
    rows(grid, ".", " ").join("/")
}

fn lines(rows: impl IntoIterator<Item = String>) -> String {
    rows.into_iter().map(|row| row + "\n").collect()
}

fn banded(rows: Vec<String>, between: &str) -> String {
    rows.chunks(3)
        .map(|band| lines(band.to_vec()))
        .collect::<Vec<_>>()
        .join(&format!("{between}\n"))
}

fn in_threes(grid: &str, blank: &str, gap: &str) -> Vec<String> {
    rows(grid, blank, "").iter().map(|row| [&row[..3], &row[3..6], &row[6..]].join(gap)).collect()
}

/// The ways to write a grid that need no declared size.
fn plain_forms(grid: &str) -> Vec<String> {
    let mut forms = Vec::new();
    for blank in [".", "_", "-"] {
        forms.extend(
            ["", " ", "   ", ",", ", ", ";", "\t", " | "].map(|it| lines(rows(grid, blank, it))),
        );
        forms.push(banded(in_threes(grid, blank, "|"), "---+---+---"));
    }
    forms.extend([",", ";", "\t"].map(|it| lines(rows(grid, "", it))));
    forms.push(lines(rows(grid, "", "\",\"").iter().map(|row| format!("\"{row}\""))));
    forms.push(lines(rows(grid, " ", " | ").iter().map(|row| format!("| {row} |"))));
    forms.push(lines(rows(grid, ".", " ").iter().map(|row| format!("\t {row}\t"))));
    forms.push(lines(rows(grid, ".", ",").iter().map(|row| format!("{row},"))));
    forms.push(banded(in_threes(grid, ".", "│"), "───┼───┼───"));
    forms
}

fn sized_forms(grid: &str) -> Vec<String> {
    let mut forms = plain_forms(grid);
    forms.extend([".", "0", "-"].map(|blank| lines(in_threes(grid, blank, " "))));
    forms.extend([".", "0", "-"].map(|blank| format!("{}\n", grid.replace('.', blank))));
    forms.extend(
        ["", "-----------", "---------", ",,,,,,,,"].map(|it| banded(rows(grid, "0", ","), it)),
    );
    forms.push(lines(rows(grid, ".", "").iter().map(|row| format!("{row}\n"))));
    forms.push(lines(rows(grid, "", ",").iter().map(|row| format!("{row},,"))));
    forms.push(lines(rows(grid, "", ",").iter().map(|row| format!(",{row}"))));
    forms.push(format!("a,b,c,d,e,f,g,h,i\n{}", lines(rows(grid, "", ","))));
    forms.push(format!("Sunday,,,,,,,,\n,,,,,,,,\n{}", lines(rows(grid, "", ","))));
    forms.extend(
        [" ", "|", ","].map(|it| rows(grid, ".", if it == "," { it } else { "" }).join(it) + "\n"),
    );
    forms.extend(
        ["7,", "id_7 ", "\"", "0000183b305c  "].map(|id| format!("{id}{grid}\" 3.5 hard\n")),
    );
    forms.push(format!("{grid},{}\n", "1".repeat(81)));
    forms.extend(["X", "x", "*", "?"].map(|blank| lines(rows(grid, blank, ""))));
    forms.push(format!("# {OTHER}\n#{OTHER}\n#12 {grid}\n"));
    forms.push(format!("[Puzzle]\n{grid}\n[State]\n{OTHER}\n[Puzzle]\n"));
    let wrapped = |blank, separator, open: &str, close: &str| {
        lines(rows(grid, blank, separator).iter().map(|row| format!("{open}{row}{close}")))
    };
    forms.extend([
        format!("int grid[9][9] = {{\n{}}};\n", wrapped("0", ", ", "  {", "}, // a row")),
        format!("board = [{}]\n", wrapped("None", ",", "[", "],").replace('\n', " ")),
        format!("np.array([{}])\n", wrapped(".", "', '", "['", "'],")),
        format!("[{}]\n", wrapped("0", " ", " [", "]").trim()),
        format!("[\n{}]\n", wrapped(".", "", "  \"", "\",")),
    ]);
    forms
}

#[test]
fn every_form_reads_as_the_clean_grid() {
    for (spec, forms) in [(spec(9), sized_forms(NINE)), (GridSpec::default(), plain_forms(NINE))] {
        for form in forms {
            for title in ["", "Puzzle of the day\n", "# by me, 2024\n\n", "[Puzzle]\n", "Grid 01\n"]
            {
                let text = format!("{title}{form}");
                assert_eq!(read(&text, &spec), [clean(NINE)], "{text}");
            }
        }
    }
}

#[test]
fn every_form_makes_a_batch() {
    let both = [clean(NINE), clean(OTHER)];
    for (first, second) in sized_forms(NINE).into_iter().zip(sized_forms(OTHER)) {
        for between in ["\n", "Next one\n"] {
            let text = format!("{first}{between}{second}");
            assert_eq!(read(&text, &spec(9)), both, "{text}");
        }
    }
    for (first, second) in plain_forms(NINE).into_iter().zip(plain_forms(OTHER)) {
        assert_eq!(read(format!("{first}{second}"), &spec(9)), both, "{first}");
        assert_eq!(read(format!("{first}\n\n{second}"), &GridSpec::default()), both, "{first}");
        assert_eq!(
            read(format!("Grid 1\n{first}Grid 2\n{second}"), &GridSpec::default()),
            both,
            "{first}"
        );
    }
}

#[test]
fn a_long_sheet_with_spacing_rows_stays_in_step() {
    let text = format!("{},,,,,,,,\n", lines(rows(NINE, "", ","))).repeat(420);
    assert_eq!(read(text, &spec(9)), vec![clean(NINE); 420]);
}

#[test]
fn encodings_and_line_breaks_make_no_difference() {
    let text = lines(rows(NINE, ".", " "));
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide =
        |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let forms = [
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        marked.clone().into(),
        text.replace('\n', "\r").into(),
        text.trim().into(),
    ];
    forms.iter().for_each(|form| assert_eq!(read(form, &spec(9)), [clean(NINE)]));
    assert_eq!(read(b"PK\x03\x04\0\0", &spec(9)), ["`f` is a binary file, not text"]);
}

#[test]
fn a_bad_entry_costs_only_itself() {
    let mut short = rows(NINE, ".", "");
    short.remove(4);
    let cases = [
        (format!("{}\n", &NINE[1..]), "2:1 this grid has 80 cells, but it must have 81"),
        (format!("{NINE}1\n"), "2:82 this grid has 82 cells, but it must have 81"),
        (format!("{}\n", &NINE[..30]), "2:1 this grid has 30 cells, but it must have 81"),
        (
            format!("{},{}\n", &NINE[1..], "1".repeat(81)),
            "2:1 this grid has 80 cells, but it must have 81",
        ),
        (
            format!("{}\n", NINE.replacen('7', "x", 1)),
            "2:8 `x` is not one of this grid's values, 1..9",
        ),
        (format!("{}\n", NINE.replace('.', "z")), "2:2 `z` is not one of this grid's values, 1..9"),
        ("1..4.4....2.3...\n".into(), "2:1 this grid seems to be 4x4, but it must be 9x9"),
        (lines(short.clone()), "2:1 this grid has 8 rows, but it must have 9"),
        (
            lines(rows(NINE, ".", "")).replacen("..1...9.6", "..1..9.6", 1),
            "5:1 this row has 8 cells, but it must have 9",
        ),
    ];
    for (bad, error) in cases {
        let text = format!("{OTHER}\n{bad}{OTHER}\n");
        assert_eq!(read(&text, &spec(9)), [clean(OTHER), error.into(), clean(OTHER)], "{text}");
    }
    let text = format!("{}\n{}", lines(short), lines(rows(OTHER, ".", "")));
    assert_eq!(
        read(text, &spec(9)),
        ["1:1 this grid has 8 rows, but it must have 9".into(), clean(OTHER)]
    );
}

#[test]
fn a_grid_of_another_size_says_which() {
    let sixteen = "1.A.B..G.3..C.7.".repeat(16);
    let chunks =
        || sixteen.as_bytes().chunks(16).map(|it| String::from_utf8_lossy(it).into_owned());
    let spaced = lines(chunks().map(|row| row.replace("", " ").replace('G', "16")));
    let bands = chunks()
        .collect::<Vec<_>>()
        .chunks(4)
        .map(|it| lines(it.to_vec()))
        .collect::<Vec<_>>()
        .join("\n");
    for (text, side) in [
        (sixteen.clone(), 16),
        (lines(chunks()), 16),
        (spaced, 16),
        (bands, 16),
        ("1..4\n.4..\n..2.\n3...".into(), 4),
    ] {
        let sizes: Vec<_> = reader(&text, &spec(9)).map(|entry| entry.unwrap_err().seems).collect();
        assert_eq!(sizes, [spec(side).size], "{text}");
    }
    for text in [NINE.into(), lines(rows(NINE, ".", "")), lines(rows(NINE, "0", ","))] {
        for declared in [4, 6, 16] {
            let sizes: Vec<_> =
                reader(&text, &spec(declared)).map(|entry| entry.unwrap_err().seems).collect();
            assert_eq!(sizes, [spec(9).size], "{declared}: {text}");
        }
    }
}

#[test]
fn letters_are_numbers_where_the_range_passes_nine() {
    let spec = GridSpec { size: None, values: Some(Value::range(1, 16)) };
    assert_eq!(read("A.\n9G", &spec), ["10 ./9 16"]);
    assert_eq!(read("A0\n0P", &spec), ["1 ./. 16"]);
    assert_eq!(read("1H\n..", &spec), ["1:2 `H` is not one of this grid's values, 1..16"]);
    assert_eq!(
        read("0F\n.1", &spec),
        ["1:1 `0` may be a blank or a value, since the grid has other blanks"]
    );
}

#[test]
fn cells_are_integers_or_texts_as_written() {
    let free = GridSpec::default();
    assert_eq!(read("# 17\\3 -4\nw 0 -", &free), ["# 17\\3 -4/w 0 ."]);
    assert_eq!(read("##.#\n#..#", &free), ["# # . #/# . . #"]);
    assert_eq!(read("Rooms\naabb\nccbb", &free), ["a a b b/c c b b"]);
    assert_eq!(read("red green\nblue red", &free), ["red green/blue red"]);
    assert_eq!(read("Jan Feb .\n1 2 3", &free), ["Jan Feb ./1 2 3"]);
    assert_eq!(read("a-b\n---\n-c-", &free), ["a . b/. . ./. c ."]);
    assert_eq!(read("a.b\n---\n.c.", &free), ["a . b/. c ."]);
}

#[test]
fn what_is_ambiguous_or_nearly_a_row_is_an_error() {
    let free = GridSpec::default();
    assert_eq!(read(NINE, &free), ["1:1 these 81 cells may be one row or a 9x9 grid"]);
    assert_eq!(read("53. .7.\n6.. 195", &free), ["1:1 `53.` may be one cell or several"]);
    assert_eq!(read("aab\nccbb\nccdd", &free), ["1:1 this row has 3 cells, but it must have 4"]);
    let margin = "1:1 this grid may be 5x4, or 4x4 with a margin";
    assert_eq!(read("1,,,4\n,4,,\n,,2,\n3,,,\n,,,", &free), [margin]);
    assert_eq!(read(",,,\n1,.,2,\n.,3,.,", &free), ["1 . 2/. 3 ."]);
    assert_eq!(read(",,\n,1,\n,,", &free), [". . ./. 1 ./. . ."]);
    assert_eq!(read("", &free), ["`f` holds no grid"]);
    let wide = GridSpec {
        size: Some(Rectangle { height: 2, width: 4 }),
        values: Some(Value::range(0, 20)),
    };
    assert_eq!(read("1 2 3 4\n1 2 10", &wide), ["2:1 this row has 3 cells, but it must have 4"]);
}

#[test]
fn a_line_is_skipped_only_if_it_could_be_no_row() {
    let (open, digits) =
        (GridSpec::default(), GridSpec { size: None, values: Some(Value::range(0, 4)) });
    for title in [
        "Puzzle 1",
        "3x3",
        "easy\n",
        "an easy one\nby me\n",
        "a,b,c",
        "one,two,six",
        "My puzzle,,",
        "# 1, easy, 5",
        "// x",
        "数独",
    ] {
        assert_eq!(read(format!("{title}\n2,,2\n,1,"), &digits), ["2 . 2/. 1 ."], "{title}");
    }
    for title in ["My things", "# name,weight,value", "My things\n"] {
        assert_eq!(
            read(format!("{title}\npen,1,2\ntent,3,4"), &open),
            ["pen 1 2/tent 3 4"],
            "{title}"
        );
    }
    for (text, spec, found) in [
        ("2,,2\n,O,\n2,,2", &digits, "2:2 `O` is not one of this grid's values, 0..4"),
        ("O,O,O\n2,,2", &digits, "1:1 `O` is not one of this grid's values, 0..4"),
        ("2 . 2\nno idea\n2 . 2", &digits, "2:1 this may be a mistyped row, or a title"),
        ("#2 pen,1,9\ntent,3,4", &open, "1:1 this may be a row, or a title or comment"),
        ("\"#2 pen\",1,9\ntent,3,4", &open, "#2 pen 1 9/tent 3 4"),
        ("#pen,1,9\n\"a|\"\"b\",3,4", &open, "#pen 1 9/a|\"b 3 4"),
        ("pen,1,9", &open, "pen 1 9"),
        ("a,1\nb,\"1,200\"", &open, "2:4 `1,200` may be a text, or an integer in another notation"),
        ("1-2\n--*\n-3-", &digits, "2:3 `*` is not one of this grid's values, 0..4"),
    ] {
        assert_eq!(read(text, spec), [found], "{text}");
    }
}

#[test]
fn a_square_of_sixteen_may_count_from_zero() {
    let grid = format!("0F9A{}", ".".repeat(252));
    assert!(read(&grid, &spec(16))[0].starts_with("1 16 10 11 . ."));
    assert!(read(grid.replace('F', "G"), &spec(16))[0].starts_with("1:1 `0` may be a blank"));
    assert!(read(grid.replace(['.', '0'], "X"), &spec(16))[0].starts_with(". 15 9 10 . ."));
}

#[test]
fn a_drawing_skips_no_line_and_knows_its_places() {
    let draw = |text: &str, spec: &GridSpec| {
        let source = Source::new("f", format!("grid {{{text}}}"));
        read_drawn_entry(&source, 6..6 + text.len(), spec)
    };
    let entry =
        draw("\n\t1 . | . 4\n\n\t. 4 | . .\n\t----+----\n\t. . | 2 .\n\t3 . | . .\n\t", &spec(4))
            .unwrap();
    assert_eq!(spelt(&entry.value), "1 . . 4/. 4 . ./. . 2 ./3 . . .");
    assert_eq!(entry.locate(Position::new(2, 2)).to_string(), "f:6:8");
    let error = draw("\n a long title\n 1 2\n 3 4\n", &GridSpec::default()).unwrap_err();
    assert_eq!(spelt_error(&error), "2:9 this row has 3 cells, but it must have 2");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn blocks_agree_with_entries(
        text in r#"((|7,|id |"|[1-4.]{5} )([1-4.0_-]{16}|[1-5.x]{14,17}|[1-4.]{4}|-{16}|Title|)(|,9| x|"|1)(\n|\r\n|\r)){0,12}"#,
        most in 1..6_usize,
    ) {
        prop_assert_eq!(read_in_blocks(&text, &spec(4), most), read(&text, &spec(4)));
    }

    #[test]
    fn any_text_gives_a_grid_or_an_error(text in "[-1-3.,;| \t\n\"#aBé─]{0,40}", side in 1..4_usize) {
        let open = GridSpec { values: None, ..spec(side) };
        for spec in [spec(side), open, GridSpec::default()] {
            prop_assert!(!read(&text, &spec).is_empty());
            if let Ok(grid) = read_drawing(&Source::new("f", &text), 0..text.len(), &spec) {
                prop_assert!(spec.size.is_none_or(|size| grid.as_array().unwrap().rectangle() == Some(size)));
            }
        }
    }
}
