//! The names that join a module to its scripts: which can be dropped, and which shortened on both sides.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use oxc_ast::ast::{
    BindingProperty, Expression, ObjectExpression, ObjectProperty, PropertyKey, StaticMemberExpression, StringLiteral,
    TemplateElement,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use crate::engines::Linkage;
use crate::support::edits::Edits;
use crate::support::error::Result;
use crate::web::js::{Kind, Source, minifiable_parts, range};

/// What the linker exports from every Rust module.
const LINKER_EXPORTS: [&str; 2] = ["__data_end", "__heap_base"];

/// A place where a script names a property.
struct PropertyUse {
    script: usize,
    span: Span,
    /// As in `{ name }`, where the name is a variable's too.
    is_shorthand: bool,
    /// Only there may a name be changed.
    is_in_glue: bool,
}

/// A property of an object literal whose value is a function that may be an import.
struct Supply {
    script: usize,
    name: String,
    /// With the comma after it.
    span: Span,
}

pub struct Link<'a> {
    scripts: &'a [String],
    /// The script being read.
    current: usize,
    /// The parts of that script that are glue.
    glue: Vec<Range<usize>>,
    linkage: Linkage,
    /// The module's, before it is shrunk.
    imports: BTreeSet<&'a str>,
    mentions: BTreeMap<String, Vec<PropertyUse>>,
    supplies: Vec<Supply>,
    /// A name that is also a string may be looked up by it, so it must stay as it is.
    strings: BTreeSet<String>,
}

impl<'a> Link<'a> {
    pub fn read(scripts: &'a [String], linkage: Linkage, imports: BTreeSet<&'a str>) -> Result<Self> {
        let (glue, mentions, supplies, strings) = Default::default();
        let mut link = Self { scripts, current: 0, glue, linkage, imports, mentions, supplies, strings };
        for script in scripts {
            Source::glue("the game's script", Kind::Classic, script).inspect(|program, _| {
                link.glue = minifiable_parts(program);
                link.visit_program(program);
            })?;
            link.current += 1;
        }
        Ok(link)
    }

    pub fn needs_export(&self, name: &str) -> bool {
        let is_private = self.owns_export(name) || (!self.linkage.is_open && LINKER_EXPORTS.contains(&name));
        !is_private || self.times_mentioned(name) > 0 || self.strings.contains(name)
    }

    pub fn is_marker(&self, import: &str) -> bool {
        self.linkage.marker.is_some_and(|start| import.starts_with(start))
    }

    pub fn may_rename_export(&self, name: &str) -> bool {
        self.owns_export(name) && self.is_only_a_property(name)
    }

    pub fn may_rename_import(&self, name: &str) -> bool {
        self.owns_import(name) && self.is_only_a_property(name)
    }

    /// Whether the first part of an import's name may change.
    pub fn may_rename_module(&self, name: &str) -> bool {
        self.linkage.module.is_some_and(|end| name.ends_with(end)) && self.is_only_a_property(name)
    }

    /// The scripts with their new names, and without the functions that are not among `imports`.
    pub fn rewrite(&self, renamed: &BTreeMap<String, String>, imports: &BTreeSet<&str>) -> Vec<String> {
        let is_dead = |name: &String| {
            !imports.contains(renamed.get(name).unwrap_or(name).as_str())
                && self.times_mentioned(name) == self.supplies.iter().filter(|supply| supply.name == *name).count()
                && !self.strings.contains(name)
        };
        let mut edits = vec![Edits::default(); self.scripts.len()];
        for supply in self.supplies.iter().filter(|supply| is_dead(&supply.name)) {
            edits[supply.script].remove(range(supply.span));
        }
        for (name, short) in renamed {
            for PropertyUse { script, span, is_shorthand, .. } in self.mentions.get(name).into_iter().flatten() {
                edits[*script]
                    .replace(range(*span), if *is_shorthand { format!("{short}: {name}") } else { short.clone() });
            }
        }
        edits.into_iter().zip(self.scripts).map(|(edits, script)| edits.apply(script)).collect()
    }

    fn owns_export(&self, name: &str) -> bool {
        self.linkage.exports.iter().any(|prefix| name.starts_with(prefix))
    }

    fn owns_import(&self, name: &str) -> bool {
        self.linkage.imports.iter().any(|prefix| name.starts_with(prefix))
    }

    fn is_in_glue(&self, span: Span) -> bool {
        self.glue.iter().any(|part| part.contains(&(span.start as usize)))
    }

    fn mention(&mut self, name: &str, span: Span, is_shorthand: bool) {
        let is_in_glue = self.is_in_glue(span);
        self.mentions.entry(name.to_owned()).or_default().push(PropertyUse {
            script: self.current,
            span,
            is_shorthand,
            is_in_glue,
        });
    }

    fn times_mentioned(&self, name: &str) -> usize {
        self.mentions.get(name).map_or(0, Vec::len)
    }

    fn is_only_a_property(&self, name: &str) -> bool {
        let is_the_glues = self.mentions.get(name).is_some_and(|all| all.iter().all(|mention| mention.is_in_glue));
        is_the_glues && !self.strings.contains(name)
    }

    fn note_key(&mut self, key: &PropertyKey, is_shorthand: bool) {
        if let Some(name) = key.static_name() {
            self.mention(&name, key.span(), is_shorthand);
        }
    }

    fn note_supplies(&mut self, object: &ObjectExpression, may_be_import: impl Fn(&Self, &str) -> bool) {
        let ends = object.properties.iter().skip(1).map(|next| next.span().start).chain([object.span.end - 1]);
        for (property, end) in object.properties.iter().zip(ends) {
            if let Some(property) = property.as_property()
                && (property.value.is_function() || property.shorthand)
                && let Some(name) = property.key.static_name().filter(|name| may_be_import(self, name))
            {
                self.supplies.push(Supply {
                    script: self.current,
                    name: name.into_owned(),
                    span: Span::new(property.span.start, end),
                });
            }
        }
    }
}

impl<'a> Visit<'a> for Link<'_> {
    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        // Another module's glue uses the same names.
        if self.is_in_glue(object.span) {
            self.note_supplies(object, Self::owns_import);
        }
        walk::walk_object_expression(self, object);
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if property.computed {
            return walk::walk_object_property(self, property);
        }
        if self.linkage.import_table.is_some_and(|table| property.key.is_specific_static_name(table))
            && let Expression::ObjectExpression(imports) = &property.value
        {
            // The user's scripts may have an `env` of their own, so only what is known to be an import may go.
            self.note_supplies(imports, |link, name| link.imports.contains(name));
        }
        self.note_key(&property.key, property.shorthand);
        self.visit_expression(&property.value);
    }

    fn visit_binding_property(&mut self, property: &BindingProperty<'a>) {
        if property.computed {
            return walk::walk_binding_property(self, property);
        }
        self.note_key(&property.key, property.shorthand);
        self.visit_binding_pattern(&property.value);
    }

    fn visit_assignment_target_property(&mut self, property: &oxc_ast::ast::AssignmentTargetProperty<'a>) {
        use oxc_ast::ast::AssignmentTargetProperty::*;
        match property {
            AssignmentTargetPropertyIdentifier(it) => {
                self.mention(&it.binding.name, it.binding.span, true);
            }
            AssignmentTargetPropertyProperty(it) if !it.computed => self.note_key(&it.name, false),
            AssignmentTargetPropertyProperty(_) => {}
        }
        walk::walk_assignment_target_property(self, property);
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        self.mention(&member.property.name, member.property.span, false);
        self.visit_expression(&member.object);
    }

    fn visit_string_literal(&mut self, string: &StringLiteral<'a>) {
        self.strings.insert(string.value.into());
    }

    fn visit_template_element(&mut self, element: &TemplateElement<'a>) {
        self.strings.insert(element.value.raw.into());
    }
}
