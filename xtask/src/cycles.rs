//! Finds the modules of one crate that import each other.
//!
//! A module is a file. A name that is re-exported counts for the module that defines it. An import
//! between two branches of the module tree is an edge between the siblings at which they part, so a
//! parent and its children may use each other freely. Code that only tests compile is left out.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, UseTree};

/// The names in a path. That of a module starts below `crate`.
type Names = Vec<String>;

/// What one file mentions, as it is written.
#[derive(Default)]
struct Module {
    paths: Vec<Names>,
    /// What each name that `use` brings in stands for.
    imports: BTreeMap<String, Names>,
    test_modules: Vec<String>,
    /// How many `mod name { … }` blocks the visitor is in.
    depth: usize,
}

/// Each group of modules that import each other, as its edges. `files` are the paths below `src`,
/// each with its text.
pub(crate) fn import_cycles(files: &[(String, String)]) -> Vec<String> {
    let modules = read_modules(files);
    // For each edge, one name that is imported along it.
    let mut edges: BTreeMap<(Names, Names), String> = BTreeMap::new();
    for (from, module) in &modules {
        for path in &module.paths {
            let to = resolve(&modules, from, path, 0);
            let shared = from.iter().zip(&to).take_while(|(ours, theirs)| ours == theirs).count();
            if shared < from.len() && shared < to.len() {
                let siblings = (from[..=shared].to_vec(), to[..=shared].to_vec());
                edges.entry(siblings).or_insert_with(|| path.join("::"));
            }
        }
    }

    let mut graph = DiGraph::<&Names, ()>::new();
    let nodes: BTreeMap<_, _> = modules.keys().map(|name| (name, graph.add_node(name))).collect();
    for (from, to) in edges.keys() {
        graph.add_edge(nodes[from], nodes[to], ());
    }
    let mut cycles = Vec::new();
    for group in tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1) {
        let members: BTreeSet<&Names> = group.iter().map(|node| graph[*node]).collect();
        let mut described = Vec::new();
        for ((from, to), example) in &edges {
            if members.contains(from) && members.contains(to) {
                described.push(format!("{} -> {} ({example})", from.join("::"), to.join("::")));
            }
        }
        cycles.push(described.join(", "));
    }
    cycles
}

fn read_modules(files: &[(String, String)]) -> BTreeMap<Names, Module> {
    let mut modules = BTreeMap::new();
    let mut for_tests: Vec<Names> = Vec::new();
    for (path, text) in files {
        let mut name: Names = path.trim_end_matches(".rs").split('/').map(str::to_owned).collect();
        name.pop_if(|last| last == "mod" || path == "lib.rs");
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(text).unwrap_or_else(|error| panic!("{path}: {error}")));
        for child in module.test_modules.drain(..) {
            for_tests.push([name.clone(), vec![child]].concat());
        }
        modules.insert(name, module);
    }
    modules.retain(|name, _| !for_tests.iter().any(|tests| name.starts_with(tests)));
    modules
}

/// The module that defines what `path` names in the module `from`. For a path into another crate,
/// that is the module which imports it.
fn resolve(modules: &BTreeMap<Names, Module>, from: &Names, path: &[String], hops: usize) -> Names {
    // `use similar::similar` stands for itself, and would be followed for ever.
    const HOPS_MAX: usize = 8;
    let mut at = from.clone();
    for name in path {
        let child = [at.as_slice(), std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => at.clear(),
            "self" => {}
            "super" => drop(at.pop()),
            _ if modules.contains_key(&child) => at = child,
            _ if hops == HOPS_MAX => break,
            _ => {
                let Some(module) = modules.get(&at) else { break };
                let Some(imported) = module.imports.get(name) else { break };
                at = resolve(modules, &at, imported, hops + 1);
                // Only the name of a module has more modules after it.
                if at.last() != imported.last() {
                    break;
                }
            }
        }
    }
    at
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        syn::Meta::List(list) if list.path.is_ident("cfg") => {
            let condition = list.tokens.to_string();
            condition == "test" || condition.replace(' ', "").starts_with("all(test,")
        }
        _ => false,
    })
}

impl Module {
    /// Records a path. Inside a `mod` block, the first `super` is only this file.
    fn mention(&mut self, mut path: Names) -> Names {
        let within = path.iter().take(self.depth).take_while(|name| *name == "super").count();
        path.drain(..within);
        self.paths.push(path.clone());
        path
    }

    fn read_use(&mut self, mut path: Names, tree: &UseTree) {
        let (name, alias) = match tree {
            UseTree::Name(leaf) => (&leaf.ident, &leaf.ident),
            UseTree::Rename(leaf) => (&leaf.ident, &leaf.rename),
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.read_use(path, &step.tree);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.read_use(path.clone(), item);
                }
                return;
            }
            UseTree::Glob(_) => {
                let is_of_a_parent = path.iter().all(|name| name == "crate" || name == "super");
                assert!(!is_of_a_parent, "`{}::*` would hide what is imported", path.join("::"));
                self.mention(path);
                return;
            }
        };
        if name != "self" {
            path.push(name.to_string());
        }
        let alias = if alias == "self" { path[path.len() - 1].clone() } else { alias.to_string() };
        let path = self.mention(path);
        self.imports.insert(alias, path);
    }

    /// syn does not parse what a macro is given, so its paths are read off the tokens.
    fn read_tokens(&mut self, tokens: TokenStream) {
        let mut path = Names::new();
        let mut colons = 0;
        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                TokenTree::Ident(name) => {
                    self.mention_if_qualified(std::mem::replace(&mut path, vec![name.to_string()]));
                }
                TokenTree::Group(group) => self.read_tokens(group.stream()),
                _ => {}
            }
            colons = 0;
        }
        self.mention_if_qualified(path);
    }

    /// A name alone is local, or came in by a `use` that has been counted.
    fn mention_if_qualified(&mut self, path: Names) {
        if path.len() > 1 {
            self.mention(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if is_for_tests(&item.attrs) {
            self.test_modules.push(item.ident.to_string());
            return;
        }
        self.depth += 1;
        visit::visit_item_mod(self, item);
        self.depth -= 1;
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        if !is_for_tests(&item.attrs) {
            self.read_use(Names::new(), &item.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|segment| segment.ident.to_string());
        self.mention_if_qualified(names.collect());
        visit::visit_path(self, path);
    }

    /// `pub(in crate::a)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.read_tokens(call.tokens.clone());
    }
}

fn cycles_in(fixture: &str) -> Vec<String> {
    import_cycles(&floppy_testing::files(fixture))
}

#[test]
fn a_cycle_is_found_through_re_exports_paths_in_code_and_macros() {
    let found = cycles_in(
        "
=== lib.rs
pub use a::A;
pub use b::{Inner as B};
=== a.rs
use crate::{B, outside::X};
=== b/mod.rs
pub use inner::Inner;
=== b/inner.rs
fn f() { super::super::c::g() }
=== c.rs
fn g() { println!(\"{}\", crate::A::new()) }
=== outside.rs
",
    );
    assert_eq!(found, ["a -> b (crate::B), b -> c (super::super::c::g), c -> a (crate::A::new)"]);
}

#[test]
fn siblings_in_a_folder_are_checked() {
    let found = cycles_in(
        "
=== lib.rs
=== a/mod.rs
use one::One;
=== a/one.rs
use super::two::{self};
=== a/two.rs
use super::One;
",
    );
    assert_eq!(found, ["a::one -> a::two (super::two), a::two -> a::one (super::One)"]);
}

#[test]
fn a_parent_and_its_child_or_tests_make_no_cycle() {
    let found = cycles_in(
        "
=== lib.rs
#[cfg(test)] mod testing;
=== a/mod.rs
use child::Child;
use crate::b::B;
pub struct A;
=== a/child.rs
use super::A;
=== b.rs
#[cfg(test)] mod tests { use crate::a::A; use crate::testing::check; }
=== testing.rs
use crate::b::B;
",
    );
    assert_eq!(found, [""; 0]);
}
