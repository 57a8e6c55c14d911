//! What an expression may stand for: one of the browser's objects, or a string. It follows variables, destructuring and
//! the arguments of direct calls, in no order, and gives up on anything else.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, AssignmentOperator, AssignmentTarget, BinaryOperator, BindingPattern, BindingPatternKind, CallExpression,
    ChainElement, Expression, FormalParameters, IdentifierReference, LogicalOperator, MemberExpression,
};
use oxc_semantic::{Semantic, SymbolFlags, SymbolId};

use crate::gates::requests::scan::HOLE;

/// How far a name is followed through other names.
const LONGEST_TRAIL: usize = 32;
/// How many expressions are read for one string, and how many of its forms are kept.
const MOST_STEPS: usize = 2_000;
const MOST_FORMS: usize = 16;

/// A thing of the browser's. `site` tells apart the things made in different places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Thing {
    Window,
    /// What a path from the window leads to, such as `navigator.sendBeacon`.
    Global(String),
    Request {
        site: u32,
    },
    /// `tag` is empty for an element that was looked up.
    Element {
        tag: String,
        site: u32,
    },
    /// An object of the script's own.
    Own,
}

/// One value that a variable is given.
#[derive(Clone)]
enum Source<'a> {
    /// An expression, and the keys that a pattern takes from it.
    Value(&'a Expression<'a>, Vec<String>),
    Appended(&'a Expression<'a>),
}

pub struct Values<'s, 'a> {
    semantic: &'s Semantic<'a>,
    /// Names that other scripts of the page declared.
    hidden: HashSet<String>,
    sources: HashMap<SymbolId, Vec<Source<'a>>>,
    /// Where `this` is the window.
    global_this: HashSet<u32>,
    known: RefCell<HashMap<SymbolId, Option<Thing>>>,
    trail: RefCell<Vec<SymbolId>>,
    steps: Cell<usize>,
}

impl<'s, 'a> Values<'s, 'a> {
    pub fn new(semantic: &'s Semantic<'a>, hidden: HashSet<String>, this_is_window: bool) -> Self {
        let (sources, global_this, known, trail, steps) = Default::default();
        let mut values = Self { semantic, hidden, sources, global_this, known, trail, steps };
        let mut calls = Vec::new();
        for node in semantic.nodes().iter() {
            match node.kind() {
                AstKind::VariableDeclarator(declarator) => {
                    declarator.init.iter().for_each(|value| values.bind(&declarator.id, value, Vec::new()));
                }
                AstKind::AssignmentExpression(assignment) => {
                    if let AssignmentTarget::AssignmentTargetIdentifier(name) = &assignment.left
                        && let Some(symbol) = values.symbol(name)
                    {
                        values.sources.entry(symbol).or_default().push(match assignment.operator {
                            AssignmentOperator::Addition => Source::Appended(&assignment.right),
                            _ => Source::Value(&assignment.right, Vec::new()),
                        });
                    }
                }
                AstKind::CallExpression(call) => calls.push(call),
                AstKind::ThisExpression(this) if this_is_window => {
                    let scoping = semantic.scoping();
                    let mut scopes = scoping.scope_ancestors(node.scope_id()).map(|scope| scoping.scope_flags(scope));
                    // A class is strict, and its fields and blocks have a `this` of their own.
                    if scopes.all(|scope| {
                        scope.is_top() || (!scope.is_strict_mode() && (!scope.is_function() || scope.is_arrow()))
                    }) {
                        values.global_this.insert(this.span.start);
                    }
                }
                _ => {}
            }
        }
        calls.into_iter().for_each(|call| values.bind_arguments(call));
        values
    }

    fn bind(&mut self, pattern: &'a BindingPattern<'a>, value: &'a Expression<'a>, keys: Vec<String>) {
        match &pattern.kind {
            BindingPatternKind::BindingIdentifier(name) => {
                self.sources.entry(name.symbol_id()).or_default().push(Source::Value(value, keys));
            }
            BindingPatternKind::AssignmentPattern(with_default) => {
                self.bind(&with_default.left, value, keys);
                self.bind(&with_default.left, &with_default.right, Vec::new());
            }
            BindingPatternKind::ObjectPattern(object) => {
                for property in &object.properties {
                    if let Some(key) = property.key.static_name() {
                        self.bind(&property.value, value, [&keys[..], &[key.into_owned()]].concat());
                    }
                }
            }
            BindingPatternKind::ArrayPattern(_) => {}
        }
    }

    fn bind_arguments(&mut self, call: &'a CallExpression<'a>) {
        let Some(parameters) = self.parameters(&call.callee) else { return };
        let arguments = call.arguments.iter().map_while(Argument::as_expression);
        for (parameter, argument) in parameters.items.iter().zip(arguments) {
            self.bind(&parameter.pattern, argument, Vec::new());
        }
    }

    fn parameters(&self, callee: &'a Expression<'a>) -> Option<&'a FormalParameters<'a>> {
        if let Expression::Identifier(name) = callee
            && let AstKind::Function(function) = self.semantic.symbol_declaration(self.symbol(name)?).kind()
        {
            return Some(&function.params);
        }
        match self.origin(callee) {
            Expression::FunctionExpression(function) => Some(&function.params),
            Expression::ArrowFunctionExpression(function) => Some(&function.params),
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
            match self.symbol(name).and_then(|symbol| self.sources.get(&symbol)).map(Vec::as_slice) {
                Some([Source::Value(value, keys)]) if keys.is_empty() => expression = value,
                _ => break,
            }
        }
        expression
    }

    pub fn thing(&self, expression: &'a Expression<'a>) -> Option<Thing> {
        self.thing_within(expression, LONGEST_TRAIL)
    }

    /// `reach` keeps a long chain of calls from being walked again from each of its links.
    fn thing_within(&self, expression: &'a Expression<'a>, reach: usize) -> Option<Thing> {
        let reach = reach.checked_sub(1)?;
        let thing = |expression| self.thing_within(expression, reach);
        let member = |member: &'a MemberExpression<'a>| {
            let name = member.static_property_name()?;
            property(thing(member.object()), name)
        };
        match expression {
            Expression::Identifier(name) => self.named(name),
            Expression::ThisExpression(this) => self.global_this.contains(&this.span.start).then_some(Thing::Window),
            Expression::SequenceExpression(sequence) => thing(sequence.expressions.last()?),
            Expression::AssignmentExpression(assignment) => thing(&assignment.right),
            Expression::LogicalExpression(both) if both.operator == LogicalOperator::And => thing(&both.right),
            Expression::LogicalExpression(either) => likelier(thing(&either.left), thing(&either.right)),
            Expression::ConditionalExpression(choice) => likelier(thing(&choice.consequent), thing(&choice.alternate)),
            Expression::ObjectExpression(_) | Expression::ArrayExpression(_) => Some(Thing::Own),
            Expression::NewExpression(new) => {
                let Some(Thing::Global(class)) = thing(&new.callee) else { return None };
                let site = new.span.start;
                match class.as_str() {
                    "XMLHttpRequest" => Some(Thing::Request { site }),
                    "Image" => Some(Thing::Element { tag: "img".to_owned(), site }),
                    "Audio" => Some(Thing::Element { tag: "audio".to_owned(), site }),
                    _ => None,
                }
            }
            Expression::CallExpression(call) => self.result(call, reach),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.result(call, reach),
                element => member(element.as_member_expression()?),
            },
            _ => member(expression.as_member_expression()?),
        }
    }

    fn result(&self, call: &'a CallExpression<'a>, reach: usize) -> Option<Thing> {
        let callee = call.callee.as_member_expression()?;
        let element = |tag: String| Some(Thing::Element { tag, site: call.span.start });
        let tag = |index: usize| match self.origin(argument(&call.arguments, index)?) {
            Expression::StringLiteral(name) => Some(name.value.as_str().to_ascii_lowercase()),
            Expression::TemplateLiteral(name) => Some(name.single_quasi()?.as_str().to_ascii_lowercase()),
            _ => None,
        };
        match callee.static_property_name()? {
            "bind" => self.thing_within(callee.object(), reach),
            "createElement" => element(tag(0).unwrap_or_default()),
            "createElementNS" => element(tag(1).unwrap_or_default()),
            "getElementById" | "querySelector" => element(String::new()),
            "appendChild" => self.thing_within(argument(&call.arguments, 0)?, reach),
            "assign" if callee.object().is_specific_id("Object") => {
                self.thing_within(argument(&call.arguments, 0)?, reach)
            }
            _ => None,
        }
    }

    pub fn named(&self, name: &IdentifierReference) -> Option<Thing> {
        match self.symbol(name) {
            Some(symbol) => self.variable(symbol),
            None if self.hidden.contains(name.name.as_str()) => None,
            None => property(Some(Thing::Window), &name.name),
        }
    }

    pub fn variable(&self, symbol: SymbolId) -> Option<Thing> {
        if let Some(known) = self.known.borrow().get(&symbol) {
            return known.clone();
        }
        let scoping = self.semantic.scoping();
        let Some(sources) = self.sources.get(&symbol) else {
            // `var fetch;` at the top of a classic script leaves the browser's in place.
            let is_global = scoping.symbol_scope_id(symbol) == scoping.root_scope_id()
                && scoping.symbol_flags(symbol) == SymbolFlags::FunctionScopedVariable
                && !scoping.symbol_is_mutated(symbol)
                && self.semantic.source_type().is_script();
            return if is_global { property(Some(Thing::Window), scoping.symbol_name(symbol)) } else { None };
        };
        let thing = self.follow(symbol, || {
            let things = sources.iter().map(|source| match source {
                Source::Value(value, keys) => keys.iter().fold(self.thing(value), |thing, key| property(thing, key)),
                Source::Appended(_) => None,
            });
            things.fold(None, likelier)
        })?;
        self.known.borrow_mut().insert(symbol, thing.clone());
        thing
    }

    /// `None` where the variable is already being followed, or the trail is too long.
    fn follow<T>(&self, symbol: SymbolId, read: impl FnOnce() -> T) -> Option<T> {
        if self.trail.borrow().len() == LONGEST_TRAIL || self.trail.borrow().contains(&symbol) {
            return None;
        }
        self.trail.borrow_mut().push(symbol);
        let value = read();
        self.trail.borrow_mut().pop();
        Some(value)
    }

    /// The strings that an expression may be, with [`HOLE`] for what is not known.
    pub fn texts(&self, expression: &'a Expression<'a>) -> Vec<String> {
        self.steps.set(0);
        self.forms(expression)
    }

    fn forms(&self, expression: &'a Expression<'a>) -> Vec<String> {
        self.steps.set(self.steps.get() + 1);
        let mut forms =
            if self.steps.get() > MOST_STEPS { None } else { self.known_forms(expression) }.unwrap_or_else(unknown);
        forms.dedup();
        if forms.len() > MOST_FORMS {
            forms.truncate(MOST_FORMS - 1);
            forms.extend(unknown());
        }
        forms
    }

    fn known_forms(&self, expression: &'a Expression<'a>) -> Option<Vec<String>> {
        Some(match expression {
            Expression::StringLiteral(literal) => vec![literal.value.to_string()],
            Expression::TemplateLiteral(template) => {
                let mut forms = vec![String::new()];
                for (index, quasi) in template.quasis.iter().enumerate() {
                    forms.iter_mut().for_each(|form| form.push_str(quasi.value.cooked.as_deref().unwrap_or_default()));
                    if let Some(expression) = template.expressions.get(index) {
                        forms = join(forms, &self.forms(expression));
                    }
                }
                forms
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                join(self.forms(&sum.left), &self.forms(&sum.right))
            }
            Expression::ConditionalExpression(choice) => {
                [self.forms(&choice.consequent), self.forms(&choice.alternate)].concat()
            }
            Expression::LogicalExpression(either) => [self.forms(&either.left), self.forms(&either.right)].concat(),
            Expression::SequenceExpression(sequence) => self.forms(sequence.expressions.last()?),
            Expression::AssignmentExpression(assignment) => self.forms(&assignment.right),
            Expression::Identifier(name) => self.variable_forms(self.symbol(name)?)?,
            Expression::NewExpression(new)
                if ["URL", "Request"].iter().any(|class| new.callee.is_specific_id(class)) =>
            {
                let path = self.forms(argument(&new.arguments, 0)?);
                let base = argument(&new.arguments, 1).and_then(|base| url::Url::parse(&self.forms(base).pop()?).ok());
                let resolve =
                    |path: &String| Some(base.as_ref()?.join(path).ok().filter(|_| !path.contains(HOLE))?.into());
                path.into_iter().map(|path| resolve(&path).unwrap_or(path)).collect()
            }
            Expression::CallExpression(call) => match call.callee_name()? {
                "createObjectURL" => vec![format!("blob:{HOLE}")],
                "toDataURL" => vec![format!("data:image/png,{HOLE}")],
                "encodeURI" | "String" => self.forms(argument(&call.arguments, 0)?),
                _ => return None,
            },
            _ => match expression.as_member_expression()? {
                member if member.static_property_name()? == "href" => match self.origin(member.object()) {
                    url @ Expression::NewExpression(_) => self.forms(url),
                    // The page's own address is a way to reload it.
                    object if self.thing(object)? == Thing::Global("location".to_owned()) => vec![String::new()],
                    _ => return None,
                },
                member => self.forms(self.field(member.object(), member.static_property_name()?)?),
            },
        })
    }

    fn field(&self, object: &'a Expression<'a>, name: &str) -> Option<&'a Expression<'a>> {
        let Expression::ObjectExpression(object) = self.origin(object) else { return None };
        let mut properties = object.properties.iter().filter_map(|property| property.as_property());
        properties.find(|property| property.key.is_specific_static_name(name)).map(|property| &property.value)
    }

    fn variable_forms(&self, symbol: SymbolId) -> Option<Vec<String>> {
        let sources = self.sources.get(&symbol)?;
        let mut forms: Vec<String> = self.follow(symbol, || {
            let forms = sources.iter().take(MOST_FORMS + 1).flat_map(|source| match source {
                Source::Value(value, keys) if keys.is_empty() => self.forms(value),
                Source::Value(..) => unknown(),
                Source::Appended(value) => join(unknown(), &self.forms(value)),
            });
            forms.collect()
        })?;
        // A function may have callers that are not seen.
        if !matches!(self.semantic.symbol_declaration(symbol).kind(), AstKind::VariableDeclarator(_)) {
            forms.extend(unknown());
        }
        Some(forms)
    }
}

pub fn argument<'a>(arguments: &'a [Argument<'a>], index: usize) -> Option<&'a Expression<'a>> {
    arguments.get(index)?.as_expression()
}

/// What `name` is on `owner`. A few names mean one thing whatever they are found on.
pub fn property(owner: Option<Thing>, name: &str) -> Option<Thing> {
    let global = |path: &str| Some(Thing::Global(path.to_owned()));
    match (owner, name) {
        (Some(Thing::Own), _) => None,
        (Some(Thing::Window), "window" | "self" | "globalThis" | "top" | "parent" | "frames" | "opener")
        | (_, "defaultView" | "contentWindow") => Some(Thing::Window),
        (Some(Thing::Window), _) => global(name),
        (_, "sendBeacon") => global("navigator.sendBeacon"),
        (_, "serviceWorker") => global("navigator.serviceWorker"),
        (Some(Thing::Global(path)), "location") if path == "document" => global("location"),
        (Some(Thing::Global(path)), _) if path.len() < 100 => global(&format!("{path}.{name}")),
        _ => None,
    }
}

/// Of two things that a value may be, the one that could make a request.
fn likelier(one: Option<Thing>, other: Option<Thing>) -> Option<Thing> {
    let rank = |thing: &Option<Thing>| match thing {
        None => 0,
        Some(Thing::Own) => 1,
        Some(Thing::Global(path)) if !super::globals::is_watched(path) => 2,
        Some(_) => 3,
    };
    if rank(&other) > rank(&one) { other } else { one }
}

fn unknown() -> Vec<String> {
    vec![HOLE.to_string()]
}

fn join(mut fronts: Vec<String>, backs: &[String]) -> Vec<String> {
    if let [back] = backs {
        fronts.iter_mut().for_each(|front| front.push_str(back));
        return fronts;
    }
    let pairs = fronts.iter().flat_map(|front| backs.iter().map(move |back| format!("{front}{back}")));
    pairs.take(MOST_FORMS + 1).collect()
}
