use floppy_model::{Memory, RelPath};
use floppy_testing::{path, plain};

fn linked() -> Memory {
    plain(
        "
=== MEMORY.md
- [A](a.md)
=== a.md
[[c]] [[b]] [again](b.md) [[a]] [[gone]] ![plan](plan.png)
=== b.md
[[a]] [[d]]
=== c.md
[[d]]
=== d.md
=== plan.png
",
    )
}

fn names(paths: Vec<&RelPath>) -> Vec<&str> {
    paths.into_iter().map(RelPath::as_str).collect()
}

#[test]
fn each_linked_file_is_listed_once_in_path_order() {
    let memory = linked();
    let graph = memory.link_graph();
    assert_eq!(names(graph.outgoing(&path("a.md"))), ["a.md", "b.md", "c.md", "plan.png"]);
    assert_eq!(names(graph.backlinks(&path("a.md"))), ["MEMORY.md", "a.md", "b.md"]);
    assert_eq!(names(graph.neighbours(&path("a.md"))), ["MEMORY.md", "b.md", "c.md", "plan.png"]);
    assert!(graph.has_link(&path("c.md"), &path("d.md")));
    assert!(!graph.has_link(&path("d.md"), &path("c.md")));
    assert!(graph.neighbours(&path("gone.md")).is_empty());
}

#[test]
fn a_neighbourhood_ends_at_its_depth_and_goes_round_refused_files() {
    let memory = linked();
    let around = |depth: usize, refused: &str| -> Vec<String> {
        let admits = |path: &RelPath| path.as_str() != refused;
        let reached = memory.link_graph().neighbourhood(&path("d.md"), depth, admits);
        reached.iter().map(|step| format!("{} {} {}", step.depth, step.from, step.path)).collect()
    };
    assert!(around(0, "").is_empty());
    assert_eq!(around(2, ""), ["1 d.md b.md", "1 d.md c.md", "2 b.md a.md"]);
    assert_eq!(around(2, "b.md"), ["1 d.md c.md", "2 c.md a.md"]);
}
