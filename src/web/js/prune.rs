//! Drops functions that nothing can call, so that dead code neither ships nor counts as use of the network.
//!
//! A function whose text a script could read keeps all that is in it, since a worker may be made from that text.

use std::collections::{HashMap, HashSet};

use oxc_ast::ast::{
    AssignmentTarget, CallExpression, Expression, Function, FunctionBody, IdentifierReference, Statement,
    VariableDeclarationKind,
};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{ScopeFlags, Scoping, SymbolId};
use oxc_span::{GetSpan, Span};

use super::marks::{MODULE, PREFIX};
use super::{Source, Survey, range};
use crate::support::edits::Edits;
use crate::support::error::Result;

/// Drops each function declaration that no live code names. `is_wanted` saves globals that are reached from elsewhere.
pub fn prune(source: &Source, is_wanted: impl Fn(&str) -> bool) -> Result<String> {
    source.inspect(|program, scoping| {
        let (inside, in_scope, functions, named_by, unreadable) = Default::default();
        let mut calls = Calls { scoping, inside, in_scope, functions, named_by, unreadable, is_readable: false };
        calls.visit_program(program);

        let globals = scoping.iter_bindings_in(scoping.root_scope_id());
        let mut pending: Vec<_> = globals.filter(|global| is_wanted(scoping.symbol_name(*global))).collect();
        pending.extend(calls.named_by.remove(&None).unwrap_or_default());
        let mut live = HashSet::new();
        while let Some(symbol) = pending.pop() {
            live.insert(symbol);
            pending.extend(calls.named_by.remove(&Some(symbol)).unwrap_or_default());
        }

        let mut edits = Edits::default();
        for (_, span) in calls.functions.into_iter().filter(|(symbol, _)| !live.contains(symbol)) {
            edits.replace(range(span), ";");
        }
        edits.apply(&source.text)
    })
}

/// As [`prune`], for a script whose globals no other reaches.
pub fn prune_alone(source: &Source) -> Result<String> {
    let survey = Survey::of(source)?;
    prune(source, |name| survey.global_members.contains(name) || survey.strings.contains(name))
}

/// Puts `text` in the place of the top-level function `name`, if there is one.
pub fn replace_function(source: &Source, name: &str, text: &str) -> Result<String> {
    source.inspect(|program, _| {
        let mut edits = Edits::default();
        for statement in &program.body {
            if let Statement::FunctionDeclaration(function) = statement
                && function.name().is_some_and(|own| own == name)
            {
                edits.replace(range(function.span), text);
            }
        }
        edits.apply(&source.text)
    })
}

fn is_of_linker(value: &Expression) -> bool {
    matches!(value, Expression::Identifier(id) if id.name.starts_with(PREFIX))
}

struct Calls<'s> {
    scoping: &'s Scoping,
    /// The innermost declared function around the place that is being visited.
    inside: Option<SymbolId>,
    /// The local functions that an `eval` at that place could call.
    in_scope: Vec<SymbolId>,
    functions: Vec<(SymbolId, Span)>,
    named_by: HashMap<Option<SymbolId>, Vec<SymbolId>>,
    /// The bodies of the functions that no script gets hold of: modules, and those that are called where they stand.
    unreadable: HashSet<Span>,
    /// Whether the place that is being visited lies in any other function.
    is_readable: bool,
}

impl Calls<'_> {
    /// What the linker declares counts as a function too: an export is dead where no live code reads its link.
    fn declared_by(&self, statement: &Statement) -> Option<SymbolId> {
        match statement {
            Statement::FunctionDeclaration(function) => function.id.as_ref().map(|id| id.symbol_id()),
            Statement::VariableDeclaration(variables) if let [variable] = &variables.declarations[..] => {
                let id = variable.id.get_binding_identifier()?;
                let is_idle = match &variable.init {
                    None => id.name.starts_with(PREFIX),
                    Some(value) if value.is_function() => variables.kind == VariableDeclarationKind::Const,
                    Some(Expression::CallExpression(call)) => is_of_linker(&call.callee),
                    Some(value) => is_of_linker(value),
                };
                is_idle.then(|| id.symbol_id())
            }
            Statement::ExpressionStatement(statement)
                if let Expression::AssignmentExpression(export) = &statement.expression
                    && let AssignmentTarget::AssignmentTargetIdentifier(link) = &export.left
                    && link.name.starts_with(PREFIX) =>
            {
                self.scoping.get_reference(link.reference_id()).symbol_id()
            }
            _ => None,
        }
    }

    /// A function inside a block is left alone: in a sloppy script it is also a variable of the scope around it.
    fn visit_top_of_scope(&mut self, statements: &[Statement]) {
        for statement in statements {
            let around = self.inside;
            if let Some(symbol) = self.declared_by(statement) {
                self.inside = Some(symbol);
                self.functions.push((symbol, statement.span()));
            }
            walk::walk_statement(self, statement);
            self.inside = around;
        }
    }
}

impl<'a> Visit<'a> for Calls<'_> {
    fn visit_program(&mut self, program: &oxc_ast::ast::Program<'a>) {
        self.visit_top_of_scope(&program.body);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.unreadable.extend(match call.callee.without_parentheses() {
            Expression::ArrowFunctionExpression(function) => Some(function.body.span),
            Expression::FunctionExpression(function) if function.id.is_none() => {
                function.body.as_ref().map(|body| body.span)
            }
            _ => None,
        });
        walk::walk_call_expression(self, call);
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        let is_module = function.name().is_some_and(|name| name == MODULE);
        self.unreadable.extend(function.body.as_ref().filter(|_| is_module).map(|body| body.span));
        walk::walk_function(self, function, flags);
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        if self.is_readable || !self.unreadable.contains(&body.span) {
            let around = std::mem::replace(&mut self.is_readable, true);
            walk::walk_function_body(self, body);
            self.is_readable = around;
            return;
        }
        let outer = self.in_scope.len();
        let declared: Vec<_> = body.statements.iter().filter_map(|statement| self.declared_by(statement)).collect();
        self.in_scope.extend(declared);
        self.visit_top_of_scope(&body.statements);
        self.in_scope.truncate(outer);
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        let symbol = self.scoping.get_reference(name.reference_id()).symbol_id();
        let named = self.named_by.entry(self.inside).or_default();
        named.extend(symbol);
        if name.name == "eval" {
            named.extend(&self.in_scope);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Kind;
    use super::*;

    #[test]
    fn only_functions_that_live_code_reaches_are_kept() {
        let text = "function a() { b() } function b() {} a(); (() => { function inner() { fetch() } const other = () => open() })()
            function ping() { pong() } function pong() { ping(); new WebSocket }
            function clicked() { helper() } function helper() {}";
        let pruned = prune(&Source::glue("t.js", Kind::Classic, text), |name| name == "clicked").unwrap();
        let survey = Survey::of(&Source::glue("t.js", Kind::Classic, pruned)).unwrap();
        assert_eq!(Vec::from_iter(survey.declared), ["a", "b", "clicked", "helper"]);
        assert!(survey.free.is_empty(), "{:?}", survey.free);
    }

    #[test]
    fn a_function_whose_text_can_be_read_stays_whole() {
        let text = "start(`(${work})`); function work() { function onmessage() {} (() => { function inner() {} })() }";
        assert_eq!(prune(&Source::glue("t.js", Kind::Classic, text), |_| false).unwrap(), text);
    }
}
