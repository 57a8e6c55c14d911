//! The calls, assignments and imports through which a script makes a request.

use std::collections::{BTreeMap, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, AssignmentExpression, AssignmentTarget, AssignmentTargetProperty, Expression};
use oxc_semantic::{AstNode, Semantic};
use oxc_span::GetSpan;

use super::Goal;
use super::forms::Forms;
use super::globals::{always_connects, is_watched, url_function};
use super::sources::{Step, argument, method_of, visits_items};
use super::values::{Thing, Values, property};
use crate::gates::requests::Scanned;
use crate::gates::requests::address::{Use, is_file};
use crate::gates::requests::html::Syntax;
use crate::gates::requests::markup::Meaning;
use crate::gates::requests::scan::{Excuse, HOLE, Scan};

pub(super) struct Search<'x, 'h, 's, 'a> {
    pub scan: &'x mut Scan<'h>,
    pub semantic: &'s Semantic<'a>,
    pub values: Values<'s, 'a>,
    /// The `XMLHttpRequest`s that are made, and those whose `open` was judged.
    requests: Vec<u32>,
    opened: HashSet<u32>,
    /// The links that are given an address, and those that the script clicks.
    pub links: BTreeMap<u32, &'a Expression<'a>>,
    clicked: HashSet<u32>,
}

pub fn search<'a>(scan: &mut Scan, semantic: &Semantic<'a>, goal: Goal) -> Scanned {
    let is_global = goal != Goal::Handler && semantic.source_type().is_script();
    let values = Values::new(semantic, scan.document.globals.clone(), is_global);
    if is_global {
        // Code in strings and URLs is read apart. Only the names that matter to it are kept, so that it stays quick.
        let scoping = semantic.scoping();
        for (name, &symbol) in scoping.get_bindings(scoping.root_scope_id()) {
            let matters = is_watched(name) || property(Some(Thing::Window), name) == Some(Thing::Window);
            if matters && matches!(values.variable(symbol), None | Some(Thing::Own)) {
                scan.document.globals.insert((*name).to_owned());
            }
        }
    }
    let (requests, opened, links, clicked) = Default::default();
    let mut search = Search { scan, semantic, values, requests, opened, links, clicked };
    semantic.nodes().iter().try_for_each(|node| search.node(node))?;

    for site in search.requests.iter().filter(|site| !search.opened.contains(site)) {
        search.scan.unknown_address(*site as usize, "XMLHttpRequest", Use::Fetch);
    }
    for (site, address) in std::mem::take(&mut search.links) {
        if search.clicked.contains(&site) {
            search.value("a link that the script clicks", address, Meaning::Url(Use::Notice))?;
        }
    }
    Ok(())
}

impl<'a> Search<'_, '_, '_, 'a> {
    fn node(&mut self, node: &AstNode<'a>) -> Scanned {
        let at = node.span().start as usize;
        let mut import = |source: &str| self.scan.address(at, "import", source, Use::Import);
        match node.kind() {
            AstKind::ImportDeclaration(declaration) => import(&declaration.source.value)?,
            AstKind::ExportAllDeclaration(declaration) => import(&declaration.source.value)?,
            AstKind::ExportNamedDeclaration(declaration) => {
                declaration.source.iter().try_for_each(|source| import(&source.value))?;
            }
            AstKind::ImportExpression(import) => self.url(at, "import()", &import.source, Use::Import)?,
            AstKind::CallExpression(call) => self.call(at, &call.callee, &call.arguments)?,
            AstKind::NewExpression(new) => self.call(at, &new.callee, &new.arguments)?,
            AstKind::AssignmentExpression(assignment) => self.assignment(assignment)?,
            AstKind::StringLiteral(literal) => self.scan.possible_module(at, &literal.value),
            AstKind::TemplateLiteral(template) => {
                template.single_quasi().iter().for_each(|text| self.scan.possible_module(at, text));
            }
            AstKind::IdentifierReference(name) if self.is_read(name) => self.mention(node, self.values.named(name)),
            AstKind::StaticMemberExpression(member) => {
                self.mention(node, self.values.property(self.values.thing(&member.object), &member.property.name));
            }
            AstKind::ComputedMemberExpression(member) => {
                let name = member.static_property_name();
                self.mention(
                    node,
                    name.and_then(|name| self.values.property(self.values.thing(&member.object), &name)),
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, at: usize, callee: &'a Expression<'a>, arguments: &'a [Argument<'a>]) -> Scanned {
        if let Some(Thing::Global(path)) = self.values.thing(callee) {
            match path.strip_suffix(".call") {
                Some(path) => self.global_call(at, path, arguments.get(1..).unwrap_or_default())?,
                None => self.global_call(at, &path, arguments)?,
            }
        }
        match method_of(callee) {
            Some((object, method)) => self.method_call(at, object, method, arguments),
            None => Ok(()),
        }
    }

    fn global_call(&mut self, at: usize, path: &str, arguments: &'a [Argument<'a>]) -> Scanned {
        if let Some(usage) = url_function(path) {
            let what = format!("{path}()");
            for given in arguments.iter().take(if path == "importScripts" { usize::MAX } else { 1 }) {
                match given.as_expression() {
                    Some(url) if path == "Audio" => self.media_source(at, &what, url)?,
                    Some(url) => self.url(at, &what, url, usage)?,
                    None => self.scan.address(at, &what, &HOLE.to_string(), usage)?,
                }
            }
            return Ok(());
        }
        match (path, argument(arguments, 0), argument(arguments, 1)) {
            _ if always_connects(path) => self.scan.report(at, path, None, "remove it", Excuse::None),
            ("XMLHttpRequest", ..) => self.requests.push(at as u32),
            ("eval" | "setTimeout" | "setInterval", Some(code), _) => self.value(path, code, Meaning::Handler)?,
            ("Function", ..) => {
                let body = arguments.last().and_then(Argument::as_expression);
                body.iter().try_for_each(|body| self.value(path, body, Meaning::Handler))?;
            }
            ("FontFace", _, Some(source)) => self.value(path, source, Meaning::Css)?,
            ("document.write" | "document.writeln", Some(first), _) => {
                self.markup_texts(first.span().start as usize, path, self.values.joined_texts(arguments))?;
            }
            ("document.open", Some(url), _) if arguments.len() > 2 => self.url(at, "open()", url, Use::Navigation)?,
            ("MediaMetadata", Some(fields), _) => {
                let steps = [Step::Key("artwork".into()), Step::Item, Step::Key("src".into())];
                self.addresses(at, "a track's artwork", self.values.texts_at(fields, &steps), Use::Media)?;
            }
            ("Object.assign", Some(target), Some(Expression::ObjectExpression(fields))) => {
                for field in fields.properties.iter().filter_map(|field| field.as_property()) {
                    field.key.static_name().iter().try_for_each(|name| self.set(target, name, &field.value))?;
                }
            }
            ("Notification", _, Some(Expression::ObjectExpression(fields))) => {
                for field in fields.properties.iter().filter_map(|field| field.as_property()) {
                    if ["icon", "image", "badge"].iter().any(|name| field.key.is_specific_static_name(name)) {
                        self.value("a notification's picture", &field.value, Meaning::Url(Use::Media))?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn method_call(
        &mut self,
        at: usize,
        object: &'a Expression<'a>,
        method: &str,
        arguments: &'a [Argument<'a>],
    ) -> Scanned {
        match (method, argument(arguments, 0), argument(arguments, 1)) {
            ("open", Some(verb), Some(url)) => {
                // In lower case these are everyday words, so the other argument must then look like an address.
                let is_verb = |verb: &String| {
                    ["GET", "POST", "PUT", "HEAD", "DELETE", "PATCH"].contains(&&*verb.to_uppercase())
                        && (*verb == verb.to_uppercase() || self.values.texts(url).iter().any(|url| is_file(url)))
                };
                match self.values.thing(object) {
                    Some(Thing::Request { site }) => drop(self.opened.insert(site)),
                    None if self.values.texts(verb).iter().any(is_verb) => {}
                    _ => return Ok(()),
                }
                self.url(at, "XMLHttpRequest.open()", url, Use::Fetch)
            }
            ("click", ..) => {
                if let Some(Thing::Element { site, .. }) = self.values.thing(object) {
                    self.clicked.insert(site);
                }
                Ok(())
            }
            ("addModule", Some(url), _) if is_worklet(self.values.sources.origin(object)) => {
                self.url(at, "a worklet's addModule()", url, Use::Worker)
            }
            ("add" | "addAll", Some(urls), _) if self.values.thing(object) == Some(Thing::Cache) => {
                let urls = self.values.texts_at(urls, if method == "add" { &[] } else { &[Step::Item] });
                self.addresses(at, &format!("a cache's {method}()"), urls, Use::Connection)
            }
            (_, Some(callback), _) if visits_items(method) => {
                let Some(Thing::Global(path)) = self.values.thing(callback) else { return Ok(()) };
                let Some(usage) = url_function(&path) else { return Ok(()) };
                // What is computed has its finding already, since the function is handed on.
                let mut urls = self.values.texts_at(object, &[Step::Item]);
                urls.retain(|url| !url.starts_with(HOLE));
                self.addresses(at, &format!("{path}()"), urls, usage)
            }
            _ => self.element_call(object, method, arguments),
        }
    }

    fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>) -> Scanned {
        let (at, value) = (assignment.span.start as usize, &assignment.right);
        let target = match &assignment.left {
            AssignmentTarget::AssignmentTargetIdentifier(name) if self.values.sources.symbol(name).is_none() => {
                self.values.named(name)
            }
            AssignmentTarget::ObjectAssignmentTarget(pattern) => {
                for taken in &pattern.properties {
                    let key = match taken {
                        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                            Some(short.binding.name.as_str().into())
                        }
                        AssignmentTargetProperty::AssignmentTargetPropertyProperty(long) => long.name.static_name(),
                    };
                    if let Some(Thing::Global(path)) =
                        key.and_then(|key| self.values.property(self.values.thing(value), &key))
                    {
                        self.handed_on(at, &path);
                    }
                }
                None
            }
            left => {
                let Some(member) = left.as_member_expression() else { return Ok(()) };
                let Some(name) = member.static_property_name() else { return Ok(()) };
                self.set(member.object(), name, value)?;
                self.values.property(self.values.thing(member.object()), name)
            }
        };
        let Some(Thing::Global(path)) = target else { return Ok(()) };
        match path.as_str() {
            "fetch" | "XMLHttpRequest" => self.scan.document.replaces_fetch = true,
            "location" | "location.href" | "location.pathname" | "location.host" | "location.hostname" => {
                self.url(at, &format!("setting {path}"), value, Use::Navigation)?;
            }
            _ => {}
        }
        Ok(())
    }

    pub fn value(&mut self, what: &str, value: &'a Expression<'a>, meaning: Meaning) -> Scanned {
        let at = value.span().start as usize;
        if let Meaning::Url(usage) = meaning {
            return self.url(at, what, value, usage);
        }
        self.values.texts(value).iter().try_for_each(|text| self.scan.attribute(at, what, text, meaning))
    }

    pub fn markup(&mut self, what: &str, value: &'a Expression<'a>) -> Scanned {
        self.markup_texts(value.span().start as usize, what, self.values.texts(value))
    }

    fn markup_texts(&mut self, at: usize, what: &str, texts: Forms) -> Scanned {
        let mut texts = texts.into_iter().filter(|text| text.contains('<'));
        texts.try_for_each(|text| self.scan.decoded(at, what, &text, |scan| scan.markup(&text, Syntax::Html)))
    }

    fn url(&mut self, at: usize, what: &str, url: &'a Expression<'a>, usage: Use) -> Scanned {
        if let Some(text) = self.blob_text(url) {
            return self.scan.content(at, "a Blob", "html", &text, usage);
        }
        self.addresses(at, what, self.values.texts(url), usage)
    }

    /// The source of an image or a sound, set in one of the ways that our pages answer from their embedded files.
    pub fn media_source(&mut self, at: usize, what: &str, url: &'a Expression<'a>) -> Scanned {
        let mut urls = self.values.texts(url);
        urls.retain(|url| !self.scan.document.embedded.may_hold(url));
        self.addresses(at, what, urls, Use::Media)
    }

    fn addresses(&mut self, at: usize, what: &str, mut urls: Forms, usage: Use) -> Scanned {
        // An empty string among others is what a variable holds until it is given its address.
        if urls.len() > 1 {
            urls.retain(|url| !url.is_empty());
        }
        urls.iter().try_for_each(|url| self.scan.address(at, what, url, usage))
    }

    /// The text of `URL.createObjectURL(new Blob([…]))`.
    fn blob_text(&self, url: &'a Expression<'a>) -> Option<String> {
        let Expression::CallExpression(call) = self.values.sources.origin(url) else { return None };
        let blob = argument(&call.arguments, 0).filter(|_| call.callee_name() == Some("createObjectURL"))?;
        let Expression::NewExpression(blob) = self.values.sources.origin(blob) else { return None };
        let Expression::ArrayExpression(parts) = self.values.sources.origin(argument(&blob.arguments, 0)?) else {
            return None;
        };
        let text = |part: Option<&'a Expression<'a>>| self.values.texts(part?).into_iter().next();
        Some(parts.elements.iter().map(|part| text(part.as_expression()).unwrap_or(HOLE.to_string())).collect())
    }
}

fn is_worklet(object: &Expression) -> bool {
    object
        .as_member_expression()
        .and_then(|member| member.static_property_name())
        .is_some_and(|name| name.ends_with("Worklet"))
}
