//! Puts the numbers that our JS names in the places of their names, and drops the variables that nothing uses.
//!
//! Only a local `const` is taken for a constant, and nothing is moved or worked out.

use std::collections::{HashMap, HashSet};

use oxc_allocator::Vec as ArenaVec;
use oxc_ast::ast::{Expression, IdentifierReference, ObjectProperty, Statement, VariableDeclarationKind};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{Scoping, SymbolId};
use oxc_span::Span;

use super::prune::prune;
use super::{Kind, Source, range};
use crate::support::edits::Edits;
use crate::support::error::Result;

/// Also drops dead functions, as [`prune`] does. The script's globals stay.
pub fn fold(script: &str) -> Result<String> {
    let source = |text: &str| Source::glue("the game's script", Kind::Classic, text);
    let mut script = prune(&source(script), |_| true)?;
    // One variable may be all that used another.
    while let Some(edits) = source(&script).inspect(|program, scoping| {
        let (numbers, spent, edits, keywords) = Default::default();
        let mut folder = Folder { scoping, numbers, spent, edits, keywords, is_replacing: false };
        folder.visit_program(program);
        folder.is_replacing = true;
        folder.visit_program(program);
        let can_evaluate = scoping.root_unresolved_references().contains_key("eval");
        let Folder { spent, mut edits, keywords, .. } = folder;
        spent.iter().for_each(|statement| edits.replace(range(*statement), ";"));
        // One keyword costs less than two, once all that is constant has been found.
        keywords.iter().filter(|_| spent.is_empty()).for_each(|at| edits.replace(*at..at + "const".len(), "let"));
        (!can_evaluate && spent.len() + keywords.len() > 0).then_some(edits)
    })? {
        script = edits.apply(&script);
    }
    Ok(script)
}

struct Folder<'s> {
    scoping: &'s Scoping,
    numbers: HashMap<SymbolId, f64>,
    /// The declarations that can go.
    spent: HashSet<Span>,
    /// Where each local `const` begins.
    keywords: HashSet<usize>,
    edits: Edits,
    /// A function may use a constant that is declared after it, so all are found first.
    is_replacing: bool,
}

/// Whether working it out has no effect.
fn is_idle(value: &Expression) -> bool {
    match value.without_parentheses() {
        Expression::ArrayExpression(list) => list.elements.iter().all(|own| own.as_expression().is_some_and(is_idle)),
        Expression::BinaryExpression(sum) => sum.left.is_number_literal() && sum.right.is_number_literal(),
        other => other.is_literal() || other.is_no_substitution_template(),
    }
}

impl Folder<'_> {
    fn number(&self, name: &IdentifierReference) -> Option<f64> {
        let symbol = self.scoping.get_reference(name.reference_id()).symbol_id().filter(|_| self.is_replacing)?;
        self.numbers.get(&symbol).copied()
    }
}

impl<'a> Visit<'a> for Folder<'_> {
    fn visit_statements(&mut self, statements: &ArenaVec<'a, Statement<'a>>) {
        for statement in statements {
            let Statement::VariableDeclaration(variables) = statement else { continue };
            let [variable] = &variables.declarations[..] else { continue };
            let Some(symbol) = variable.id.get_binding_identifier().map(|id| id.symbol_id()) else { continue };
            let is_const = variables.kind == VariableDeclarationKind::Const;
            let is_local = self.scoping.symbol_scope_id(symbol) != self.scoping.root_scope_id();
            let mut uses = self.scoping.get_resolved_references(symbol).peekable();
            let is_unused = uses.peek().is_none() && variables.kind != VariableDeclarationKind::Var;
            if !is_local || uses.any(|own| own.is_write()) {
                continue;
            }
            self.keywords.extend(is_const.then_some(variables.span.start as usize));
            match &variable.init {
                Some(Expression::NumericLiteral(number)) if is_const && number.value.is_finite() => {
                    self.numbers.insert(symbol, number.value);
                }
                value if is_unused && value.as_ref().is_none_or(is_idle) => {}
                _ => continue,
            }
            self.spent.insert(variables.span);
        }
        walk::walk_statements(self, statements);
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if let (true, Expression::Identifier(name)) = (property.shorthand, &property.value)
            && let Some(number) = self.number(name)
        {
            return self.edits.replace(range(property.span), format!("{}: {number}", name.name));
        }
        walk::walk_object_property(self, property);
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        if let Some(number) = self.number(name) {
            // The space keeps a dot that follows from being its own.
            self.edits.replace(range(name.span), format!("{number:?} "));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Names, minify};

    #[test]
    fn only_a_local_constant_is_replaced_and_only_an_idle_variable_dropped() {
        let script = "const PAGES = 1; (() => { show(() => ({ N, text: N.toFixed(), PAGES, size }));
            const N = 2, M = 3; const HALF = 0.5; let unused = HALF / 4; const made = make(); let size = 7; size++;
            { const N = 8; const TWO = 2; show(N, { TWO }, TWO.toFixed()) } })()";
        let expected = "const PAGES=1;(()=>{show(()=>({N:t,text:t.toFixed(),PAGES,size:i}));\
            const t=2,n=3;let r=make();let i=7;i++;show(8,{TWO:2},2 .toFixed())})();";
        assert_eq!(minify(script, Names::Shorten).unwrap(), expected);
        assert!(minify("(() => { const N = 2; eval('N') })()", Names::Shorten).unwrap().contains("const N=2"));
    }
}
