//! Reads the scripts and handlers of one document as one program, since they share their globals.

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, Program, Statement};
use oxc_ast_visit::VisitMut;
use oxc_semantic::SemanticBuilder;
use oxc_span::Span;

use super::{Goal, parse, sinks};
use crate::gates::requests::Scanned;
use crate::gates::requests::scan::Scan;

/// Gives a module names of its own.
const MODULE_SCOPE: &str = "(function () {})";
/// A handler finds a name on its element and on the document before it tries the window.
const HANDLER_SCOPE: &str = "(function (event) { var open = document.open })";

/// Code that was written at `at` in a document.
pub struct Piece {
    pub at: usize,
    pub code: String,
    pub goal: Goal,
}

impl Scan<'_> {
    pub fn scripts(&mut self, document: &str, pieces: &[Piece]) -> Scanned {
        if pieces.is_empty() {
            return Ok(());
        }
        // The pieces are laid end to end, so that each place in the program belongs to one of them.
        let (mut starts, mut end) = (Vec::new(), 0);
        for piece in pieces {
            starts.push((end, document.get(piece.at..).is_some_and(|rest| rest.starts_with(&piece.code))));
            end += piece.code.len() + 1;
        }
        let place = |at: usize| {
            let index = starts.partition_point(|(start, _)| *start <= at) - 1;
            let (start, is_verbatim) = starts[index];
            pieces[index].at + if is_verbatim { at - start } else { 0 }
        };
        self.placed(place, |scan| {
            let allocator = Allocator::default();
            let mut whole = parse(&allocator, "", Goal::Classic).program;
            for (piece, &(start, _)) in pieces.iter().zip(&starts) {
                let Some(mut program) = scan.program(&allocator, &piece.code, piece.goal, start)? else { continue };
                if start > 0 {
                    Shift(start as u32).visit_program(&mut program);
                }
                whole.body.extend(match piece.goal {
                    Goal::Classic => program.body,
                    Goal::Module => enclose(&allocator, MODULE_SCOPE, program, start).body,
                    _ => enclose(&allocator, HANDLER_SCOPE, program, start).body,
                });
            }
            sinks::search(scan, &SemanticBuilder::new().build(&whole).semantic, Goal::Classic)
        })
    }
}

/// Puts `inner`, which begins at `start`, at the end of the function in `scope`.
fn enclose<'a>(allocator: &'a Allocator, scope: &'a str, inner: Program<'a>, start: usize) -> Program<'a> {
    let mut outer = parse(allocator, scope, Goal::Classic).program;
    Shift(start as u32).visit_program(&mut outer);
    if let Some(Statement::ExpressionStatement(statement)) = outer.body.first_mut()
        && let Expression::FunctionExpression(function) = &mut statement.expression
        && let Some(body) = &mut function.body
    {
        body.span = inner.span;
        body.statements.extend(inner.body);
    }
    outer
}

struct Shift(u32);

impl VisitMut<'_> for Shift {
    fn visit_span(&mut self, span: &mut Span) {
        *span = Span::new(span.start + self.0, span.end + self.0);
    }
}
