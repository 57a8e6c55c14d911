//! The calls, assignments and imports through which a script loads something.

use std::collections::{BTreeMap, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, AssignmentExpression, AssignmentTarget, AssignmentTargetProperty, Expression};
use oxc_semantic::{AstNode, NodeId, Semantic};
use oxc_span::GetSpan;

use super::gestures::Gestures;
use super::globals::{always_connects, is_watched, url_function};
use super::sources::{Step, argument, method_of, visits_items};
use super::spellings::Spellings;
use super::values::{BrowserValue, Values, property};
use crate::web::address::{HOLE, is_file};
use crate::web::html::Syntax;
use crate::web::js::Goal;
use crate::web::loads::attributes::Meaning;
use crate::web::loads::{Read, Reader, Target, Use, Via};

pub(super) struct SinkSearch<'x, 's, 'a> {
    pub reader: &'x mut Reader,
    pub semantic: &'s Semantic<'a>,
    pub values: Values<'s, 'a>,
    /// The `XMLHttpRequest`s that are made, and those whose `open` was judged.
    requests: Vec<u32>,
    opened: HashSet<u32>,
    /// The links that are given an address, and those that the script clicks.
    pub links: BTreeMap<u32, &'a Expression<'a>>,
    clicked: BTreeMap<u32, NodeId>,
    /// The loads of each `<link>` that the script makes, and those links whose `rel` only describes the page.
    pub link_loads: Vec<(u32, std::ops::Range<usize>)>,
    pub describing_links: HashSet<u32>,
    /// The node being read.
    current: NodeId,
}

/// `gesture_handlers` are the places of the functions that stand for attributes such as `onclick`.
pub fn search<'a>(reader: &mut Reader, semantic: &Semantic<'a>, goal: Goal, gesture_handlers: &[u32]) -> Read {
    let is_global = goal != Goal::Handler && semantic.source_type().is_script();
    let values = Values::new(semantic, reader.realm.globals.clone(), is_global);
    if is_global {
        // Code in strings and URLs is read apart. Only the names that matter to it are kept, so that it stays quick.
        let scoping = semantic.scoping();
        for (name, &symbol) in scoping.get_bindings(scoping.root_scope_id()) {
            let matters = is_watched(name) || property(Some(BrowserValue::Window), name) == Some(BrowserValue::Window);
            if matters && matches!(values.variable(symbol), None | Some(BrowserValue::OfTheScript)) {
                reader.realm.globals.insert((*name).to_owned());
            }
        }
    }
    let (requests, opened, links, clicked, link_loads, describing_links) = Default::default();
    let mut search = SinkSearch {
        reader,
        semantic,
        values,
        requests,
        opened,
        links,
        clicked,
        link_loads,
        describing_links,
        current: NodeId::ROOT,
    };
    // The loads that may open another page, each with the node that makes it.
    let mut openers = Vec::new();
    let outer = search.reader.via.clone();
    for node in semantic.nodes().iter() {
        let first = search.reader.loads.len();
        search.current = node.id();
        search.node(node)?;
        openers.extend((first..search.reader.loads.len()).map(|index| (index, node.id())));
    }

    search.by("XMLHttpRequest");
    for site in search.requests.iter().filter(|site| !search.opened.contains(site)) {
        search.reader.note(*site as usize, "XMLHttpRequest", Use::Fetch, Target::Computed);
    }
    for (site, address) in std::mem::take(&mut search.links) {
        if let Some(&click) = search.clicked.get(&site) {
            let first = search.reader.loads.len();
            search.by("click");
            let mut addresses = search.values.texts(address);
            // A link with a computed address is mostly a download of the script's own making.
            addresses.retain(|address| address.chars().ne([HOLE]));
            // A minifier gives one variable several jobs, so a sentence may seem to be the address.
            addresses.retain(|address| is_file(address) || !address.contains(' '));
            search.addresses(
                address.span().start as usize,
                "a link that the script clicks",
                addresses,
                Use::Navigation,
            )?;
            openers.extend((first..search.reader.loads.len()).map(|index| (index, click)));
        }
    }
    let idle = search.link_loads.iter().filter(|(site, _)| search.describing_links.contains(site));
    let idle: HashSet<_> = idle.flat_map(|(_, loads)| loads.clone()).collect();
    reader.via = outer;

    openers.retain(|(index, _)| reader.loads[*index].usage == Use::Navigation);
    if !openers.is_empty() {
        let mut gestures = Gestures::new(semantic, gesture_handlers, &reader.host_functions);
        for (index, node) in openers {
            reader.loads[index].follows_gesture |= gestures.only_after_one(node);
        }
    }
    if !idle.is_empty() {
        let mut indices = 0..;
        reader.loads.retain(|_| indices.next().is_some_and(|index| !idle.contains(&index)));
    }
    Ok(())
}

impl<'a> SinkSearch<'_, '_, 'a> {
    /// Says which of the browser's functions makes the loads that follow.
    pub fn by(&mut self, function: &str) {
        self.reader.via = Via::Function(function.to_owned());
    }

    fn node(&mut self, node: &AstNode<'a>) -> Read {
        let at = node.span().start as usize;
        let mut import = |source: &str| {
            self.by("import");
            self.reader.address(at, "import", source, Use::Import)
        };
        match node.kind() {
            AstKind::ImportDeclaration(declaration) => import(&declaration.source.value)?,
            AstKind::ExportAllDeclaration(declaration) => import(&declaration.source.value)?,
            AstKind::ExportNamedDeclaration(declaration) => {
                declaration.source.iter().try_for_each(|source| import(&source.value))?;
            }
            AstKind::ImportExpression(import) => {
                self.by("import");
                self.url(at, "import()", &import.source, Use::Import)?;
            }
            AstKind::CallExpression(call) => self.call(at, &call.callee, &call.arguments)?,
            AstKind::NewExpression(new) => self.call(at, &new.callee, &new.arguments)?,
            AstKind::AssignmentExpression(assignment) => self.assignment(assignment)?,
            AstKind::StringLiteral(literal) => self.reader.possible_module(at, &literal.value),
            AstKind::TemplateLiteral(template) => {
                template.single_quasi().iter().for_each(|text| self.reader.possible_module(at, text));
            }
            AstKind::IdentifierReference(name) if self.is_read(name) => self.mention(node, self.values.named(name)),
            AstKind::StaticMemberExpression(member) => {
                self.mention(node, self.values.property(self.values.value_of(&member.object), &member.property.name));
            }
            AstKind::ComputedMemberExpression(member) => {
                let name = member.static_property_name();
                self.mention(
                    node,
                    name.and_then(|name| self.values.property(self.values.value_of(&member.object), &name)),
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, at: usize, callee: &'a Expression<'a>, arguments: &'a [Argument<'a>]) -> Read {
        if let Some(BrowserValue::Global(path)) = self.values.value_of(callee) {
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

    fn global_call(&mut self, at: usize, path: &str, arguments: &'a [Argument<'a>]) -> Read {
        self.by(path);
        if let Some(usage) = url_function(path) {
            let what = format!("{path}()");
            for given in arguments.iter().take(if path == "importScripts" { usize::MAX } else { 1 }) {
                match given.as_expression() {
                    Some(url) => self.url(at, &what, url, usage)?,
                    None => self.reader.address(at, &what, &HOLE.to_string(), usage)?,
                }
            }
            return Ok(());
        }
        match (path, argument(arguments, 0), argument(arguments, 1)) {
            _ if always_connects(path) => self.reader.note(at, path, Use::Peer, Target::Computed),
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
            ("document.open", Some(url), _) if arguments.len() > 2 => {
                self.by("open");
                self.url(at, "open()", url, Use::Navigation)?;
            }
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
    ) -> Read {
        match (method, argument(arguments, 0), argument(arguments, 1)) {
            ("open", Some(verb), Some(url)) => {
                // In lower case these are everyday words, so the other argument must then look like an address.
                let is_verb = |verb: &String| {
                    ["GET", "POST", "PUT", "HEAD", "DELETE", "PATCH"].contains(&&*verb.to_uppercase())
                        && (*verb == verb.to_uppercase() || self.values.texts(url).iter().any(|url| is_file(url)))
                };
                match self.values.value_of(object) {
                    Some(BrowserValue::Request { site }) => drop(self.opened.insert(site)),
                    None if self.values.texts(verb).iter().any(is_verb) => {}
                    _ => return Ok(()),
                }
                self.by("XMLHttpRequest");
                self.url(at, "XMLHttpRequest.open()", url, Use::Fetch)
            }
            ("click", ..) => {
                if let Some(BrowserValue::Element { site, .. }) = self.values.value_of(object) {
                    self.clicked.insert(site, self.current);
                }
                Ok(())
            }
            ("addModule", Some(url), _) if self.is_worklet(object) => {
                self.by("Worklet.prototype.addModule");
                self.url(at, "a worklet's addModule()", url, Use::Worker)
            }
            ("add" | "addAll", Some(urls), _) if self.values.value_of(object) == Some(BrowserValue::Cache) => {
                self.by("caches");
                let urls = self.values.texts_at(urls, if method == "add" { &[] } else { &[Step::Item] });
                self.addresses(at, &format!("a cache's {method}()"), urls, Use::Connection)
            }
            (_, Some(callback), _) if visits_items(method) => {
                let Some(BrowserValue::Global(path)) = self.values.value_of(callback) else { return Ok(()) };
                let Some(usage) = url_function(&path) else { return Ok(()) };
                self.by(&path);
                // What is computed is listed already, since the function is handed on.
                let mut urls = self.values.texts_at(object, &[Step::Item]);
                urls.retain(|url| !url.starts_with(HOLE));
                self.addresses(at, &format!("{path}()"), urls, usage)
            }
            _ => self.element_call(object, method, arguments),
        }
    }

    fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>) -> Read {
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
                    if let Some(BrowserValue::Global(path)) =
                        key.and_then(|key| self.values.property(self.values.value_of(value), &key))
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
                self.values.property(self.values.value_of(member.object()), name)
            }
        };
        let Some(BrowserValue::Global(path)) = target else { return Ok(()) };
        match path.as_str() {
            "location" | "location.href" | "location.pathname" | "location.host" | "location.hostname" => {
                self.by("location");
                self.url(at, &format!("setting {path}"), value, Use::Navigation)?;
            }
            // A new query asks the server for the page again, where the same one only reloads it.
            "location.search" if self.values.texts(value) != [""] => {
                self.by("location");
                self.reader.note(at, "setting location.search", Use::Navigation, Target::Computed);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn value(&mut self, what: &str, value: &'a Expression<'a>, meaning: Meaning) -> Read {
        let at = value.span().start as usize;
        if let Meaning::Url(usage) = meaning {
            return self.url(at, what, value, usage);
        }
        self.values.texts(value).iter().try_for_each(|text| self.reader.attribute(at, what, text, meaning))
    }

    pub fn markup(&mut self, what: &str, value: &'a Expression<'a>) -> Read {
        self.markup_texts(value.span().start as usize, what, self.values.texts(value))
    }

    fn markup_texts(&mut self, at: usize, what: &str, texts: Spellings) -> Read {
        self.reader.via = Via::Markup;
        let mut texts = texts.into_iter().filter(|text| text.contains('<'));
        texts.try_for_each(|text| self.reader.decoded(at, what, &text, |reader| reader.markup(&text, Syntax::Html)))
    }

    fn url(&mut self, at: usize, what: &str, url: &'a Expression<'a>, usage: Use) -> Read {
        if let Some(text) = self.blob_text(url) {
            return self.reader.content(at, "a Blob", "html", &text, usage);
        }
        self.addresses(at, what, self.values.texts(url), usage)
    }

    fn addresses(&mut self, at: usize, what: &str, mut urls: Spellings, usage: Use) -> Read {
        // An empty string among others is what a variable holds until it is given its address.
        if urls.len() > 1 {
            urls.retain(|url| !url.is_empty());
        }
        urls.iter().try_for_each(|url| self.reader.address(at, what, url, usage))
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

    fn is_worklet(&self, object: &'a Expression<'a>) -> bool {
        let origin = self.values.sources.origin(object);
        let taken = origin.get_identifier_reference().and_then(|name| self.values.sources.symbol(name));
        match taken.and_then(|symbol| self.values.sources.of(symbol)?.first()?.steps.last()) {
            Some(Step::Key(name)) => name.ends_with("Worklet"),
            _ => method_of(origin).is_some_and(|(_, name)| name.ends_with("Worklet")),
        }
    }
}
