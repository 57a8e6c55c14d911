//! The one way in to the JS parser, which keeps it from running out of stack.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::nesting;
use crate::web::text::TooDeep;

/// Whatever reads a script's tree recurses, and this holds the deepest that is let through. Only the part used is paid for.
const STACK_BYTES: usize = 512 << 20;

/// How a piece of code is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Classic,
    Module,
    /// A classic script if it parses as one, else a module.
    Either,
    /// The body of an `onclick` or the like.
    Handler,
    /// Text that may not be code at all.
    Guess,
}

#[derive(Debug)]
pub enum Fault {
    TooDeep(TooDeep),
    Syntax { at: usize, message: String },
}

/// A thread on which any script can be read.
pub fn thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(STACK_BYTES)
}

pub fn parse<'a>(allocator: &'a Allocator, code: &'a str, goal: Goal) -> Result<Program<'a>, Fault> {
    parse_with(allocator, code, goal, true)
}

/// For a reader that follows values, and edits no text.
pub fn parse_without_parentheses<'a>(
    allocator: &'a Allocator,
    code: &'a str,
    goal: Goal,
) -> Result<Program<'a>, Fault> {
    parse_with(allocator, code, goal, false)
}

fn parse_with<'a>(
    allocator: &'a Allocator,
    code: &'a str,
    goal: Goal,
    preserve_parens: bool,
) -> Result<Program<'a>, Fault> {
    nesting::measure(code).map_err(Fault::TooDeep)?;
    let allow_return_outside_function = matches!(goal, Goal::Handler | Goal::Guess);
    let options = ParseOptions { allow_return_outside_function, preserve_parens, ..ParseOptions::default() };
    let parse = |source_type| Parser::new(allocator, code, source_type).with_options(options).parse();
    let mut parsed = parse(if goal == Goal::Module { SourceType::mjs() } else { SourceType::cjs() });
    if goal == Goal::Either && !parsed.errors.is_empty() {
        parsed = parse(SourceType::mjs());
    }
    let Some(error) = parsed.errors.first() else { return Ok(parsed.program) };
    let at = error.labels.iter().flatten().map(|label| label.offset()).max().unwrap_or(0);
    Err(Fault::Syntax { at, message: error.message.to_string() })
}
