//! The imports that `gl.js` and its plugins supply, as `env: { name: … }` or as `imports.env.name = …`.

use std::collections::BTreeSet;
use std::ops::Range;

use oxc_ast::ast::{AssignmentExpression, Expression, MemberExpression, ObjectProperty};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use crate::support::edits::Edits;
use crate::support::error::Result;
use crate::web::js::{Kind, Source, Survey, range};

#[derive(Default)]
struct Entries {
    supplied: BTreeSet<String>,
    /// Those that can be taken out: each with its place, and what must stand there instead.
    removable: Vec<(String, Range<usize>, &'static str)>,
    /// The imports that JS calls too.
    read: BTreeSet<String>,
}

fn entries(script: &Source) -> Result<Entries> {
    script.inspect(|program, _| {
        let mut entries = Entries::default();
        entries.visit_program(program);
        entries
    })
}

pub fn supplied(script: &Source) -> Result<BTreeSet<String>> {
    Ok(entries(script)?.supplied)
}

/// The imports among `names` that `own`, a project's older `gl.js`, can take from `newer`, and a script that adds them.
pub fn borrow(names: &BTreeSet<&str>, newer: &Source, own: &Source) -> Result<(Vec<String>, Source)> {
    let script = |entries: &str| {
        Source::glue(&newer.path, Kind::Classic, format!("Object.assign(importObject.env, {{ {entries} }});"))
    };
    let absent = &Survey::of(newer)?.declared - &Survey::of(own)?.declared;
    let mut found = entries(newer)?.removable;
    found.retain(|(name, range, _)| {
        names.contains(name.as_str())
            && Survey::of(&script(&newer.text[range.clone()])).is_ok_and(|entry| entry.free.is_disjoint(&absent))
    });
    let text: String = found.iter().map(|(_, range, _)| &newer.text[range.clone()]).collect();
    Ok((found.into_iter().map(|(name, ..)| name).collect(), script(&text)))
}

/// Drops from `gl.js` and from each plugin the imports that nothing uses.
pub fn keep_only<'a>(imported: &BTreeSet<&str>, scripts: impl Iterator<Item = &'a mut Source>) -> Result<()> {
    let scripts = scripts.map(|script| Ok((entries(script)?, script))).collect::<Result<Vec<_>>>()?;
    let read: BTreeSet<_> = scripts.iter().flat_map(|(entries, _)| entries.read.clone()).collect();
    for (entries, script) in scripts.into_iter().filter(|(_, script)| script.text.contains(super::plugins::ADD_PLUGIN))
    {
        let mut edits = Edits::default();
        for (name, range, filler) in entries.removable {
            if !imported.contains(name.as_str()) && !read.contains(&name) {
                // The lines stay, for messages that count them.
                let lines = "\n".repeat(script.text[range.clone()].matches('\n').count());
                edits.replace(range, format!("{filler}{lines}"));
            }
        }
        script.text = edits.apply(&script.text);
    }
    Ok(())
}

fn name_in_env<'a>(member: &MemberExpression<'a>) -> Option<&'a str> {
    let owner = member.object().as_member_expression()?.static_property_name()?;
    member.static_property_name().filter(|_| owner == "env")
}

impl<'a> Visit<'a> for Entries {
    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if let Expression::ObjectExpression(env) = &property.value
            && property.key.is_specific_static_name("env")
        {
            // Each entry takes its comma with it.
            let ends = env.properties.iter().skip(1).map(|next| next.span().start).chain([env.span.end - 1]);
            for (entry, end) in env.properties.iter().zip(ends) {
                let Some(name) = entry.as_property().and_then(|entry| entry.key.static_name()) else { continue };
                self.supplied.insert(name.to_string());
                self.removable.push((name.into(), entry.span().start as usize..end as usize, ""));
            }
        }
        walk::walk_object_property(self, property);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        let Some(name) = assignment.left.as_member_expression().and_then(name_in_env) else {
            return walk::walk_assignment_expression(self, assignment);
        };
        self.supplied.insert(name.to_owned());
        // Any other value may do something as it is worked out.
        if assignment.right.is_function() || assignment.right.is_identifier_reference() {
            self.removable.push((name.to_owned(), range(assignment.span), "void 0"));
        }
        self.visit_expression(&assignment.right);
    }

    fn visit_member_expression(&mut self, member: &MemberExpression<'a>) {
        self.read.extend(name_in_env(member).map(String::from));
        walk::walk_member_expression(self, member);
    }
}
