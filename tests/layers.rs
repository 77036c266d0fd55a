//! No module imports from a sibling that imports from it, directly or through others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;

type ItemPath = Vec<String>;

/// The paths that one `use` names, such as `a::b` and `a::c` for `a::{b, c}`.
fn paths_in(tree: &str) -> Vec<ItemPath> {
    let (mut paths, mut path, mut starts) = (Vec::new(), Vec::new(), vec![0]);
    for piece in tree.split_inclusive(['{', '}', ',', ';']) {
        let (names, end) = piece.split_at(piece.len() - 1);
        let names = names.split(" as ").next().unwrap().split("::").map(str::trim);
        path.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
        if end == "{" {
            starts.push(path.len());
            continue;
        }
        if path.len() > *starts.last().unwrap() {
            paths.push(path.clone());
        }
        if end == "}" {
            starts.pop();
        }
        path.truncate(*starts.last().unwrap());
    }
    paths
}

/// What `module` imports at its top level, as whole paths. Another crate passes for a child module,
/// which imports nothing.
fn imports(module: &[String], source: &str) -> Vec<ItemPath> {
    let starts = ["\nuse ", "\npub use ", "\npub(crate) use ", "\npub(super) use "];
    let trees = starts.iter().flat_map(|start| source.split(start).skip(1));
    let whole = |path: ItemPath| {
        let steps_up = path.iter().take_while(|name| *name == "super").count();
        let start = if path[0] == "crate" { &[] } else { &module[..module.len() - steps_up] };
        let names = path.into_iter().filter(|name| !["crate", "self", "super"].contains(&&**name));
        start.iter().cloned().chain(names).collect()
    };
    trees.flat_map(|rest| paths_in(&rest[..=rest.find(';').unwrap()])).map(whole).collect()
}

fn read_modules(path: &Path, module: ItemPath, modules: &mut BTreeMap<ItemPath, Vec<ItemPath>>) {
    for path in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = [&module[..], &[name.to_owned()]].concat();
        if path.is_dir() {
            read_modules(&path, own, modules);
        } else if path.extension().is_some_and(|end| end == "rs")
            && !name.ends_with("tests")
            && name != "testing"
        {
            let own = if ["mod", "lib"].contains(&name) { module.clone() } else { own };
            modules.insert(own.clone(), imports(&own, &fs::read_to_string(&path).unwrap()));
        }
    }
}

/// Follows re-exports to where an item is defined.
fn defined_at(path: &[String], modules: &BTreeMap<ItemPath, Vec<ItemPath>>) -> ItemPath {
    let (name, module) = path.split_last().unwrap();
    let mut imported = modules.get(module).into_iter().flatten();
    match imported.find(|import| import.last() == Some(name) && *import != path) {
        Some(import) if !modules.contains_key(path) => defined_at(import, modules),
        _ => path.to_vec(),
    }
}

/// The imports between siblings that are part of a cycle.
fn cycles(modules: &BTreeMap<ItemPath, Vec<ItemPath>>) -> Vec<String> {
    let mut edges = BTreeSet::new();
    for (module, imports) in modules {
        for import in imports.iter().map(|import| defined_at(import, modules)) {
            let shared = module.iter().zip(&import).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.get(..=shared), import.get(..=shared)) {
                edges.insert((from.join("::"), to.join("::")));
            }
        }
    }
    // An edge is in no cycle if nothing leads to its start, or nothing leads on from its end.
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|edge| edge.1 == *from) && before.iter().any(|edge| edge.0 == *to)
        });
        if edges.len() == before.len() {
            return edges.iter().map(|(from, to)| format!("{from} uses {to}")).collect();
        }
    }
}

#[test]
fn there_are_no_import_cycles() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    // The library's own package holds no `cli/`.
    for folder in [root.join("src"), root.join("cli/src")].iter().filter(|folder| folder.exists()) {
        let mut modules = BTreeMap::new();
        read_modules(folder, Vec::new(), &mut modules);
        assert!(modules.len() > 50);
        assert_eq!(cycles(&modules), [""; 0], "in {}", folder.display());
    }
}

#[test]
fn a_cycle_is_seen_through_a_re_export() {
    let sources = [
        ("top", "pub use self::a::A;"),
        ("top a", "use crate::top::{b::{One, Two}, c};"),
        ("top b", "use super::A;"),
        ("top c", ""),
    ];
    let module = |(name, source): (&str, &str)| {
        let path: ItemPath = name.split(' ').map(str::to_owned).collect();
        (path.clone(), imports(&path, &format!("\n{source}")))
    };
    assert_eq!(cycles(&sources.map(module).into()), ["top::a uses top::b", "top::b uses top::a"]);
}
