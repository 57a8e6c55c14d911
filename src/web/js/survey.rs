//! The names that a script uses, from which we tell what it needs and what it supplies.

use std::collections::BTreeSet;

use oxc_ast::ast::{
    AssignmentExpression, CallExpression, Expression, ImportExpression, ObjectProperty, StaticMemberExpression,
    StringLiteral, TemplateElement,
};
use oxc_ast_visit::{Visit, walk};

use super::Source;
use crate::support::error::Result;

const WINDOW: [&str; 3] = ["window", "self", "globalThis"];

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// Variables that it uses and does not declare; and `import`, if it calls that with anything but a plain string.
    pub free: BTreeSet<String>,
    /// Variables and functions at its top level.
    pub declared: BTreeSet<String>,
    /// Properties that it gives a value, in an object literal or by assignment.
    pub defined: BTreeSet<String>,
    /// Properties that it names after a dot.
    pub members: BTreeSet<String>,
    /// Those of them that it names on the global object, as in `window.name`.
    pub global_members: BTreeSet<String>,
    pub strings: BTreeSet<String>,
    /// Whether it may open a request that blocks, as `open(method, address, false)` does.
    pub may_block: bool,
}

impl Survey {
    pub fn of(source: &Source) -> Result<Self> {
        source.inspect(|program, scoping| {
            let mut survey = Self {
                free: scoping.root_unresolved_references().keys().map(ToString::to_string).collect(),
                declared: scoping.get_bindings(scoping.root_scope_id()).keys().map(ToString::to_string).collect(),
                ..Self::default()
            };
            survey.visit_program(program);
            survey
        })
    }

    pub fn add(&mut self, other: Self) {
        self.free.extend(other.free);
        self.declared.extend(other.declared);
        self.defined.extend(other.defined);
        self.members.extend(other.members);
        self.global_members.extend(other.global_members);
        self.strings.extend(other.strings);
        self.may_block |= other.may_block;
    }

    /// Whether it may reach the global `name`: as a variable, or as a property of anything, which may be the window.
    pub fn reaches(&self, name: &str) -> bool {
        self.free.contains(name) || self.members.contains(name) || self.strings.contains(name) || self.evaluates(name)
    }

    /// Whether `text` may stand in code that it gives to `eval`.
    fn evaluates(&self, text: &str) -> bool {
        self.free.contains("eval") && self.strings.iter().any(|code| code.contains(text))
    }

    /// Whether it instantiates a WebAssembly module by itself.
    pub fn instantiates(&self) -> bool {
        self.free.contains("WebAssembly")
            && ["instantiate", "instantiateStreaming", "Instance"].iter().any(|name| self.members.contains(*name))
    }

    /// Whether it may put something called `name` into a module's imports.
    pub fn offers(&self, name: &str) -> bool {
        self.defined.contains(name) || self.declared.contains(name) || self.strings.contains(name)
    }
}

impl<'a> Visit<'a> for Survey {
    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.defined.extend(property.key.static_name().map(String::from));
        walk::walk_object_property(self, property);
    }

    fn visit_method_definition(&mut self, method: &oxc_ast::ast::MethodDefinition<'a>) {
        self.defined.extend(method.key.static_name().map(String::from));
        walk::walk_method_definition(self, method);
    }

    fn visit_property_definition(&mut self, field: &oxc_ast::ast::PropertyDefinition<'a>) {
        self.defined.extend(field.key.static_name().map(String::from));
        walk::walk_property_definition(self, field);
    }

    fn visit_binding_property(&mut self, property: &oxc_ast::ast::BindingProperty<'a>) {
        self.members.extend(property.key.static_name().map(String::from));
        walk::walk_binding_property(self, property);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        let member = assignment.left.as_member_expression();
        self.defined.extend(member.and_then(|member| member.static_property_name()).map(String::from));
        walk::walk_assignment_expression(self, assignment);
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        self.members.insert(member.property.name.to_string());
        if WINDOW.iter().any(|window| member.object.is_specific_id(window)) {
            self.global_members.insert(member.property.name.to_string());
        }
        walk::walk_static_member_expression(self, member);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let is_true = |value: &Expression| match value {
            Expression::BooleanLiteral(literal) => literal.value,
            Expression::UnaryExpression(not) => not.operator.is_not() && not.argument.is_number_0(),
            other => other.is_string_literal(),
        };
        let name = call.callee.as_member_expression().and_then(|member| member.static_property_name());
        let third = call.arguments.get(2).filter(|_| name == Some("open"));
        self.may_block |= third.is_some_and(|third| !third.as_expression().is_some_and(is_true));
        walk::walk_call_expression(self, call);
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        self.free.extend((!import.source.is_string_literal()).then(|| "import".to_owned()));
        walk::walk_import_expression(self, import);
    }

    fn visit_string_literal(&mut self, literal: &StringLiteral<'a>) {
        self.strings.insert(literal.value.to_string());
    }

    fn visit_template_element(&mut self, element: &TemplateElement<'a>) {
        self.strings.insert(element.value.raw.to_string());
    }
}
