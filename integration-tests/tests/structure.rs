//! The shape of the workspace: what each crate must not know, and that no source files import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use syn::visit::{self, Visit};
use warren_integration_tests::repository;

const RULES: &[&str] = &["warren-three", "warren-life", "warren-aliens"];
const GAME_SERVICES: &[&str] = &["warren-player", "warren-life-worker", "warren-alien-sim"];
const GAME_TYPES: &[&str] = &["warren-api", "warren-game"];
const BUS: &[&str] = &["warren-bus", "lapin"];
const DATABASE: &[&str] = &["warren-ledger", "sqlx"];
const ASYNC_RUNTIME: &[&str] = &["tokio", "tokio-util", "futures"];
const HTTP: &[&str] = &["axum", "hyper", "reqwest", "warren-gateway"];
const EVENTS: &[&str] = &["warren-events", "warren-protocol"];

type Groups = &'static [&'static [&'static str]];

/// These crates must not depend on those, not even through other crates of the workspace.
const NEVER_LINKED: &[(&[&str], Groups)] = &[
    (RULES, &[RULES, EVENTS, BUS, DATABASE, ASYNC_RUNTIME, HTTP]),
    (&["warren-text", "warren-study"], &[RULES, EVENTS, BUS, DATABASE, ASYNC_RUNTIME, HTTP]),
    (EVENTS, &[RULES, BUS, DATABASE, ASYNC_RUNTIME, HTTP]),
    (&["warren-api"], &[BUS, DATABASE, ASYNC_RUNTIME, HTTP]),
    (&["warren-bus"], &[RULES, EVENTS, DATABASE, HTTP]),
    (&["warren-host"], &[RULES, BUS, DATABASE, HTTP]),
    (&["warren-game"], &[GAME_SERVICES, BUS, DATABASE, HTTP]),
    (&["warren-messaging"], &[RULES, GAME_TYPES, DATABASE, HTTP]),
    (&["warren-process"], &[RULES, GAME_TYPES, DATABASE]),
    (&["warren-worker"], &[GAME_SERVICES, DATABASE, HTTP]),
    (&["warren-ledger"], &[RULES, GAME_TYPES, GAME_SERVICES]),
    (&["warren-gateway"], &[GAME_SERVICES, DATABASE, &["warren-game", "warren-worker"]]),
    (GAME_SERVICES, &[GAME_SERVICES, DATABASE, &["warren-gateway"]]),
];

/// These crates must not use those themselves. They link the rules only because `warren-api` has types from them.
const NEVER_USED: &[(&[&str], Groups)] = &[
    (&["warren-game", "warren-worker", "warren-gateway"], &[RULES]),
    (&["warren-player"], &[&["warren-life", "warren-aliens"]]),
    (&["warren-life-worker"], &[&["warren-three", "warren-aliens"]]),
    (&["warren-alien-sim"], &[&["warren-three", "warren-life"]]),
];

/// What each node of a graph points to.
type Graph = BTreeMap<String, BTreeSet<String>>;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// Absent unless it is only for tests or for a build script.
    kind: Option<String>,
    /// The only such dependency is the image's shared library, of which a crate can name nothing.
    optional: bool,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
    src_path: PathBuf,
}

fn packages() -> Vec<Package> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(repository(""));
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<Metadata>(&output.stdout).unwrap().packages
}

fn dependency_graph() -> Graph {
    let mut graph = Graph::new();
    for package in packages() {
        let dependencies =
            package.dependencies.into_iter().filter(|dependency| dependency.kind.is_none() && !dependency.optional);
        graph.insert(package.name, dependencies.map(|dependency| dependency.name).collect());
    }
    graph
}

/// Every node that can be reached from `start` in one step or more.
fn reachable(graph: &Graph, start: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut to_visit = vec![start];
    while let Some(node) = to_visit.pop() {
        for next in graph.get(node).into_iter().flatten() {
            if found.insert(next.clone()) {
                to_visit.push(next);
            }
        }
    }
    found
}

fn forbidden_dependencies(graph: &Graph) -> BTreeSet<String> {
    let mut faults = BTreeSet::new();
    let mut check = |rules: &[(&[&str], Groups)], verb: &str, known_by: &dyn Fn(&str) -> BTreeSet<String>| {
        for (crates, forbidden) in rules {
            for name in *crates {
                assert!(graph.contains_key(*name), "there is no crate {name}");
                let known = known_by(name);
                let found = forbidden.concat().into_iter().filter(|other| known.contains(*other));
                faults.extend(found.map(|other| format!("{name} {verb} {other}")));
            }
        }
    };
    check(NEVER_LINKED, "links", &|name| reachable(graph, name));
    check(NEVER_USED, "uses", &|name| graph[name].clone());
    faults
}

#[test]
fn no_crate_depends_on_what_it_must_not_know() {
    assert_eq!(forbidden_dependencies(&dependency_graph()), BTreeSet::new());
}

#[test]
fn a_forbidden_dependency_is_found_whether_it_is_direct_or_not() {
    for (from, to, fault) in [
        ("warren-gateway", "warren-life", "warren-gateway uses warren-life"),
        ("warren-text", "tokio", "warren-life links tokio"),
        ("warren-messaging", "warren-api", "warren-ledger links warren-three"),
    ] {
        let mut graph = dependency_graph();
        graph.get_mut(from).unwrap().insert(to.into());
        assert!(forbidden_dependencies(&graph).contains(fault), "{fault}");
    }
}

/// The services need it only to keep their released types, which implement its `Game`.
#[test]
fn only_what_was_released_uses_the_released_framework() {
    let mut faults = Vec::new();
    for (path, module) in crate_roots().iter().flat_map(|root| read_crate(root)) {
        let is_released = path.iter().any(|name| name == "released");
        if !is_released && module.mentions.iter().any(|mention| mention[0] == "warren_service") {
            faults.push(module.file);
        }
    }
    assert_eq!(faults, Vec::<String>::new());

    let graph = dependency_graph();
    let mut users = graph.keys().filter(|name| graph[*name].contains("warren-service"));
    assert_eq!(users.find(|name| !GAME_SERVICES.contains(&name.as_str())), None);
}

#[test]
fn the_worker_and_the_game_framework_name_no_game() {
    for root in ["shared/worker/src/lib.rs", "shared/game/src/lib.rs"] {
        let mentions = read_crate(&repository(root)).into_values().flat_map(|module| module.mentions);
        let from_api: BTreeSet<String> =
            mentions.filter(|path| path[0] == "warren_api").map(|path| path[1].clone()).collect();
        assert!(from_api.contains("GameApi"), "{root}");
        for game in ["three", "life", "aliens", "census", "trials", "classic", "GAMES"] {
            assert!(!from_api.contains(game), "{root} uses warren_api::{game}");
        }
    }
}

/// The names in a path, such as `["crate", "store", "Store"]`.
type Names = Vec<String>;
/// A crate's modules by their path from its root, without those that are only for tests.
type Modules = BTreeMap<Names, Module>;

#[derive(Default)]
struct Module {
    file: String,
    /// Every path that it imports or spells out. To export a name again is not to use it.
    mentions: Vec<Names>,
    /// The path behind each name that it imports or exports again.
    imports: BTreeMap<String, Names>,
    children: Vec<syn::ItemMod>,
}

impl Module {
    fn add_imports(&mut self, mut path: Names, tree: &syn::UseTree, is_export: bool) {
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_imports(path, &step.tree, is_export);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_imports(path.clone(), tree, is_export));
            }
            syn::UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            syn::UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
            syn::UseTree::Glob(_) => ("*".into(), None),
        };
        if name != "self" {
            path.push(name);
        }
        self.imports.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        if !is_export {
            self.mentions.push(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, child: &syn::ItemMod) {
        let is_for_tests = |attribute: &syn::Attribute| {
            attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|name| name == "test")
        };
        if !child.attrs.iter().any(is_for_tests) {
            self.children.push(child.clone());
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_imports(Names::new(), &item.tree, !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.mentions.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

/// The first file of every library and program.
fn crate_roots() -> Vec<PathBuf> {
    let targets = packages().into_iter().flat_map(|package| package.targets);
    targets.filter(|target| target.kind == ["lib"] || target.kind == ["bin"]).map(|target| target.src_path).collect()
}

fn read_crate(root: &Path) -> Modules {
    let parse = |file: &Path| syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items;
    let mut modules = Modules::new();
    let mut to_read = vec![(Names::new(), root.to_owned(), parse(root))];
    while let Some((path, file, items)) = to_read.pop() {
        let mut module = Module { file: file.display().to_string(), ..Module::default() };
        items.iter().for_each(|item| module.visit_item(item));
        for child in module.children.drain(..) {
            let child_path = [path.clone(), vec![child.ident.to_string()]].concat();
            if let Some((_, items)) = child.content {
                to_read.push((child_path, file.clone(), items));
                continue;
            }
            let stem = root.with_file_name(child_path.join("/"));
            let child_file = if stem.join("mod.rs").exists() { stem.join("mod.rs") } else { stem.with_extension("rs") };
            let items = parse(&child_file);
            to_read.push((child_path, child_file, items));
        }
        modules.insert(path, module);
    }
    modules
}

/// The module that defines what `path` means in the module `from`. `None` if it is of another crate.
fn definition(modules: &Modules, from: &Names, path: &[String]) -> Option<Names> {
    let mut current = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [current.clone(), vec![name.clone()]].concat();
        let import = modules[&current].imports.get(name).filter(|import| import[0] != *name && name != "*");
        match (name.as_str(), import) {
            ("crate", _) => current.clear(),
            ("super", _) => current.truncate(current.len() - 1),
            ("self", _) => {}
            _ if modules.contains_key(&child) => current = child,
            (_, Some(import)) => return definition(modules, &current, &[import, &path[index + 1..]].concat()),
            (_, None) if index == 0 => return None,
            (_, None) => break,
        }
    }
    Some(current)
}

/// Each group of files that import each other, directly or by way of others.
fn import_cycles(root: &Path) -> BTreeSet<Vec<String>> {
    let modules = read_crate(root);
    let mut graph = Graph::new();
    for (path, module) in &modules {
        let definitions = module.mentions.iter().filter_map(|mention| definition(&modules, path, mention));
        let files = definitions.map(|other| modules[&other].file.clone()).filter(|file| *file != module.file);
        graph.entry(module.file.clone()).or_default().extend(files);
    }
    let cycle_of = |file: &String| -> Vec<String> {
        reachable(&graph, file).into_iter().filter(|other| reachable(&graph, other).contains(file)).collect()
    };
    graph.keys().map(cycle_of).filter(|cycle| !cycle.is_empty()).collect()
}

#[test]
fn no_source_files_import_each_other() {
    let roots = crate_roots();
    assert!(roots.iter().any(|root| root.ends_with("services/ledger/src/lib.rs")));
    let cycles: Vec<_> = roots.iter().flat_map(|root| import_cycles(root)).collect();
    assert!(cycles.is_empty(), "these files import each other: {cycles:#?}");
}

/// The compiler says nothing of a file that no `mod` names, and a reader takes it for live code.
#[test]
fn every_source_file_is_compiled() {
    let roots = crate_roots();
    let compiled: BTreeSet<String> =
        roots.iter().flat_map(|root| read_crate(root).into_values()).map(|module| module.file).collect();
    let mut folders: Vec<PathBuf> = roots.iter().map(|root| root.parent().unwrap().to_owned()).collect();
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs")
                && !path.to_string_lossy().ends_with("tests.rs")
            {
                assert!(compiled.contains(&path.display().to_string()), "no `mod` names {}", path.display());
            }
        }
    }
}

#[test]
fn a_cycle_is_found_however_it_is_spelt() {
    let root = "mod a; mod b; mod c; pub use a::A; pub struct Root;";
    for (a, b, c, expected) in [
        ("use crate::b::B;", "use crate::a::A;", "", "a.rs b.rs"),
        ("use super::b::{self, B};", "use crate::{A, Root};", "use crate::A;", "a.rs b.rs"),
        ("use crate::b::*;", "fn f() { crate::c::g() }", "mod inner { use super::super::A; }", "a.rs b.rs c.rs"),
        ("use crate::{Root, b::B};", "#[cfg(test)] mod tests { use crate::A; }", "use crate::{A, b};", ""),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("lib.rs", root), ("a.rs", a), ("b.rs", b), ("c.rs", c)] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let files = import_cycles(&folder.path().join("lib.rs")).into_iter().flatten();
        let names: Vec<_> = files.map(|file| Path::new(&file).file_name().unwrap().display().to_string()).collect();
        assert_eq!(names.join(" "), expected, "{a} {b} {c}");
    }
}
