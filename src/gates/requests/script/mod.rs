//! Requests in JavaScript.

mod elements;
mod escape;
mod globals;
mod nesting;
mod sinks;
mod values;

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

use super::Scanned;
use super::scan::{Excuse, HOLE, Scan};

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
    pub fn script(&mut self, code: &str, goal: Goal) -> Scanned {
        nesting::measure(code)?;
        let allocator = Allocator::default();
        let parse = |is_module: bool| {
            let options = ParseOptions {
                allow_return_outside_function: matches!(goal, Goal::Handler | Goal::Guess),
                preserve_parens: false,
                ..ParseOptions::default()
            };
            let source_type = if is_module { SourceType::mjs() } else { SourceType::cjs() };
            Parser::new(&allocator, code, source_type).with_options(options).parse()
        };
        let mut parsed = parse(goal == Goal::Module);
        if goal == Goal::Either && !parsed.errors.is_empty() {
            parsed = parse(true);
        }
        if let Some(error) = parsed.errors.first() {
            if goal != Goal::Guess && !code.contains(HOLE) {
                let at = error.labels.iter().flatten().next().map_or(0, |label| label.offset());
                let what = format!("a script that cannot be parsed ({})", error.message);
                self.report(at, &what, None, "mend its syntax, so that it can be checked", Excuse::None);
            }
            return Ok(());
        }
        let semantic = SemanticBuilder::new().build(&parsed.program).semantic;
        sinks::search(self, &semantic, goal)
    }
}
