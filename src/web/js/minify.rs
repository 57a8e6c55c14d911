//! Minifies JS.

use oxc_allocator::Allocator;
use oxc_ast::ast::{ForInStatement, Program};
use oxc_ast_visit::{Visit, walk};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{CompressOptions, MangleOptions, MangleOptionsKeepNames, Minifier, MinifierOptions};
use oxc_semantic::SemanticBuilder;

use super::{Fault, Goal};
use crate::support::error::{Error, Result};

/// What becomes of the names that code can see, as the `name` of a function or a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    Shorten,
    /// For code that is not known to do without them.
    KeepVisible,
}

/// Minifies a classic script. Its top-level names are the page's globals, and stay.
pub fn minify(script: &str, names: Names) -> Result<String> {
    let allocator = Allocator::default();
    let mut program = parse(&allocator, script)?;
    let (mut compress, keep_names) = match names {
        Names::Shorten => (CompressOptions::smallest(), MangleOptionsKeepNames::all_false()),
        Names::KeepVisible => (CompressOptions::safest(), MangleOptionsKeepNames::all_true()),
    };
    // oxc 0.95 moves the statement before such a loop into its head, where the loop's variable hides any of its name.
    compress.sequences &= !has_lexical_for_in(&program);
    let mangle = MangleOptions { keep_names, ..MangleOptions::default() };
    // The compressor folds away variables that only an `eval` reads or sets.
    let needs_variables = matches!(names, Names::KeepVisible)
        && SemanticBuilder::new().build(&program).semantic.scoping().root_scope_flags().contains_direct_eval();
    let options = MinifierOptions { mangle: Some(mangle), compress: (!needs_variables).then_some(compress) };
    let minified = Minifier::new(options).minify(&allocator, &mut program);
    let printer = Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(minified.scoping)
        .with_private_member_mappings(minified.class_private_mappings);
    Ok(printer.build(&program).code.trim_end().to_owned())
}

/// Whether there is a `for (let … in …)`, or one with `const`.
fn has_lexical_for_in(program: &Program) -> bool {
    struct Search(bool);
    impl<'a> Visit<'a> for Search {
        fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
            self.0 |= statement.left.is_lexical_declaration();
            walk::walk_for_in_statement(self, statement);
        }
    }
    let mut search = Search(false);
    search.visit_program(program);
    search.0
}

fn parse<'a>(allocator: &'a Allocator, script: &'a str) -> Result<Program<'a>> {
    super::parse::parse(allocator, script, Goal::Classic).map_err(|fault| match fault {
        Fault::TooDeep(refusal) => refusal.into_error("the game's script", script),
        Fault::Syntax { at, message } => {
            let start = script.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
            let excerpt: String = script[start..].chars().take_while(|next| *next != '\n').take(100).collect();
            Error::build(format!("the game's script is not valid JS: {message}, in `{}`", excerpt.trim()))
        }
    })
}
