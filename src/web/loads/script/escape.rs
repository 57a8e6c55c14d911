//! Network functions that are not called where they are named, but passed on to code that cannot be followed.

use oxc_ast::AstKind;
use oxc_ast::ast::{AssignmentTarget, BindingPatternKind, Expression, IdentifierReference, LogicalOperator};
use oxc_semantic::{AstNode, SymbolId};
use oxc_span::GetSpan;

use super::globals::{always_connects, is_watched, url_function};
use super::sinks::SinkSearch;
use super::values::BrowserValue;
use crate::web::loads::{Target, Use};

impl<'a> SinkSearch<'_, '_, 'a> {
    pub(super) fn is_read(&self, name: &IdentifierReference) -> bool {
        self.semantic.scoping().get_reference(name.reference_id()).is_read()
    }

    /// A network function that is handed to other code may be called with anything.
    pub(super) fn mention(&mut self, node: &AstNode<'a>, value: Option<BrowserValue>) {
        if let Some(BrowserValue::Global(path)) = value
            && is_watched(&path)
            && self.escapes(node, &path)
        {
            self.handed_on(node.span().start as usize, &path);
        }
    }

    pub(super) fn handed_on(&mut self, at: usize, path: &str) {
        let usage = match url_function(path) {
            Some(Use::Media) => return,
            Some(usage) => usage,
            None if path == "XMLHttpRequest" => Use::Fetch,
            None if always_connects(path) => Use::Peer,
            None => return,
        };
        self.by(path);
        self.reader.note(at, &format!("{path}, handed on to other code"), usage, Target::Computed);
    }

    /// Whether a value goes anywhere but into a call, a test, or a variable whose uses are seen.
    fn escapes(&self, node: &AstNode<'a>, path: &str) -> bool {
        let is_used = |symbol: SymbolId| self.semantic.symbol_references(symbol).any(|reference| reference.is_read());
        let mut span = node.span();
        let mut is_bound = false;
        for parent in self.semantic.nodes().ancestor_kinds(node.id()) {
            match parent {
                AstKind::CallExpression(call) if is_bound && call.callee.span() == span => is_bound = false,
                AstKind::CallExpression(call) => {
                    return call.callee.span() != span && !call.callee.is_specific_id("Boolean");
                }
                AstKind::NewExpression(new) => return new.callee.span() != span,
                AstKind::StaticMemberExpression(member) => match member.property.name.as_str() {
                    "bind" => is_bound = true,
                    name => return name == "apply",
                },
                AstKind::LogicalExpression(both)
                    if both.operator == LogicalOperator::And
                        && (both.left.span() == span || (!is_bound && self.is_other_feature(&both.left, path))) =>
                {
                    return false;
                }
                AstKind::ConditionalExpression(choice) if choice.test.span() == span => return false,
                AstKind::Argument(_)
                | AstKind::LogicalExpression(_)
                | AstKind::ConditionalExpression(_)
                | AstKind::SequenceExpression(_)
                | AstKind::ChainExpression(_) => {}
                AstKind::VariableDeclarator(declarator) => {
                    return matches!(&declarator.id.kind, BindingPatternKind::BindingIdentifier(name) if !is_used(name.symbol_id()));
                }
                AstKind::AssignmentExpression(assignment) => match &assignment.left {
                    left if left.span() == span => return false,
                    AssignmentTarget::AssignmentTargetIdentifier(name)
                        if self.values.sources.symbol(name).is_some_and(is_used) => {}
                    _ => return true,
                },
                AstKind::UnaryExpression(_)
                | AstKind::BinaryExpression(_)
                | AstKind::IfStatement(_)
                | AstKind::WhileStatement(_)
                | AstKind::DoWhileStatement(_)
                | AstKind::ForStatement(_)
                | AstKind::ExpressionStatement(_) => {
                    return matches!(parent, AstKind::ExpressionStatement(_)) && self.is_arrow_result(node, span);
                }
                _ => return true,
            }
            span = parent.span();
        }
        true
    }

    /// `window.Blob && window.Worker` tests for two features, while `window.fetch && fetch` guards the use of one.
    fn is_other_feature(&self, left: &'a Expression<'a>, path: &str) -> bool {
        matches!(self.values.value_of(left), Some(BrowserValue::Global(other)) if !path.starts_with(&other))
    }

    /// The body of `() => fetch` is held as a statement, though its value is returned.
    fn is_arrow_result(&self, node: &AstNode<'a>, span: oxc_span::Span) -> bool {
        let mut ancestors = self.semantic.nodes().ancestor_kinds(node.id());
        let arrow = ancestors.find_map(|kind| kind.as_arrow_function_expression());
        arrow.and_then(|arrow| arrow.get_expression()).is_some_and(|body| body.span() == span)
    }
}
