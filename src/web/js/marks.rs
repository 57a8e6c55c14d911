//! Comments that say whose code is whose, once glue and the user's scripts are linked into one text.
//!
//! Only code between the marks of [`minifiable`] is ever rewritten. Code with no mark runs as it was written.

use std::ops::Range;

use oxc_ast::ast::Program;

use super::range;

/// Begins every name that the linker makes up. No script is likely to use it.
pub(super) const PREFIX: &str = "$$linked_";
/// The name of each module's function.
pub(super) const MODULE: &str = "$$linked_module";
const BEGIN: &str = "/*$$linked_minify*/";
const END: &str = "/*$$linked_end*/";
const AS_WRITTEN: &str = "/*$$linked_as_written*/";

/// Marks whole statements of glue for the minifier, unless they hold code that was marked by [`as_written`].
pub fn minifiable(statements: &str) -> String {
    if is_as_written(statements) { statements.to_owned() } else { format!("{BEGIN}{statements}\n{END}") }
}

/// Marks the user's code, so that no glue that is put around it takes it to the minifier.
pub fn as_written(code: &str) -> String {
    format!("{code}\n{AS_WRITTEN}")
}

pub fn is_as_written(code: &str) -> bool {
    code.contains(AS_WRITTEN)
}

/// The outermost parts of a script that [`minifiable`] has marked, with their marks.
pub fn minifiable_parts(program: &Program) -> Vec<Range<usize>> {
    let (mut parts, mut open) = (Vec::new(), Vec::new());
    for comment in program.comments.iter().map(|comment| range(comment.span)) {
        match &program.source_text[comment.clone()] {
            BEGIN => open.push(comment.start),
            END => parts.extend(open.pop().filter(|_| open.is_empty()).map(|start| start..comment.end)),
            _ => {}
        }
    }
    parts
}
