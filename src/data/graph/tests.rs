use super::*;
use crate::data::tests::spelt;

fn graph(text: &str) -> String {
    match read_graph(&Source::new("f", text)) {
        Ok((graph, warnings)) => {
            let graph = graph.as_graph().unwrap();
            let edges = graph.edges().to_string().replace("edge", "");
            let warnings: String = warnings.iter().map(|it| format!(" ({})", spelt(it))).collect();
            format!("{} {edges}{warnings}", graph.nodes())
        }
        Err(error) => spelt(&error),
    }
}

#[test]
fn numbered_nodes_read_alike_in_each_form() {
    for form in [
        "c a path\np edge 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p col 3 4\ne\t1\t2\n\ne 2 3",
        "p edge 3 2\nn 1 7\nn 2 1\ne 1 2 5\ne 2 3 1",
        "p tw 3 2\n1 2\n2 3",
        "%%MatrixMarket matrix coordinate real symmetric\n% a path\n3 3 2\n2 1 -0.5\n3 2 1e3",
        "A path\n3 3 2\n1 2\n2 3",
        "3\n2\n1    2\n2    3\n\n",
        "3 2\n1 2 10\n2 3 10",
        "My graph\nsource,target\n1,2\n\"2\",\"3\"\n,\n",
        "id,weight,to_node,from_node\n7,0.5,2,1\n8,,3,2",
        "here,there,km\n1,2,4.5\n2,3,7",
        "```\nGraph number 1\n1.0 2.0\n2.0 3.0\n```",
        "u;v\n1;2\n2;3",
        "# a path\n1 -- 2 # first\n#7 8\n2 -> 3",
        "3,\n2,\n1,2 # first\n2,3",
        "(1, 2)\n(2, 3)",
        "edges = [(1, 2), (2, 3)]",
        "{\n {1, 2},\n {2, 3},\n};",
        "1 2 {'weight': 4, 'kind': 'road'}\n2 3 {}",
    ] {
        assert_eq!(graph(form), "[1, 2, 3] [(1, 2), (2, 3)]", "{form}");
    }
}

#[test]
fn a_name_is_kept_whole() {
    for (form, name) in [
        ("from,to\nNew York,z\nz,y", "New York"),
        ("\"New York\" z\nz y", "New York"),
        ("source,target\n\"#1 gate\",z\nz,y", "#1 gate"),
        ("z, \"a, b\"\nz, y", "a, b"),
        ("\"a|b\",z\nz,y", "a|b"),
        ("a|b,z\nz,y", "a|b"),
        ("\"6\"\" nail\";z\nz;y", "6\" nail"),
        ("c z\nz y", "c"),
        ("('a', 'z')\n('z', 'y')", "a"),
        ("Roads,,\nSource,Target,Type\na,z,Undirected\nSource,Target,Type\nz,y,Undirected", "a"),
        ("city1,city2,km\na,z,5\nz,y,6", "a"),
    ] {
        let name = Value::text(name);
        let expected = format!(r#"[{0}, "y", "z"] [({0}, "z"), ("y", "z")]"#, name.quoted());
        assert_eq!(graph(form), expected, "{form}");
    }
}

#[test]
fn counts_add_lone_nodes_and_a_loop_is_kept() {
    assert_eq!(graph("4\n1\n1 2"), "[1, 2, 3, 4] [(1, 2)]");
    assert_eq!(graph("3\n0 1"), "[0, 1, 2] [(0, 1)]");
    assert_eq!(graph("2\n1 2\n2 3"), "[1, 2, 3] [(1, 2), (2, 3)]");
    assert_eq!(
        graph("p edge 2 2\ne 1 2\ne 2 2"),
        "[1, 2] [(1, 2), (2, 2)] (3:1 an edge joins the node 2 to itself)"
    );
}

#[test]
fn what_could_be_read_in_two_ways_is_an_error_at_its_place() {
    for (text, error) in [
        ("p edge 2 1\ne 1 3", "2:1 there is no node 3: the nodes are 1 to 2"),
        ("p edge 3 3\ne 1 3", "1:10 this promises 3 edges, but the file lists 1"),
        ("p edge 99999999999 0", "1:8 this passes the limit"),
        ("e 1 2\nc 2 3", "2:1 this may be a comment or a mistyped edge"),
        ("%%MatrixMarket matrix coordinate pattern\n2 3 1\n1 2", "2:1 a graph's matrix is square"),
        ("%%MatrixMarket matrix coordinate pattern\n3 3 2\n1 2", "2:5 this promises 2 edges"),
        ("1 2\n2 3 7\n3 4", "2:1 an edge is two nodes, but this line has 3 fields"),
        ("from,to\n,2\n2,3", "2:1 this edge lacks a node"),
        ("from,to\n1E+00,2", "2:1 `1E+00` stands among integers"),
        ("#N/A,2\n2,3", "1:1 this may be a comment or an edge"),
        ("1 x\n2 3\n3 4", "1:3 `x` may be a node's name, or a slip"),
        ("(1, 2\n(2, 3)\n(3, 4)", "1:1 `(1` stands among integers"),
        ("5 4\n1 2\n2 3\n3 4\n3 5", "1:1 this may be an edge, or the counts"),
        ("4\n1 2\n2 3\n3 1\n2 1", "1:1 this may count the nodes or the edges"),
        ("5\na b\nb c", "1:1 this promises 5 nodes, but the edges name 3"),
        ("here,there\nOslo,Bergen\nBergen,Molde", "1:1 this may be a header or an edge"),
        ("Oslo\nBergen,Molde\nMolde,Bodø", "1:1 an edge is two nodes"),
        ("a,b\n#1 gate,b", "2:1 this may be a comment or an edge"),
        ("New York Boston\nNew York Oslo", "1:1 an edge is two nodes"),
        ("0 1 1\n1 0 1\n1 1 0", "1:1 this may be an edge with further columns, or a row of an"),
        ("1 2 4\n2 1 3\n3 2 4\n4 1 3", "1:1 this may be an edge with further columns, or a node"),
        ("id,a,b\n1,2,3\n2,3,4", "1:1 this header does not say which columns"),
    ] {
        assert!(graph(text).starts_with(error), "{text}: {}", graph(text));
    }
}
