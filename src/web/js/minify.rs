//! Minifies our own JS and an engine's glue: local names are shortened, and spaces, comments and dead code go.
//!
//! oxc's compressor is left out. In version 0.95 it changes what some code does, and its faulty rules have no switch: it
//! takes a global `let` for a constant, moves a call past an assignment's target, and folds `indexOf` by bytes.

use oxc_allocator::{Allocator, Vec as ArenaVec};
use oxc_ast::ast::Statement;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{MangleOptions, MangleOptionsKeepNames, Minifier, MinifierOptions};

use super::{Goal, constants, parse_without_parentheses};
use crate::support::error::Result;

/// What becomes of the names that code can see, as the `name` of a function or a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    Shorten,
    /// For glue beside code that may read them.
    KeepVisible,
}

/// Minifies a classic script. Its top-level names are the page's globals, and stay.
pub fn minify(script: &str, names: Names) -> Result<String> {
    let script = constants::fold(script)?;
    let allocator = Allocator::default();
    let mut program = parse_without_parentheses(&allocator, &script, Goal::Classic).expect("pruning has parsed it");
    Tidy.visit_program(&mut program);
    let keep_names = match names {
        Names::Shorten => MangleOptionsKeepNames::all_false(),
        Names::KeepVisible => MangleOptionsKeepNames::all_true(),
    };
    let mangle = Some(MangleOptions { keep_names, ..MangleOptions::default() });
    let minified = Minifier::new(MinifierOptions { mangle, compress: None }).minify(&allocator, &mut program);
    let printer = Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(minified.scoping)
        .with_private_member_mappings(minified.class_private_mappings);
    Ok(printer.build(&program).code.trim_end().to_owned())
}

/// Linking and pruning leave an empty statement in the place of each that they remove, and the block of a branch that they
/// have settled.
struct Tidy;

impl<'a> VisitMut<'a> for Tidy {
    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        walk_mut::walk_statement(self, statement);
        if let Statement::BlockStatement(block) = statement
            && let [Statement::ExpressionStatement(_)] = &block.body[..]
        {
            *statement = block.body.remove(0);
        }
    }

    fn visit_statements(&mut self, statements: &mut ArenaVec<'a, Statement<'a>>) {
        statements.retain(|statement| !matches!(statement, Statement::EmptyStatement(_)));
        walk_mut::walk_statements(self, statements);
        let declares_nothing = |own: &Statement| matches!(own, Statement::ExpressionStatement(_));
        for at in (0..statements.len()).rev() {
            if let Statement::BlockStatement(block) = &mut statements[at]
                && block.body.iter().all(declares_nothing)
            {
                let inner = Vec::from_iter(block.body.drain(..));
                statements.splice(at..=at, inner);
            }
        }
    }
}
