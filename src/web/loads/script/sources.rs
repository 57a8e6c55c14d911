//! An index of what each variable and field is given: by declarations, assignments, loops, and the calls and callbacks
//! that can be followed.

use std::borrow::Cow;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, AssignmentExpression, AssignmentOperator, AssignmentTarget, BindingPattern, BindingPatternKind,
    CallExpression, Class, ClassElement, Expression, ForStatementLeft, FormalParameters, IdentifierReference,
    MemberExpression,
};
use oxc_semantic::{AstNode, ScopeId, Semantic, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::{FxHashMap, FxHashSet};

/// How far a name is followed through other names.
pub const LONGEST_TRAIL: usize = 32;

const COMMON_METHODS: &str = "get set has add delete apply bind open send write append replace split join concat test exec \
                              match includes indexOf log warn error on emit resolve reject catch parse";

/// A way from a value to a part of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step<'a> {
    Key(Cow<'a, str>),
    /// Any item of an array, or any value of an object.
    Item,
}

impl<'a> Step<'a> {
    pub fn of(member: &'a MemberExpression<'a>) -> Self {
        match member {
            MemberExpression::PrivateFieldExpression(private) => Self::Key(private.field.name.as_str().into()),
            MemberExpression::ComputedMemberExpression(computed)
                if let Expression::NumericLiteral(index) = &computed.expression =>
            {
                Self::Key(index.value.to_string().into())
            }
            _ => member.static_property_name().map_or(Self::Item, |name| Self::Key(name.into())),
        }
    }
}

/// What a field is set on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Variable(SymbolId),
    /// The `this` of a class, of a function outside one, or of the script.
    This(ScopeId),
}

/// One value that a variable or a field is given: the part of `value` that `steps` lead to.
#[derive(Clone)]
pub struct ValueSource<'a> {
    pub value: &'a Expression<'a>,
    pub steps: Vec<Step<'a>>,
    pub is_appended: bool,
    /// Where in the text the variable has it from.
    pub from: u32,
    /// For an assignment that always runs, the end of its block; else 0.
    pub holds_until: u32,
    /// Assigned by an inner function, which may run at any time.
    pub is_remote: bool,
}

impl<'a> ValueSource<'a> {
    fn new(value: &'a Expression<'a>, steps: &[Step<'a>]) -> Self {
        Self { value, steps: steps.to_vec(), is_appended: false, from: 0, holds_until: 0, is_remote: false }
    }
}

/// A function of the script's own.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    parameters: &'a FormalParameters<'a>,
    pub scope: ScopeId,
}

impl<'a> Function<'a> {
    fn of(function: &'a oxc_ast::ast::Function<'a>) -> Self {
        Self { parameters: &function.params, scope: function.scope_id() }
    }
}

pub struct Sources<'s, 'a> {
    pub semantic: &'s Semantic<'a>,
    /// By symbol, each in the order of the text.
    variables: Vec<Vec<ValueSource<'a>>>,
    pub fields: FxHashMap<(Owner, Step<'a>), Vec<ValueSource<'a>>>,
    /// The fields that are set on something other than `this`.
    pub set_from_outside: FxHashSet<Step<'a>>,
    pub results: FxHashMap<ScopeId, Vec<&'a Expression<'a>>>,
    /// Whose each `this` is, by its place.
    pub this_scopes: FxHashMap<u32, ScopeId>,
    /// The `this` of the functions whose every call is seen; `None` for a plain call.
    pub receivers: FxHashMap<ScopeId, Option<&'a Expression<'a>>>,
    /// The parameters of those functions.
    pub closed: FxHashSet<SymbolId>,
    /// The script's own methods, by name. `None` where the function is not known, or several have the name.
    pub methods: FxHashMap<Cow<'a, str>, Option<Function<'a>>>,
    /// How often each pattern was given a value, by its place.
    walks: FxHashMap<u32, usize>,
}

impl<'s, 'a> Sources<'s, 'a> {
    pub fn new(semantic: &'s Semantic<'a>) -> Self {
        let variables = vec![Vec::new(); semantic.scoping().symbols_len()];
        let (fields, set_from_outside, results, this_scopes, receivers, closed, methods, walks) = Default::default();
        let mut sources = Self {
            semantic,
            variables,
            fields,
            set_from_outside,
            results,
            this_scopes,
            receivers,
            closed,
            methods,
            walks,
        };
        let (mut calls, mut constructions) = (Vec::new(), Vec::new());
        for node in semantic.nodes().iter() {
            match node.kind() {
                AstKind::CallExpression(call) => calls.push((call, node.scope_id())),
                AstKind::NewExpression(new) => constructions.push(new),
                _ => sources.note(node),
            }
        }
        let mut call_counts = FxHashMap::default();
        for symbol in calls.iter().filter_map(|(call, _)| sources.symbol(call.callee.get_identifier_reference()?)) {
            *call_counts.entry(symbol).or_default() += 1;
        }
        calls.into_iter().for_each(|(call, scope)| sources.call(call, scope, &call_counts));
        for new in constructions {
            if let Some(constructor) = sources.constructor(&new.callee, LONGEST_TRAIL) {
                sources.pass_to(constructor, &new.arguments, false);
            }
        }
        sources.variables.iter_mut().for_each(|sources| sources.sort_by_key(|source| source.from));
        sources
    }

    /// `None` for a variable that is not seen to be given anything.
    pub fn of(&self, symbol: SymbolId) -> Option<&[ValueSource<'a>]> {
        Some(self.variables[symbol.index()].as_slice()).filter(|sources| !sources.is_empty())
    }

    fn give(&mut self, symbol: SymbolId, source: ValueSource<'a>) {
        // Most variables have one source, and need no room for more.
        match &mut self.variables[symbol.index()] {
            sources if sources.is_empty() => *sources = vec![source],
            sources => sources.push(source),
        }
    }

    fn note(&mut self, node: &AstNode<'a>) {
        match node.kind() {
            AstKind::VariableDeclarator(declarator) => {
                declarator.init.iter().for_each(|value| self.bind(&declarator.id, value, &[], false));
            }
            AstKind::ForOfStatement(each) => match &each.left {
                ForStatementLeft::VariableDeclaration(names) => {
                    names.declarations.iter().for_each(|name| self.bind(&name.id, &each.right, &[Step::Item], false));
                }
                ForStatementLeft::AssignmentTargetIdentifier(name) if let Some(symbol) = self.symbol(name) => {
                    let source = ValueSource { from: name.span.end, ..ValueSource::new(&each.right, &[Step::Item]) };
                    self.give(symbol, source);
                }
                _ => {}
            },
            AstKind::AssignmentExpression(assignment) => self.assign(node, assignment),
            AstKind::PropertyDefinition(field) if let (Some(name), Some(value)) = (field.key.name(), &field.value) => {
                let key = (Owner::This(self.this_scope(node.scope_id())), Step::Key(name));
                self.fields.entry(key).or_default().push(ValueSource::new(value, &[]));
            }
            AstKind::MethodDefinition(method) => {
                self.note_method(method.key.static_name(), Some(Function::of(&method.value)))
            }
            AstKind::ObjectProperty(field) if field.value.is_function() => {
                self.note_method(field.key.static_name(), self.function(&field.value))
            }
            AstKind::ReturnStatement(result) => {
                self.results.entry(self.function_scope(node.scope_id())).or_default().extend(&result.argument);
            }
            AstKind::ArrowFunctionExpression(arrow) => {
                self.results.entry(arrow.scope_id()).or_default().extend(arrow.get_expression());
            }
            AstKind::ThisExpression(this) => {
                self.this_scopes.insert(this.span.start, self.this_scope(node.scope_id()));
            }
            _ => {}
        }
    }

    fn note_method(&mut self, name: Option<Cow<'a, str>>, function: Option<Function<'a>>) {
        if let Some(name) = name {
            self.methods.entry(name).and_modify(|known| *known = None).or_insert(function);
        }
    }

    fn assign(&mut self, node: &AstNode<'a>, assignment: &'a AssignmentExpression<'a>) {
        let is_appended = assignment.operator == AssignmentOperator::Addition;
        let mut source =
            ValueSource { is_appended, from: assignment.span.end, ..ValueSource::new(&assignment.right, &[]) };
        if let Some(member) = assignment.left.as_member_expression() {
            let on_prototype = member.object().as_member_expression().and_then(MemberExpression::static_property_name);
            if on_prototype == Some("prototype") {
                let function = assignment.right.is_function().then(|| self.function(&assignment.right)).flatten();
                self.note_method(member.static_property_name().map(Cow::from), function);
            }
            self.set_field(member.object(), Step::of(member), source, node.scope_id());
        } else if let AssignmentTarget::AssignmentTargetIdentifier(name) = &assignment.left
            && let Some(symbol) = self.symbol(name)
        {
            let home = self.semantic.scoping().symbol_scope_id(symbol);
            source.is_remote = self.function_scope(node.scope_id()) != self.function_scope(home);
            let mut parents = self.semantic.nodes().ancestor_kinds(node.id());
            let holder =
                parents.find(|kind| !matches!(kind, AstKind::ExpressionStatement(_) | AstKind::SequenceExpression(_)));
            source.holds_until = match holder {
                _ if assignment.operator != AssignmentOperator::Assign => 0,
                Some(AstKind::Program(_)) => u32::MAX,
                Some(block @ (AstKind::BlockStatement(_) | AstKind::FunctionBody(_))) => block.span().end,
                // A minifier gathers statements into the sequence that is returned.
                Some(AstKind::ReturnStatement(result)) => result.span.end,
                _ => 0,
            };
            self.give(symbol, source);
        }
    }

    fn set_field(&mut self, object: &'a Expression<'a>, step: Step<'a>, source: ValueSource<'a>, scope: ScopeId) {
        let owner = if let Expression::ThisExpression(_) = object {
            Some(Owner::This(self.this_scope(scope)))
        } else {
            self.set_from_outside.insert(step.clone());
            object.get_identifier_reference().and_then(|name| self.symbol(name)).map(Owner::Variable)
        };
        if let Some(owner) = owner {
            self.fields.entry((owner, step)).or_default().push(source);
        }
    }

    fn bind(&mut self, pattern: &'a BindingPattern<'a>, value: &'a Expression<'a>, steps: &[Step<'a>], closed: bool) {
        // A long pattern is not walked again for each of a function's many calls.
        if pattern.kind.is_destructuring_pattern() {
            let walks = self.walks.entry(pattern.span().start).or_default();
            *walks += 1;
            if *walks > LONGEST_TRAIL {
                return;
            }
        }
        let and = |key| [steps, &[Step::Key(key)]].concat();
        match &pattern.kind {
            BindingPatternKind::BindingIdentifier(name) => {
                let source = ValueSource { from: name.span.end, ..ValueSource::new(value, steps) };
                self.give(name.symbol_id(), source);
                self.closed.extend(closed.then(|| name.symbol_id()));
            }
            BindingPatternKind::AssignmentPattern(with_default) => {
                self.bind(&with_default.left, value, steps, closed);
                self.bind(&with_default.left, &with_default.right, &[], closed);
            }
            BindingPatternKind::ObjectPattern(object) => {
                for property in &object.properties {
                    if let Some(key) = property.key.static_name() {
                        self.bind(&property.value, value, &and(key), closed);
                    }
                }
            }
            BindingPatternKind::ArrayPattern(array) => {
                for (index, item) in array.elements.iter().enumerate() {
                    item.iter().for_each(|item| self.bind(item, value, &and(index.to_string().into()), closed));
                }
            }
        }
    }

    fn call(&mut self, call: &'a CallExpression<'a>, scope: ScopeId, call_counts: &FxHashMap<SymbolId, usize>) {
        if let (Expression::Super(_), AstKind::Class(class)) = (&call.callee, self.maker(self.this_scope(scope))) {
            let parent = class.super_class.as_ref().and_then(|parent| self.constructor(parent, LONGEST_TRAIL));
            return parent.into_iter().for_each(|parent| self.pass_to(parent, &call.arguments, false));
        }
        let Some((object, method)) = method_of(&call.callee) else {
            let symbol = call.callee.get_identifier_reference().and_then(|name| self.symbol(name));
            let uses = |symbol| self.semantic.scoping().get_resolved_reference_ids(symbol).len();
            let closed = symbol.is_none_or(|symbol| call_counts[&symbol] == uses(symbol));
            return self.pass(&call.callee, None, &call.arguments, closed);
        };
        let Some(first) = argument(&call.arguments, 0) else { return };
        let steps: &[Step] = match method {
            "call" => return self.pass(object, Some(first), &call.arguments[1..], object.is_function()),
            "push" | "unshift" => {
                let items = call.arguments.iter().filter_map(Argument::as_expression);
                return items.for_each(|item| self.set_field(object, Step::Item, ValueSource::new(item, &[]), scope));
            }
            // A promise stands for its value.
            "then" => &[],
            _ if visits_items(method) => &[Step::Item],
            // A method is known by its name alone, so one that the browser's own objects have too says nothing.
            _ if COMMON_METHODS.split_whitespace().any(|common| common == method)
                && !matches!(object, Expression::ThisExpression(_)) =>
            {
                return;
            }
            _ => {
                let own = self.methods.get(method).copied().flatten();
                return own.into_iter().for_each(|own| self.pass_to(own, &call.arguments, false));
            }
        };
        if let Some(parameter) = self.function(first).and_then(|callback| callback.parameters.items.first()) {
            self.bind(&parameter.pattern, object, steps, first.is_function());
        }
    }

    fn pass(
        &mut self,
        callee: &'a Expression<'a>,
        receiver: Option<&'a Expression<'a>>,
        arguments: &'a [Argument<'a>],
        closed: bool,
    ) {
        let Some(function) = self.function(callee) else { return };
        if closed {
            self.receivers.insert(function.scope, receiver);
        }
        self.pass_to(function, arguments, closed);
    }

    fn pass_to(&mut self, function: Function<'a>, arguments: &'a [Argument<'a>], closed: bool) {
        let mut parameters = function.parameters.items.iter();
        for given in arguments {
            if let Argument::SpreadElement(spread) = given {
                for (index, parameter) in parameters.by_ref().take(LONGEST_TRAIL).enumerate() {
                    self.bind(&parameter.pattern, &spread.argument, &[Step::Key(index.to_string().into())], closed);
                }
            } else if let Some(parameter) = parameters.next() {
                self.bind(&parameter.pattern, given.to_expression(), &[], closed);
            }
        }
    }

    pub fn function(&self, callee: &'a Expression<'a>) -> Option<Function<'a>> {
        let (parameters, scope) = match self.origin(callee) {
            Expression::Identifier(name) => {
                let function = self.semantic.symbol_declaration(self.symbol(name)?).kind().as_function()?;
                (&function.params, function.scope_id())
            }
            Expression::FunctionExpression(function) => (&function.params, function.scope_id()),
            Expression::ArrowFunctionExpression(function) => (&function.params, function.scope_id()),
            _ => return None,
        };
        Some(Function { parameters, scope })
    }

    /// What `new` calls. `reach` ends a circle of classes that extend each other.
    fn constructor(&self, callee: &'a Expression<'a>, reach: usize) -> Option<Function<'a>> {
        let Some(class) = self.class(callee) else { return self.function(callee) };
        let own = class.body.body.iter().find_map(|element| match element {
            ClassElement::MethodDefinition(method) if method.kind.is_constructor() => Some(Function::of(&method.value)),
            _ => None,
        });
        own.or_else(|| self.constructor(class.super_class.as_ref()?, reach.checked_sub(1)?))
    }

    pub fn class(&self, name: &'a Expression<'a>) -> Option<&'a Class<'a>> {
        match self.origin(name) {
            Expression::ClassExpression(class) => Some(class),
            Expression::Identifier(name) => self.semantic.symbol_declaration(self.symbol(name)?).kind().as_class(),
            _ => None,
        }
    }

    pub fn symbol(&self, name: &IdentifierReference) -> Option<SymbolId> {
        self.semantic.scoping().get_reference(name.reference_id()).symbol_id()
    }

    /// The expression itself, or for a variable that is given one value, that value.
    pub fn origin(&self, mut expression: &'a Expression<'a>) -> &'a Expression<'a> {
        for _ in 0..LONGEST_TRAIL {
            let Expression::Identifier(name) = expression else { break };
            match self.symbol(name).and_then(|symbol| self.of(symbol)) {
                Some([source]) if source.steps.is_empty() && !source.is_appended => expression = source.value,
                _ => break,
            }
        }
        expression
    }

    /// The function, class or block that makes a scope.
    pub fn maker(&self, scope: ScopeId) -> AstKind<'a> {
        self.semantic.nodes().kind(self.semantic.scoping().get_node_id(scope))
    }

    fn function_scope(&self, scope: ScopeId) -> ScopeId {
        let scoping = self.semantic.scoping();
        scoping.scope_ancestors(scope).find(|&scope| scoping.scope_flags(scope).is_var()).unwrap_or(scope)
    }

    fn this_scope(&self, scope: ScopeId) -> ScopeId {
        let scoping = self.semantic.scoping();
        let has_this = |&scope: &ScopeId| match self.maker(scope) {
            AstKind::Function(_) => {
                !matches!(self.semantic.nodes().parent_kind(scoping.get_node_id(scope)), AstKind::MethodDefinition(_))
            }
            maker => matches!(maker, AstKind::Class(_)),
        };
        scoping.scope_ancestors(scope).find(has_this).unwrap_or(scoping.root_scope_id())
    }
}

pub fn argument<'a>(arguments: &'a [Argument<'a>], index: usize) -> Option<&'a Expression<'a>> {
    arguments.get(index)?.as_expression()
}

/// The object and the name in `object.name`.
pub fn method_of<'a>(callee: &'a Expression<'a>) -> Option<(&'a Expression<'a>, &'a str)> {
    let member = callee.as_member_expression()?;
    Some((member.object(), member.static_property_name()?))
}

/// The methods of an array that call a function with each item.
pub fn visits_items(method: &str) -> bool {
    matches!(method, "forEach" | "map" | "flatMap" | "filter" | "some" | "every" | "find")
}
