//! What one script imports and exports, and each place in it that linking must change.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use oxc_allocator::Vec as ArenaVec;
use oxc_ast::ast::{
    ArrowFunctionExpression, AwaitExpression, BinaryOperator, CallExpression, Declaration, ExportDefaultDeclaration,
    ExportDefaultDeclarationKind, ExportNamedDeclaration, Expression, ForOfStatement, Function, IdentifierReference,
    ImportDeclaration, ImportDeclarationSpecifier, ImportExpression, MetaProperty, ObjectProperty, Program, Statement,
    StaticMemberExpression, StringLiteral,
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
    pub call: Option<Call>,
}

/// A call of `import()`.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub range: Range<usize>,
    /// Whether any of its specifier, even the query, is only known as the page runs.
    pub is_computed: bool,
    pub has_options: bool,
}

impl Request {
    pub fn is_computed(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.is_computed)
    }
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
    /// As in `{ name }`, where it is a key too.
    pub is_shorthand: bool,
    pub is_written: bool,
}

#[derive(Default)]
pub struct Interface {
    pub requests: Vec<Request>,
    pub imports: BTreeMap<String, Binding>,
    pub exports: BTreeMap<String, Binding>,
    /// The requests of `export * from`.
    pub stars: Vec<usize>,
    pub mentions: BTreeMap<String, Vec<ImportUse>>,
    /// The places of `import.meta`.
    pub metas: Vec<Range<usize>>,
    /// Whether it may call `import.meta.resolve`.
    pub may_resolve: bool,
    /// The top-level names that may be given another value once the module has run.
    pub variables: BTreeSet<String>,
    /// The top-level functions that nothing replaces.
    pub constant_functions: BTreeSet<String>,
    /// The top-level names: where each is declared, and whether another classic script may declare it again.
    pub globals: Vec<(String, usize, bool)>,
    /// Whether it has an `await` at its top level.
    pub awaits: bool,
    /// The calls of `eval` that see its names.
    pub evals: Vec<Range<usize>>,
    /// Takes out what only a whole file may hold.
    pub edits: Edits,
    /// Statements that must run as the module is set up.
    pub setup: String,
    /// Where the statements of a block begin that an expression opens.
    openings: HashSet<usize>,
}

impl Interface {
    pub fn read(source: &Source) -> Result<Self> {
        source.inspect(|program, scoping| {
            let mut reader = InterfaceReader {
                interface: Self::default(),
                scoping,
                shorthands: HashSet::new(),
                plain_metas: 0,
                functions_open: 0,
            };
            reader.read(program);
            reader.interface
        })
    }

    /// What must stand ahead of a bracket at `offset`, so that it does not join the line before.
    pub fn separator(&self, offset: usize) -> &'static str {
        if self.openings.contains(&offset) { ";" } else { "" }
    }

    pub fn in_brackets(&self, offset: usize, expression: &str) -> String {
        format!("{}({expression})", self.separator(offset))
    }
}

struct InterfaceReader<'s> {
    interface: Interface,
    scoping: &'s Scoping,
    shorthands: HashSet<u32>,
    /// How often `import.meta` is only asked for a property other than `resolve`.
    plain_metas: usize,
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
        self.visit_program(program);
        self.interface.may_resolve = self.interface.metas.len() > self.plain_metas;
        for symbol in self.scoping.iter_bindings_in(self.scoping.root_scope_id()) {
            let flags = self.scoping.symbol_flags(symbol);
            let may_repeat = flags.is_function() || flags.is_function_scoped_declaration();
            let name = self.scoping.symbol_name(symbol).to_owned();
            let is_open_to_eval = !self.interface.evals.is_empty() && flags.is_variable() && !flags.is_const_variable();
            if self.scoping.symbol_is_mutated(symbol) || is_open_to_eval {
                self.interface.variables.insert(name.clone());
            } else if flags.is_function() {
                self.interface.constant_functions.insert(name.clone());
            }
            self.interface.globals.push((name, self.scoping.symbol_span(symbol).start as usize, may_repeat));
        }
        self.interface.globals.sort();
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
        } else if let ExportDefaultDeclarationKind::FunctionDeclaration(function) = &export.declaration {
            // Only a declaration is hoisted, and that needs a name.
            self.interface.edits.replace(start..value.start, ";");
            self.interface.edits.insert(function.params.span.start as usize, format!(" {PREFIX}{DEFAULT}"));
            self.interface.setup = format!("{PREFIX}nameDefault({PREFIX}{DEFAULT});\n");
            self.interface.constant_functions.insert(DEFAULT.to_owned());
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
            self.interface.mentions.entry(name.name.into()).or_default().push(ImportUse {
                range: range(name.span),
                is_shorthand: self.shorthands.contains(&name.span.start),
                is_written: reference.is_write(),
            });
        }
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.shorthands.extend(property.shorthand.then_some(property.span.start));
        walk::walk_object_property(self, property);
    }

    fn visit_statements(&mut self, statements: &ArenaVec<'a, Statement<'a>>) {
        let openings = statements.iter().filter(|own| matches!(own, Statement::ExpressionStatement(_)));
        self.interface.openings.extend(openings.map(|statement| statement.span().start as usize));
        walk::walk_statements(self, statements);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.interface.evals.extend(call.callee.is_specific_id("eval").then(|| range(call.span)));
        walk::walk_call_expression(self, call);
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        let is_of_meta = matches!(&member.object, Expression::MetaProperty(meta) if meta.meta.name == "import");
        self.plain_metas += usize::from(is_of_meta && member.property.name != "resolve");
        walk::walk_static_member_expression(self, member);
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        self.functions_open += 1;
        walk::walk_function(self, function, flags);
        self.functions_open -= 1;
    }

    fn visit_arrow_function_expression(&mut self, function: &ArrowFunctionExpression<'a>) {
        self.functions_open += 1;
        walk::walk_arrow_function_expression(self, function);
        if function.expression {
            self.interface.openings.remove(&(function.body.statements[0].span().start as usize));
        }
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
        let is_computed = specifier.contains(HOLE);
        // Whatever its query turns out to be, the file is known.
        if let Some(query) = specifier.find('?').filter(|query| specifier[*query..].contains(HOLE)) {
            specifier.truncate(query);
        }
        let call = Some(Call { range: range(import.span), is_computed, has_options: import.options.is_some() });
        let offset = import.span.start as usize;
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
