//! Takes out the branches of a template that its switches have turned off.

use oxc_ast::ast::{ConditionalExpression, Expression, IfStatement};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::{Source, range};
use crate::support::edits::Edits;
use crate::support::error::Result;

/// Leaves only the branch that is taken of each `if` and `?:` whose test is `true` or `false` itself. This is for our
/// own templates, which declare no `var` and no function in a branch.
pub fn settle_branches(template: &Source) -> Result<String> {
    template.inspect(|program, _| {
        let mut branches = Branches::default();
        branches.visit_program(program);
        branches.0.apply(&template.text)
    })
}

#[derive(Default)]
struct Branches(Edits);

impl Branches {
    fn keep(&mut self, whole: Span, part: Span) {
        self.0.remove(range(Span::new(whole.start, part.start)));
        self.0.remove(range(Span::new(part.end, whole.end)));
    }
}

impl<'a> Visit<'a> for Branches {
    fn visit_if_statement(&mut self, choice: &IfStatement<'a>) {
        let Expression::BooleanLiteral(test) = &choice.test else { return walk::walk_if_statement(self, choice) };
        match if test.value { Some(&choice.consequent) } else { choice.alternate.as_ref() } {
            Some(taken) => {
                self.keep(choice.span, taken.span());
                self.visit_statement(taken);
            }
            None => self.0.replace(range(choice.span), ";"),
        }
    }

    fn visit_conditional_expression(&mut self, choice: &ConditionalExpression<'a>) {
        let Expression::BooleanLiteral(test) = &choice.test else {
            return walk::walk_conditional_expression(self, choice);
        };
        let taken = if test.value { &choice.consequent } else { &choice.alternate };
        self.keep(choice.span, taken.span());
        self.visit_expression(taken);
    }
}

#[cfg(test)]
mod tests {
    use super::super::Kind;
    use super::*;

    #[test]
    fn only_the_branch_that_is_taken_is_left() {
        let text =
            "if (false) a(); else if (true) { b(false ? 1 : true ? 2 : 3) } else c(); if (false) d(); if (e) f()";
        assert_eq!(settle_branches(&Source::glue("t.js", Kind::Classic, text)).unwrap(), "{ b(2) } ; if (e) f()");
    }
}
