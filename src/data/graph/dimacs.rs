//! The DIMACS format: `p edge NODES EDGES`, then `e NODE NODE` for each edge.

use super::{Listing, is_weight};
use crate::base::Diagnostic;
use crate::data::fields::{has_word, is_comment, is_integer, words};

/// The first words of a line: more than any line of the format has.
fn head(line: &str) -> Vec<&str> {
    words(line).take(5).collect()
}

/// Whether there is a `p` line, or an `e` line.
pub(super) fn is_meant(lines: &[&str]) -> bool {
    let is_tagged = |line: &str, tags: [char; 2]| {
        line.trim_start_matches('"').starts_with(tags)
            && matches!(head(line)[..], [tag, .., a, b] if tag.len() == 1 && is_integer(a) && is_weight(b))
    };
    lines.iter().any(|line| is_tagged(line, ['p', 'P']) || is_tagged(line, ['e', 'E']))
}

pub(super) fn read<'a>(lines: &[&'a str], listing: &mut Listing<'a>) -> Result<(), Diagnostic> {
    let has_counts = lines.iter().any(|line| matches!(words(line).next(), Some("p" | "P")));
    for &line in lines.iter().filter(|line| !is_comment(line)) {
        let is_counted = listing.node_count.is_some();
        let are_nodes = |a, b| is_integer(a) && is_integer(b);
        match head(line)[..] {
            // With a count of the edges, a lost one is missed.
            ["c" | "C", a, b] if !has_counts && are_nodes(a, b) => {
                return Err(listing
                    .error(line, "this may be a comment or a mistyped edge")
                    .help("put `p edge NODES EDGES` above the edges"));
            }
            ["c" | "C", ..] => {}
            ["p" | "P", ..] if is_counted => {
                return Err(listing.error(line, "a second `p` line; a file holds one graph"));
            }
            ["p" | "P", _, nodes, edges] | ["p" | "P", nodes, edges] => {
                listing.state_counts(nodes, edges)?
            }
            ["e" | "E" | "a", a, b, ref weight @ ..]
                if are_nodes(a, b) && weight.len() < 2 && weight.iter().all(|it| is_weight(it)) =>
            {
                listing.add_edge([a, b], line)?
            }
            [a, b] if is_counted && are_nodes(a, b) => listing.add_edge([a, b], line)?,
            ["n" | "N", node, weight] if is_integer(node) && is_weight(weight) => {
                listing.nodes.push((listing.node(node, line)?, line))
            }
            ref title
                if !is_counted
                    && listing.edges.is_empty()
                    && has_word(line)
                    && !matches!(title, [_, a, b] if are_nodes(a, b))
                    && title[0].len() > 1 => {}
            _ => {
                return Err(listing.error(line, "this is not a line of a DIMACS graph").help(
                    "the lines are `c COMMENT`, `p edge NODES EDGES`, `n NODE WEIGHT` and `e NODE NODE`",
                ));
            }
        }
    }
    Ok(())
}
