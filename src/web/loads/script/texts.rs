//! The strings that an expression may be, with [`HOLE`] for what is only known at run time.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, ArrayExpression, ArrayExpressionElement, BinaryOperator, CallExpression, ChainElement, Expression,
    IdentifierReference, MemberExpression, NewExpression, ObjectExpression, TemplateLiteral,
};
use oxc_semantic::{ScopeId, SymbolId};

use super::sources::{LONGEST_TRAIL, Owner, Sources, Step, ValueSource, argument, method_of};
use super::spellings::{MOST_SPELLINGS, Spellings, capped, join, replace, unknown};
use super::values::{BrowserValue, Values};
use crate::web::address::HOLE;
use crate::web::address::is_file;

/// How many expressions are read for one string.
const MOST_READS: usize = 2_000;

impl<'a> Values<'_, 'a> {
    pub fn texts(&self, expression: &'a Expression<'a>) -> Spellings {
        self.texts_at(expression, &[])
    }

    /// The texts of the part of a value that `steps` lead to.
    pub fn texts_at(&self, expression: &'a Expression<'a>, steps: &[Step<'a>]) -> Spellings {
        capped(Follower::new(self).read(expression, steps))
    }

    /// The texts of a call's arguments, one after another.
    pub fn joined_texts(&self, arguments: &'a [Argument<'a>]) -> Spellings {
        Follower::new(self).concatenate(arguments.iter().map(Argument::as_expression), "")
    }
}

struct Follower<'v, 's, 'a> {
    values: &'v Values<'s, 'a>,
    sources: &'v Sources<'s, 'a>,
    reads: usize,
    trail: Vec<&'v ValueSource<'a>>,
    variables: Vec<SymbolId>,
    /// The functions whose results are being read. What their other callers pass is no part of those.
    calls: Vec<ScopeId>,
}

impl<'v, 's, 'a> Follower<'v, 's, 'a> {
    fn new(values: &'v Values<'s, 'a>) -> Self {
        let (trail, variables, calls) = Default::default();
        Self { values, sources: &values.sources, reads: 0, trail, variables, calls }
    }

    fn text(&mut self, expression: &'a Expression<'a>) -> Spellings {
        capped(self.read(expression, &[]))
    }

    /// Empty for what is no value at all, such as the `null` that a variable starts as.
    fn read(&mut self, expression: &'a Expression<'a>, steps: &[Step<'a>]) -> Spellings {
        self.reads += 1;
        let spellings =
            if self.reads > MOST_READS { None } else { self.known(expression, steps) }.unwrap_or_else(unknown);
        if spellings.is_empty() { spellings } else { capped(spellings) }
    }

    fn any(&mut self, choices: impl IntoIterator<Item = &'a Expression<'a>>, steps: &[Step<'a>]) -> Spellings {
        choices.into_iter().take(MOST_SPELLINGS + 1).flat_map(|choice| self.read(choice, steps)).collect()
    }

    fn known(&mut self, expression: &'a Expression<'a>, steps: &[Step<'a>]) -> Option<Spellings> {
        Some(match (expression, steps) {
            _ if expression.is_null_or_undefined() || expression.is_void() => Vec::new(),
            (_, []) if self.is_own_address(expression) => vec![String::new()],
            (Expression::ConditionalExpression(choice), _) => self.any([&choice.consequent, &choice.alternate], steps),
            (Expression::LogicalExpression(either), _) => self.any([&either.left, &either.right], steps),
            (Expression::SequenceExpression(sequence), _) => self.read(sequence.expressions.last()?, steps),
            (Expression::AssignmentExpression(assignment), _) => self.read(&assignment.right, steps),
            (Expression::AwaitExpression(promise), _) => self.read(&promise.argument, steps),
            (Expression::Identifier(name), _) => self.variable(name, steps)?,
            (Expression::CallExpression(call), _) => self.call(call, steps)?,
            (Expression::NewExpression(new), _) => self.url(new, steps)?,
            (Expression::ChainExpression(chain), _) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call(call, steps)?,
                element => self.member(element.as_member_expression()?, steps),
            },
            (Expression::ArrayExpression(array), [_, ..]) => self.array(array, steps)?,
            (Expression::ObjectExpression(object), [step, rest @ ..]) => self.object(object, step, rest),
            (Expression::ThisExpression(this), [step, ..]) => {
                let mut spellings = self.field(Owner::This(*self.sources.this_scopes.get(&this.span.start)?), steps);
                if spellings.is_empty() || self.sources.set_from_outside.contains(step) {
                    spellings.extend(unknown());
                }
                spellings
            }
            (Expression::StringLiteral(literal), []) => vec![literal.value.to_string()],
            (Expression::TemplateLiteral(template), []) => self.template(template),
            (Expression::TaggedTemplateExpression(tagged), [])
                if tagged.tag.is_specific_member_access("String", "raw") =>
            {
                self.template(&tagged.quasi)
            }
            (Expression::BinaryExpression(sum), []) if sum.operator == BinaryOperator::Addition => {
                join(self.piece(&sum.left), &self.piece(&sum.right))
            }
            _ => self.member(expression.as_member_expression()?, steps),
        })
    }

    /// The page's own address is a way to reload it.
    fn is_own_address(&self, expression: &'a Expression<'a>) -> bool {
        const PATHS: [&str; 6] =
            ["location", "location.href", "location.pathname", "location.search", "location.hash", "document.URL"];
        (expression.is_member_expression() || expression.is_identifier_reference())
            && matches!(self.values.value_of(expression), Some(BrowserValue::Global(path)) if PATHS.contains(&&*path))
    }

    /// A part of a longer string, where the page's own origin adds nothing.
    fn piece(&mut self, expression: &'a Expression<'a>) -> Spellings {
        let is_origin =
            method_of(expression).is_some_and(|(object, name)| name == "origin" && self.is_own_address(object));
        if is_origin { vec![String::new()] } else { self.text(expression) }
    }

    fn template(&mut self, template: &'a TemplateLiteral<'a>) -> Spellings {
        let mut spellings = vec![String::new()];
        for (index, quasi) in template.quasis.iter().enumerate().take(MOST_READS) {
            spellings
                .iter_mut()
                .for_each(|spelling| spelling.push_str(quasi.value.cooked.as_deref().unwrap_or_default()));
            if let Some(expression) = template.expressions.get(index) {
                spellings = join(spellings, &self.piece(expression));
            }
        }
        spellings
    }

    fn concatenate(&mut self, parts: impl Iterator<Item = Option<&'a Expression<'a>>>, separator: &str) -> Spellings {
        let mut spellings = vec![String::new()];
        for (index, part) in parts.enumerate().take(MOST_READS) {
            spellings.iter_mut().filter(|_| index > 0).for_each(|spelling| spelling.push_str(separator));
            spellings = join(spellings, &part.map_or_else(unknown, |part| self.piece(part)));
        }
        spellings
    }

    fn member(&mut self, member: &'a MemberExpression<'a>, steps: &[Step<'a>]) -> Spellings {
        self.read(member.object(), &[&[Step::of(member)], steps].concat())
    }

    fn array(&mut self, array: &'a ArrayExpression<'a>, steps: &[Step<'a>]) -> Option<Spellings> {
        if let Step::Key(index) = &steps[0] {
            return Some(self.read(array.elements.get(index.parse::<usize>().ok()?)?.as_expression()?, &steps[1..]));
        }
        let items = array.elements.iter().take(MOST_SPELLINGS + 1).flat_map(|item| match item {
            ArrayExpressionElement::SpreadElement(spread) => self.read(&spread.argument, steps),
            _ => self.any(item.as_expression(), &steps[1..]),
        });
        Some(items.collect())
    }

    fn object(&mut self, object: &'a ObjectExpression<'a>, step: &Step<'a>, rest: &[Step<'a>]) -> Spellings {
        if let Step::Key(name) = step {
            return self.values.field(object, name).map_or_else(unknown, |value| self.read(value, rest));
        }
        // An object's values are of mixed kinds, so a plain word among them is not taken for the one that is meant.
        let values = object.properties.iter().filter_map(|property| Some(&property.as_property()?.value));
        let is_meant = |spelling: &str| is_file(spelling) || spelling.contains([':', '(', '<']);
        self.any(values, rest)
            .into_iter()
            .map(|spelling| if is_meant(&spelling) { spelling } else { HOLE.into() })
            .collect()
    }

    fn url(&mut self, new: &'a NewExpression<'a>, steps: &[Step<'a>]) -> Option<Spellings> {
        let is_address = steps.iter().all(|step| matches!(step, Step::Key(name) if name == "href" || name == "url"));
        if !is_address || !["URL", "Request"].iter().any(|class| new.callee.is_specific_id(class)) {
            return None;
        }
        let paths = self.text(argument(&new.arguments, 0)?);
        let base = argument(&new.arguments, 1).and_then(|base| url::Url::parse(&self.text(base).pop()?).ok());
        let resolve = |path: &String| Some(base.as_ref()?.join(path).ok().filter(|_| !path.contains(HOLE))?.into());
        Some(paths.into_iter().map(|path| resolve(&path).unwrap_or(path)).collect())
    }

    fn call(&mut self, call: &'a CallExpression<'a>, steps: &[Step<'a>]) -> Option<Spellings> {
        let first = argument(&call.arguments, 0);
        if let Some(function) = self.sources.function(&call.callee) {
            if self.calls.contains(&function.scope) {
                return None;
            }
            self.calls.push(function.scope);
            let spellings = self.results(function.scope, steps);
            self.calls.pop();
            return spellings;
        }
        let object = method_of(&call.callee).map(|(object, _)| object);
        Some(match (call.callee_name()?, steps) {
            ("createObjectURL", []) => vec![format!("blob:{HOLE}")],
            ("toDataURL", []) => vec![format!("data:image/png,{HOLE}")],
            ("encodeURI" | "String" | "createTextNode", []) => self.text(first?),
            ("toString" | "valueOf" | "trim" | "trimStart" | "trimEnd" | "normalize", []) => self.text(object?),
            ("toLowerCase", []) => self.text(object?).iter().map(|spelling| spelling.to_ascii_lowercase()).collect(),
            ("concat", []) => {
                join(self.piece(object?), &self.concatenate(call.arguments.iter().map(Argument::as_expression), ""))
            }
            ("replace" | "replaceAll", []) => {
                let pattern = match first? {
                    Expression::RegExpLiteral(literal) => literal.regex.pattern.text.replace('\\', ""),
                    pattern => self.text(pattern).swap_remove(0),
                };
                let (spellings, with) = (self.text(object?), self.text(argument(&call.arguments, 1)?));
                spellings.iter().flat_map(|spelling| replace(spelling, &pattern, &with)).collect()
            }
            ("join", []) => {
                let separator = first.map_or(",".to_owned(), |separator| self.text(separator).swap_remove(0));
                self.joined(object?, if separator.len() > MOST_SPELLINGS { " " } else { &separator })
            }
            ("split", [Step::Item]) => {
                let (spellings, separator) = (self.text(object?), self.text(first?).swap_remove(0));
                let parts = spellings.iter().flat_map(|spelling| spelling.split(&separator)).take(MOST_SPELLINGS + 1);
                let is_literal = !separator.is_empty()
                    && !spellings.iter().any(|spelling| spelling.is_empty() || spelling.contains(HOLE));
                is_literal.then(|| parts.map(str::to_owned).collect())?
            }
            ("map", [Step::Item, rest @ ..]) => self.results(self.sources.function(first?)?.scope, rest)?,
            ("filter" | "slice" | "sort" | "reverse", [Step::Item, ..]) => self.read(object?, steps),
            ("concat", [Step::Item, ..]) => self.any(object.into_iter().chain(first), steps),
            ("freeze", _) | ("values", [Step::Item, ..]) => self.read(first?, steps),
            ("entries", [Step::Item, Step::Key(index), rest @ ..]) if index == "1" => {
                self.read(first.or(object)?, &[&[Step::Item], rest].concat())
            }
            _ => return None,
        })
    }

    fn results(&mut self, function: ScopeId, steps: &[Step<'a>]) -> Option<Spellings> {
        Some(self.any(self.sources.results.get(&function)?.iter().copied(), steps))
    }

    fn joined(&mut self, array: &'a Expression<'a>, separator: &str) -> Spellings {
        let symbol = array.get_identifier_reference().and_then(|name| self.sources.symbol(name));
        let grows =
            symbol.is_some_and(|symbol| self.sources.fields.contains_key(&(Owner::Variable(symbol), Step::Item)));
        match self.sources.origin(array) {
            Expression::ArrayExpression(array) if !grows => {
                self.concatenate(array.elements.iter().map(ArrayExpressionElement::as_expression), separator)
            }
            _ => vec![capped(self.read(array, &[Step::Item])).join(separator)],
        }
    }

    fn variable(&mut self, name: &IdentifierReference, steps: &[Step<'a>]) -> Option<Spellings> {
        let (sources, symbol) = (self.sources, self.sources.symbol(name)?);
        let is_declared = matches!(sources.semantic.symbol_declaration(symbol).kind(), AstKind::VariableDeclarator(_));
        if !is_declared && self.calls.contains(&sources.semantic.scoping().symbol_scope_id(symbol)) {
            return None;
        }
        let mut given = sources.of(symbol)?;
        let before = given.partition_point(|source| source.from <= name.span.start);
        // In `text = text + more`, the inner one is what came before.
        if self.variables.contains(&symbol) {
            given = &given[..before];
        }
        let overwriter =
            (0..before).rev().take(MOST_SPELLINGS).find(|&index| self.always_precedes(&given[index], name));
        let (earlier, later) = given.split_at(overwriter.unwrap_or(0));
        let remote = earlier.iter().take(MOST_SPELLINGS).filter(|source| source.is_remote);
        self.variables.push(symbol);
        let mut spellings = self.given(remote.chain(later), steps);
        self.variables.pop();
        // A function may have callers that are not seen.
        if !is_declared && overwriter.is_none() && !sources.closed.contains(&symbol) {
            spellings.extend(unknown());
        }
        spellings.extend(self.field(Owner::Variable(symbol), steps));
        Some(spellings)
    }

    fn always_precedes(&self, source: &ValueSource, name: &IdentifierReference) -> bool {
        let (semantic, scoping) = (self.sources.semantic, self.sources.semantic.scoping());
        let scope = semantic.nodes().get_node(scoping.get_reference(name.reference_id()).node_id()).scope_id();
        let is_hoisted = |scope| matches!(self.sources.maker(scope), AstKind::Function(f) if f.is_declaration() && f.span.start >= source.from);
        name.span.start < source.holds_until && !scoping.scope_ancestors(scope).any(is_hoisted)
    }

    fn field(&mut self, owner: Owner, steps: &[Step<'a>]) -> Spellings {
        let sources = steps.first().and_then(|step| self.sources.fields.get(&(owner, step.clone())));
        sources.map_or_else(Vec::new, |sources| self.given(sources.iter(), &steps[1..]))
    }

    fn given(&mut self, sources: impl Iterator<Item = &'v ValueSource<'a>>, steps: &[Step<'a>]) -> Spellings {
        let mut spellings = Spellings::new();
        for source in sources.take(MOST_SPELLINGS + 1) {
            if self.trail.len() == LONGEST_TRAIL {
                return unknown();
            }
            if self.trail.iter().any(|followed| std::ptr::eq(*followed, source)) {
                continue;
            }
            self.trail.push(source);
            let read = self.read(source.value, &[&source.steps, steps].concat());
            self.trail.pop();
            match spellings.first() {
                _ if !source.is_appended => spellings.extend(read),
                // Whatever is added to a `data:` URL, it stays one.
                Some(start) if start.starts_with("data:") => {}
                _ => spellings.extend(join(unknown(), &read)),
            }
        }
        spellings
    }
}
