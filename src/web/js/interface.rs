//! What one script imports and exports, and each place in it that linking must change.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use oxc_ast::ast::{
    ArrowFunctionExpression, AwaitExpression, BinaryOperator, Declaration, ExportDefaultDeclaration,
    ExportDefaultDeclarationKind, ExportNamedDeclaration, Expression, ForOfStatement, Function, IdentifierReference,
    ImportDeclaration, ImportDeclarationSpecifier, ImportExpression, MetaProperty, NewExpression, ObjectProperty,
    Program, Statement, StringLiteral,
};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{ScopeFlags, Scoping};
use oxc_span::{GetSpan, Span};

use super::marks::PREFIX;
use super::{Source, range};
use crate::support::edits::Edits;
use crate::support::error::Result;
use crate::web::address::HOLE;

/// Stands for a module's whole namespace, where the name of one export would.
pub const NAMESPACE: &str = "*";
/// The default export. No module can have a variable of this name, so it also stands for one that has no name.
pub const DEFAULT: &str = "default";

/// One `import`, or `export … from`.
#[derive(Clone, Debug)]
pub struct Request {
    /// That of an `import()` may have holes.
    pub specifier: String,
    pub offset: usize,
    /// The exports that it asks for by name.
    pub names: Vec<String>,
    /// Where it stands, if it is a call of `import()`.
    pub call: Option<Range<usize>>,
}

/// What a script imports.
pub fn requests(source: &Source) -> Result<Vec<Request>> {
    Interface::read(source).map(|interface| interface.requests)
}

/// What a name of the module stands for.
#[derive(Clone, Debug)]
pub enum Binding {
    Own(String),
    /// An export of the module that this request names.
    Imported(usize, String),
}

/// A place where one of the module's imports stands.
pub struct ImportUse {
    pub range: Range<usize>,
    pub name: String,
    /// As in `{ name }`, where it is a key too.
    pub is_shorthand: bool,
    /// As in `new name.Part()`, where a call could not stand without brackets.
    pub follows_new: bool,
    pub is_written: bool,
}

#[derive(Default)]
pub struct Interface {
    pub requests: Vec<Request>,
    pub imports: BTreeMap<String, Binding>,
    pub exports: BTreeMap<String, Binding>,
    /// The requests of `export * from`.
    pub stars: Vec<usize>,
    pub mentions: Vec<ImportUse>,
    /// The places of `import.meta`.
    pub metas: Vec<Range<usize>>,
    /// The top-level functions that nothing replaces.
    pub constant_functions: BTreeSet<String>,
    /// The top-level names: where each is declared, and whether another classic script may declare it again.
    pub globals: Vec<(String, usize, bool)>,
    /// Whether it has an `await` at its top level.
    pub awaits: bool,
    pub has_eval: bool,
    /// Takes out what only a whole file may hold.
    pub edits: Edits,
}

impl Interface {
    pub fn read(source: &Source) -> Result<Self> {
        source.inspect(|program, scoping| {
            let mut reader = InterfaceReader {
                interface: Self::default(),
                scoping,
                shorthands: HashSet::new(),
                after_new: HashSet::new(),
                functions_open: 0,
            };
            reader.read(program);
            reader.interface
        })
    }
}

struct InterfaceReader<'s> {
    interface: Interface,
    scoping: &'s Scoping,
    shorthands: HashSet<u32>,
    after_new: HashSet<u32>,
    functions_open: usize,
}

impl InterfaceReader<'_> {
    fn read(&mut self, program: &Program) {
        if let Some(hashbang) = &program.hashbang {
            self.interface.edits.remove(range(hashbang.span));
        }
        for statement in &program.body {
            match statement {
                Statement::ImportDeclaration(import) => self.import(import),
                Statement::ExportNamedDeclaration(export) => self.export(export),
                Statement::ExportDefaultDeclaration(export) => self.export_default(export),
                Statement::ExportAllDeclaration(export) => {
                    let request = self.request(&export.source, export.span);
                    match &export.exported {
                        Some(name) => {
                            let binding = self.imported(request, NAMESPACE);
                            self.interface.exports.insert(name.name().into(), binding);
                        }
                        None => self.interface.stars.push(request),
                    }
                }
                _ => {}
            }
        }
        for symbol in self.scoping.iter_bindings_in(self.scoping.root_scope_id()) {
            let flags = self.scoping.symbol_flags(symbol);
            let may_repeat = flags.is_function() || flags.is_function_scoped_declaration();
            let name = self.scoping.symbol_name(symbol).to_owned();
            if flags.is_function() && !self.scoping.symbol_is_mutated(symbol) {
                self.interface.constant_functions.insert(name.clone());
            }
            self.interface.globals.push((name, self.scoping.symbol_span(symbol).start as usize, may_repeat));
        }
        self.interface.globals.sort();
        self.interface.has_eval = self.scoping.root_unresolved_references().contains_key("eval");
        self.visit_program(program);
    }

    fn request(&mut self, specifier: &StringLiteral, statement: Span) -> usize {
        self.interface.edits.replace(range(statement), ";");
        let (specifier, offset) = (specifier.value.into(), specifier.span.start as usize);
        self.interface.requests.push(Request { specifier, offset, names: Vec::new(), call: None });
        self.interface.requests.len() - 1
    }

    fn imported(&mut self, request: usize, name: &str) -> Binding {
        if name != NAMESPACE {
            self.interface.requests[request].names.push(name.to_owned());
        }
        Binding::Imported(request, name.to_owned())
    }

    fn import(&mut self, import: &ImportDeclaration) {
        let request = self.request(&import.source, import.span);
        for specifier in import.specifiers.iter().flatten() {
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.name().as_str(),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => DEFAULT,
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => NAMESPACE,
            };
            let binding = self.imported(request, name);
            self.interface.imports.insert(specifier.local().name.into(), binding);
        }
    }

    fn export(&mut self, export: &ExportNamedDeclaration) {
        if let Some(declaration) = &export.declaration {
            self.interface.edits.replace(export.span.start as usize..declaration.span().start as usize, ";");
            let names = match declaration {
                Declaration::VariableDeclaration(variables) => {
                    variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers()).collect()
                }
                other => Vec::from_iter(other.id()),
            };
            self.interface.exports.extend(names.iter().map(|id| (id.name.into(), Binding::Own(id.name.into()))));
            return;
        }
        self.interface.edits.replace(range(export.span), ";");
        let request = export.source.as_ref().map(|source| self.request(source, export.span));
        for specifier in &export.specifiers {
            let name = specifier.local.name();
            let binding = request.map_or_else(|| Binding::Own(name.into()), |request| self.imported(request, &name));
            self.interface.exports.insert(specifier.exported.name().into(), binding);
        }
    }

    fn export_default(&mut self, export: &ExportDefaultDeclaration) {
        let id = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
            ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
            _ => None,
        };
        let (start, value) = (export.span.start as usize, range(export.declaration.span()));
        if id.is_some() {
            self.interface.edits.replace(start..value.start, ";");
        } else {
            // As a property's value, a function or a class gets the name that it has in a browser.
            self.interface.edits.replace(start..value.start, format!(";const {PREFIX}{DEFAULT} = {{ {DEFAULT}: "));
            self.interface.edits.insert(value.end, format!(" }}.{DEFAULT};"));
        }
        self.interface.exports.insert(DEFAULT.to_owned(), Binding::Own(id.map_or(DEFAULT, |id| &id.name).to_owned()));
    }
}

impl<'a> Visit<'a> for InterfaceReader<'_> {
    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        let Some(reference) = name.reference_id.get().map(|id| self.scoping.get_reference(id)) else { return };
        if reference.symbol_id().is_some_and(|symbol| self.scoping.symbol_flags(symbol).is_import()) {
            self.interface.mentions.push(ImportUse {
                range: range(name.span),
                name: name.name.into(),
                is_shorthand: self.shorthands.contains(&name.span.start),
                follows_new: self.after_new.contains(&name.span.start),
                is_written: reference.is_write(),
            });
        }
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.shorthands.extend(property.shorthand.then_some(property.span.start));
        walk::walk_object_property(self, property);
    }

    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        self.after_new.insert(new.callee.span().start);
        walk::walk_new_expression(self, new);
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        self.functions_open += 1;
        walk::walk_function(self, function, flags);
        self.functions_open -= 1;
    }

    fn visit_arrow_function_expression(&mut self, function: &ArrowFunctionExpression<'a>) {
        self.functions_open += 1;
        walk::walk_arrow_function_expression(self, function);
        self.functions_open -= 1;
    }

    fn visit_await_expression(&mut self, wait: &AwaitExpression<'a>) {
        self.interface.awaits |= self.functions_open == 0;
        walk::walk_await_expression(self, wait);
    }

    fn visit_for_of_statement(&mut self, each: &ForOfStatement<'a>) {
        self.interface.awaits |= each.r#await && self.functions_open == 0;
        walk::walk_for_of_statement(self, each);
    }

    fn visit_meta_property(&mut self, meta: &MetaProperty<'a>) {
        self.interface.metas.extend((meta.meta.name == "import").then(|| range(meta.span)));
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        let mut specifier = with_holes(&import.source);
        // A query that is computed only keeps a cache out of the way.
        if let Some(query) = specifier.find('?').filter(|query| specifier[*query..].contains(HOLE)) {
            specifier.truncate(query);
        }
        let (offset, call) = (import.span.start as usize, Some(range(import.span)));
        self.interface.requests.push(Request { specifier, offset, names: Vec::new(), call });
        walk::walk_import_expression(self, import);
    }
}

/// The string that an expression spells out.
fn with_holes(expression: &Expression) -> String {
    match expression.without_parentheses() {
        Expression::StringLiteral(literal) => literal.value.into(),
        Expression::TemplateLiteral(template) => {
            let parts: Vec<_> =
                template.quasis.iter().map(|part| part.value.cooked.as_deref().unwrap_or_default()).collect();
            parts.join(&HOLE.to_string())
        }
        Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
            with_holes(&sum.left) + &with_holes(&sum.right)
        }
        _ => HOLE.into(),
    }
}
