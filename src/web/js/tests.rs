//! The linker's own work: what it finds, what it refuses and what it drops. `tests/fixtures/pages` runs its output.

use std::collections::BTreeMap;

use super::*;
use crate::support::error::Result;

/// Modules by their specifiers.
struct Files(BTreeMap<&'static str, &'static str>);

impl Resolve for Files {
    fn resolve(&mut self, _: &Source, request: &Request) -> Result<Option<Source>> {
        Ok(self.0.get(&*request.specifier).map(|text| source(&request.specifier, Kind::Module, text)))
    }

    fn address(&self, source: &Source) -> String {
        source.address.clone()
    }
}

fn source(name: &str, kind: Kind, text: &str) -> Source {
    Source { path: name.into(), address: name.to_owned(), text: text.to_owned(), kind, author: Author::User }
}

fn linker(entries: &[(Kind, &str)], files: &[(&'static str, &'static str)]) -> Result<(Linker, Vec<Unit>)> {
    let (mut linker, mut files) = (Linker::default(), Files(files.iter().copied().collect()));
    let add = |(index, (kind, text)): (usize, &(Kind, &str))| {
        linker.add(source(&format!("{index}.js"), *kind, text), &mut files)
    };
    let units = entries.iter().enumerate().map(add).collect::<Result<_>>()?;
    Ok((linker, units))
}

/// The script that runs one module, pruned. It is known to parse.
fn linked(entry: &str, files: &[(&'static str, &'static str)]) -> Result<Source> {
    let (linker, units) = linker(&[(Kind::Module, entry)], files)?;
    let script = Source::glue("linked", Kind::Classic, linker.run(units[0])?);
    Ok(Source { text: prune_alone(&script)?, ..script })
}

/// The globals that the linked script uses, but for those of the linker's own code.
fn globals(entry: &str, files: &[(&'static str, &'static str)]) -> Vec<String> {
    let survey = Survey::of(&linked(entry, files).unwrap()).unwrap();
    assert!(survey.declared.is_empty(), "{:?}", survey.declared);
    survey.free.into_iter().filter(|name| name.starts_with("seen")).collect()
}

#[test]
fn every_form_of_import_is_bound_and_no_name_is_left_over() {
    let files = [
        ("./a", "export let seenA = 1, { seenB } = {}; export default class {}; export function seenC() {}"),
        (
            "./all",
            "export * from './a'; export * as seenInner from './a'; export { default as seenD, seenA as 'a b' } from './a'",
        ),
    ];
    let entry = "import seenDefault, * as seenAll from './a'; import { seenA, seenB, seenC, seenD, seenInner, 'a b' as seenE } from './all'
        seenC()
        new seenD, new seenAll.default(), ({ seenA, seenB }), seenDefault`x`, seenInner?.seenA, typeof seenE";
    assert_eq!(globals(entry, &files), [""; 0]);
}

#[test]
fn a_module_is_linked_once_and_circles_end() {
    let files = [
        ("./a", "import './b'; export * from './b'; export const a = 1"),
        ("./b", "export * from './a'; import './a'"),
    ];
    let (linker, _) =
        linker(&[(Kind::Module, "import { a } from './b'"), (Kind::Module, "import './a'")], &files).unwrap();
    assert_eq!(linker.sources().count(), 4);
    assert!(linker.modules().is_ok());
    assert!(
        linked("import { none } from './a'", &files).is_err_and(|error| error.message.contains("exports no `none`"))
    );
}

#[test]
fn an_export_that_only_dead_code_uses_is_dropped() {
    let files = [
        (
            "./net",
            "export function used() { seenUsed() } export function viaDead() { seenDead() } export function never() { seenNever() }",
        ),
        (
            "./user",
            "import { used, viaDead } from './net'; export function live() { used() } export function dead() { viaDead() }",
        ),
    ];
    assert_eq!(globals("import { live } from './user'; live()", &files), ["seenUsed"]);
    assert_eq!(globals("import * as all from './user'; all[name]()", &files), ["seenDead", "seenUsed"]);
}

#[test]
fn only_an_await_outside_every_function_makes_a_module_wait() {
    for (text, waits) in [
        ("await 1", true),
        ("for await (const a of b);", true),
        ("if (a) { class B { [await 1]() {} } }", true),
        ("async function f() { await 1 } f()", false),
        ("(async () => { for await (const a of b); })()", false),
    ] {
        assert_eq!(linked(text, &[]).unwrap().text.contains("async function*"), waits, "{text}");
    }
}

#[test]
fn a_call_of_import_leads_to_its_module_or_is_left_for_the_page() {
    let files = [("./level1.js", "seenOne()"), ("./other.js", "seenOther()")];
    assert_eq!(globals("const unused = import('./other.js')", &files), ["seenOther"]);
    assert!(linked("import('./unknown.js')", &files).unwrap().text.contains("import('./unknown.js')"));
    assert!(linker(&[(Kind::Module, "import(`./level${number}.js`)")], &files).unwrap().0.has_computed_import());

    let (linker, units) = linker(&[(Kind::Classic, "'use strict'; import('./other.js')")], &files).unwrap();
    let text = linker.classic(units[0]).text;
    assert!(text.starts_with("'use strict';") && !text.contains("import("), "{text}");
}

#[test]
fn a_mistake_is_placed_and_has_a_remedy() {
    let files = [
        ("./a", "export let count; export default 1"),
        ("./all", "export * from './a'"),
        ("./b", "export let count"),
        ("./both", "export * from './a'; export * from './b'"),
    ];
    for (entry, words) in [
        ("\nimport { cuont } from './a'", "0.js:2: `./a` exports no `cuont`\nhelp: did you mean `count`?"),
        ("import one from './all'", "exports no `default`\nhelp: it exports: count"),
        ("import { count } from './both'", "`./both` exports no `count`"),
        ("\nlet = = 1", "0.js:2: "),
    ] {
        let error = linked(entry, &files).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn classic_scripts_may_repeat_only_a_var_or_a_function() {
    for (first, second, is_fine) in
        [("var a", "function a() {}", true), ("let a", "var a", false), ("function a() {}", "class a {}", false)]
    {
        let (linker, units) = linker(&[(Kind::Classic, first), (Kind::Classic, second)], &[]).unwrap();
        assert_eq!(linker.check_globals(units).is_ok(), is_fine, "{first}; {second}");
    }
}

#[test]
fn minifying_keeps_a_script_strict() {
    for names in [Names::Shorten, Names::KeepVisible] {
        let text = minify("'use strict'; self.a = function () { return this }()", names).unwrap();
        assert!(text[1..].starts_with("use strict"), "{text}");
    }
}
