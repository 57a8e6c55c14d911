//! Requests in JavaScript.

mod elements;
mod escape;
mod forms;
mod globals;
mod nesting;
mod sinks;
mod sources;
mod texts;
mod together;
mod values;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

pub use self::together::Piece;
use super::scan::{Excuse, HOLE, Scan};
use super::{Refusal, Scanned};

/// How a piece of code is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Classic,
    Module,
    /// A classic script if it parses as one, else a module.
    Either,
    /// The body of an `onclick` or the like.
    Handler,
    /// Text that may not be code at all, and is no finding if it does not parse.
    Guess,
}

impl Scan<'_> {
    /// Reads a script on its own.
    pub fn script(&mut self, code: &str, goal: Goal) -> Scanned {
        let allocator = Allocator::default();
        let Some(program) = self.program(&allocator, code, goal, 0)? else { return Ok(()) };
        sinks::search(self, &SemanticBuilder::new().build(&program).semantic, goal)
    }

    /// `None` where `code`, which begins at `start`, does not parse.
    fn program<'a>(
        &mut self,
        allocator: &'a Allocator,
        code: &'a str,
        goal: Goal,
        start: usize,
    ) -> Result<Option<Program<'a>>, Refusal> {
        nesting::measure(code).map_err(|refusal| Refusal { at: start + refusal.at, ..refusal })?;
        let mut parsed = parse(allocator, code, goal);
        if goal == Goal::Either && !parsed.errors.is_empty() {
            parsed = parse(allocator, code, Goal::Module);
        }
        let Some(error) = parsed.errors.first() else { return Ok(Some(parsed.program)) };
        if goal != Goal::Guess && !code.contains(HOLE) {
            let at = start + error.labels.iter().flatten().next().map_or(0, |label| label.offset());
            let what = format!("a script that cannot be parsed ({})", error.message);
            self.report(at, &what, None, "mend its syntax, so that it can be checked", Excuse::None);
        }
        Ok(None)
    }
}

fn parse<'a>(allocator: &'a Allocator, code: &'a str, goal: Goal) -> ParserReturn<'a> {
    let options = ParseOptions {
        allow_return_outside_function: matches!(goal, Goal::Handler | Goal::Guess),
        preserve_parens: false,
        ..ParseOptions::default()
    };
    let source_type = if goal == Goal::Module { SourceType::mjs() } else { SourceType::cjs() };
    Parser::new(allocator, code, source_type).with_options(options).parse()
}
