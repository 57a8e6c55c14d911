//! A script, and where it came from.

use std::ops::Range;
use std::path::PathBuf;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::Span;

use super::parse::{self, Fault, Goal};
use crate::support::error::{Error, Failure, Result};
use crate::support::ui;
use crate::web::text;

/// Starts the names by which generated code imports our own modules, from `templates/`.
pub const TEMPLATE_SCHEME: &str = "stickfight:";

#[derive(Clone, Debug)]
pub struct Source {
    /// For a script inside a page, the page.
    pub path: PathBuf,
    /// Its path on the server, which its imports start from.
    pub address: String,
    pub text: String,
    pub kind: Kind,
    pub author: Author,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Classic,
    Module,
}

impl From<Kind> for Goal {
    fn from(kind: Kind) -> Self {
        if kind == Kind::Module { Self::Module } else { Self::Classic }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// It stands in the user's page, after this many lines.
    Inline(usize),
    /// It is a file of the user's.
    User,
    /// It comes from this tool, a crate or a generator.
    Glue,
}

impl Source {
    pub fn glue(path: impl Into<PathBuf>, kind: Kind, text: impl Into<String>) -> Self {
        Self { path: path.into(), address: String::new(), text: text.into(), kind, author: Author::Glue }
    }

    /// For a file that no tag names: it is a module if it cannot be a classic script.
    pub fn of_either_kind(self) -> Result<Self> {
        let classic = Self { kind: Kind::Classic, ..self };
        let is_classic = classic.inspect(|program, _| !program.body.iter().any(|line| line.is_module_declaration()));
        if is_classic.unwrap_or(false) {
            return Ok(classic);
        }
        let module = Self { kind: Kind::Module, ..classic };
        module.inspect(|_, _| ()).map(|()| module)
    }

    /// Parses the text, and lends its tree and its scopes to `look`.
    pub fn inspect<T>(&self, look: impl for<'a> FnOnce(&Program<'a>, &Scoping) -> T) -> Result<T> {
        let allocator = Allocator::default();
        let program = parse::parse(&allocator, &self.text, self.kind.into()).map_err(|fault| match fault {
            Fault::TooDeep(refusal) => refusal.into_error(&format!("the script {}", ui::path(&self.path)), &self.text),
            Fault::Syntax { at, message } => self.mistake(at, &message),
        })?;
        let scopes = SemanticBuilder::new().with_check_syntax_error(true).build(&program);
        match scopes.errors.first() {
            Some(cause) => {
                let offset = cause.labels.iter().flatten().map(|label| label.offset()).max().unwrap_or(0);
                Err(self.mistake(offset, &cause.message))
            }
            None => Ok(look(&program, scopes.semantic.scoping())),
        }
    }

    /// An error that names the file and the line of `offset`.
    pub fn mistake(&self, offset: usize, message: &str) -> Error {
        let failure = if self.author == Author::Glue { Failure::Build } else { Failure::Input };
        self.place(offset, Error::new(failure, message))
    }

    /// Puts the file and the line of `offset` ahead of an error's message.
    pub fn place(&self, offset: usize, error: Error) -> Error {
        let (path, line) = self.line_at(offset);
        error.at(&path, line)
    }

    pub fn line_at(&self, offset: usize) -> (PathBuf, usize) {
        let lines_before = if let Author::Inline(lines) = self.author { lines } else { 0 };
        (self.path.clone(), lines_before + text::line(&self.text, offset))
    }
}

pub fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// A JS string literal.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A module's code that calls `function` of the template at `path`.
pub fn call_template(path: &str, function: &str, arguments: &str) -> String {
    format!("import {{ {function} }} from '{TEMPLATE_SCHEME}{path}'; {function}({arguments});\n")
}
