//! Matrix Market: a square sparse matrix, whose entries are the edges.

use super::{Listing, is_weight};
use crate::base::Diagnostic;
use crate::data::fields::{is_comment, is_integer, words};

pub(super) fn is_banner(line: &str) -> bool {
    line.starts_with('%')
        && words(line.trim_start_matches('%'))
            .next()
            .is_some_and(|it| it.eq_ignore_ascii_case("MatrixMarket"))
}

pub(super) fn read<'a>(lines: &[&'a str], listing: &mut Listing<'a>) -> Result<(), Diagnostic> {
    let says = |word: &str| words(lines[0]).any(|it| it.eq_ignore_ascii_case(word));
    if !says("coordinate") {
        return Err(
            listing.error(lines[0], "a graph is a `coordinate` matrix, with an entry to a line")
        );
    }
    let most_values = if says("complex") { 2 } else { 1 };
    listing.allows_zero = false;
    for &line in lines.iter().filter(|line| !is_comment(line)) {
        match (listing.edge_count, &words(line).take(5).collect::<Vec<_>>()[..]) {
            (None, &[rows, columns, entries]) if rows == columns => {
                listing.state_counts(rows, entries)?
            }
            (None, _) => {
                let message = "a graph's matrix is square, and starts with `NODES NODES ENTRIES`";
                return Err(listing.error(line, message));
            }
            (Some(count), _) if listing.edges.len() == count.number => {
                return Err(listing.error(
                    line,
                    format!("this entry is past the {} that are promised", count.number),
                ));
            }
            (_, [a, b, values @ ..])
                if is_integer(a)
                    && is_integer(b)
                    && values.len() <= most_values
                    && values.iter().all(|it| is_weight(it)) =>
            {
                listing.add_edge([a, b], line)?
            }
            _ => {
                return Err(listing.error(line, "an entry is a row, a column and perhaps a number"));
            }
        }
    }
    listing.check_edge_count(false)
}
