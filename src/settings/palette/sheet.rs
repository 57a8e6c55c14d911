//! A palette file, read as people type it.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::color::Color;
use super::excerpt::{self, Origin};
use crate::support::error::{Error, Result, nearest};

/// Each material, and the built-in palette that supplies what another leaves out.
pub(super) const MATERIALS: [(&str, &str); 2] = [("pen", "notebook"), ("felt", "felt")];
const FORMAT_VERSION: &str = "1";
const KEYS: [&str; 3] = ["material", "colors", "version"];

/// What one file says, with the places, so that a mistake found once the game is known can still be shown.
#[derive(Clone, Debug)]
pub struct Sheet {
    origin: Origin,
    text: String,
    pub(super) material: Option<(&'static str, Range<usize>)>,
    pub(super) roles: Vec<ColorRole>,
}

#[derive(Clone, Debug)]
pub struct ColorRole {
    pub name: String,
    pub span: Range<usize>,
    pub color: Color,
}

impl ColorRole {
    pub fn is(&self, name: &str) -> bool {
        plain(&self.name) == plain(name)
    }
}

/// A name with its letter case and its separators evened out.
fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

/// Such a name needs no escaping in JSON, in HTML or as a CSS custom property.
pub fn is_role_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// A table's entries in the order of the file.
fn entries<'a, 'i>(table: &'a DeTable<'i>) -> Vec<(&'a str, Range<usize>, &'a Spanned<DeValue<'i>>)> {
    let mut entries: Vec<_> = table.iter().map(|(key, value)| (key.get_ref().as_ref(), key.span(), value)).collect();
    entries.sort_by_key(|(_, span, _)| span.start);
    entries
}

impl Sheet {
    pub(super) fn parse(origin: Origin, text: &str) -> Result<Self> {
        let mut sheet = Self { origin, text: text.to_owned(), material: None, roles: Vec::new() };
        let document = DeTable::parse(text).map_err(|error| sheet.syntax_mistake(&error))?;

        let mut entries = entries(document.get_ref());
        // A later format may have keys that this one lacks, and then the version is the thing to report.
        entries.sort_by_key(|(key, ..)| plain(key) != "version");
        let mut seen = HashSet::new();
        for (key, span, value) in entries {
            match plain(key).as_str() {
                "version" => sheet.read_version(value)?,
                "material" if sheet.material.is_some() => return Err(sheet.twice(key, span)),
                "material" => sheet.read_material(value)?,
                "colors" | "colours" | "color" | "colour" => sheet.read_colors(value, &mut seen)?,
                _ => return Err(sheet.unknown_key(key, span, value.get_ref())),
            }
        }
        Ok(sheet)
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::BuiltIn(_) => None,
        }
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(super) fn color(&self, role: &str) -> Option<Color> {
        self.roles.iter().find(|candidate| candidate.is(role)).map(|found| found.color)
    }

    pub(super) fn mistake(&self, span: Range<usize>, title: &str, label: &str) -> Error {
        excerpt::mistake(&self.origin, &self.text, span, title, label)
    }

    fn read_version(&self, value: &Spanned<DeValue>) -> Result<()> {
        let number = value.get_ref().as_integer().map(|number| number.as_str());
        if number.or(value.get_ref().as_str()) == Some(FORMAT_VERSION) {
            return Ok(());
        }
        let error = self.mistake(value.span(), "this tool does not know that palette format", "unknown version");
        Err(error.help(format!("update stickfight-build, or write `version = {FORMAT_VERSION}`")))
    }

    fn read_material(&mut self, value: &Spanned<DeValue>) -> Result<()> {
        let name = plain(value.get_ref().as_str().unwrap_or_default());
        let known = MATERIALS.map(|(material, _)| material);
        let Some(material) = known.into_iter().find(|material| *material == name) else {
            let choices = known.map(|material| format!("`material = \"{material}\"`")).join(" or ");
            return Err(self
                .mistake(value.span(), "unknown material", "no such material")
                .help(format!("write {choices}")));
        };
        self.material = Some((material, value.span()));
        Ok(())
    }

    fn read_colors(&mut self, value: &Spanned<DeValue>, seen: &mut HashSet<String>) -> Result<()> {
        let Some(table) = value.get_ref().as_table() else {
            let error = self.mistake(value.span(), "the colours must be a table", "not a table");
            return Err(error.help("write `[colors]`, and under it lines such as `paper = \"#e9dcc3\"`"));
        };
        for (key, span, value) in entries(table) {
            let name = key.trim().replace(' ', "_");
            if ["material", "version"].contains(&plain(key).as_str()) {
                let error = self.mistake(span, &format!("`{key}` is not a colour"), "this is inside [colors]");
                return Err(error.help("move this line above `[colors]`"));
            }
            if !is_role_name(&name) {
                let error = self.mistake(span, "a colour cannot have this name", "unusable name");
                return Err(error.help("use the letters a to z, digits, `-` and `_`"));
            }
            if !seen.insert(plain(key)) {
                return Err(self.twice(key, span));
            }
            let color = Color::from_toml(value.get_ref()).map_err(|mistake| {
                self.mistake(value.span(), &format!("`{key}` has no usable colour"), &mistake.what).help(mistake.fix)
            })?;
            self.roles.push(ColorRole { name, span, color });
        }
        Ok(())
    }

    fn twice(&self, key: &str, span: Range<usize>) -> Error {
        self.mistake(span, &format!("`{key}` is set twice"), "set again here").help("keep one of the two lines")
    }

    fn unknown_key(&self, key: &str, span: Range<usize>, value: &DeValue) -> Error {
        let help = match nearest(key, KEYS) {
            Some(near) => format!("did you mean `{near}`?"),
            None if value.is_table() => "colours go in a table named `[colors]`".to_owned(),
            None if Color::from_toml(value).is_ok() => "colours go under a line that says `[colors]`".to_owned(),
            None => {
                "a palette holds `material` and `[colors]`; start the line with `#` to keep it as a note".to_owned()
            }
        };
        self.mistake(span, &format!("a palette has no `{key}`"), "unknown key").help(help)
    }

    fn syntax_mistake(&self, error: &toml::de::Error) -> Error {
        let span = error.span().unwrap_or(0..0);
        let line = excerpt::line_at(&self.text, span.start);
        if error.message().contains("duplicate key") {
            return self.twice(self.text.get(span.clone()).unwrap_or_default(), span);
        }
        self.mistake(span, "this palette is not valid TOML", error.message()).help(likely_fix(line.trim()))
    }
}

/// How a line that TOML refuses was probably meant.
fn likely_fix(line: &str) -> String {
    let general = "each line is `name = \"value\"`, a heading such as `[colors]`, or a note that starts with `#`";
    if line.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        return "the file is in an encoding other than UTF-8: save it as UTF-8".to_owned();
    }
    if let Some(control) = line.chars().find(|character| character.is_control() && *character != '\t') {
        return format!("this line holds an invisible control character, U+{:04X}: delete it", u32::from(control));
    }
    if line.contains(['“', '”', '‘', '’', '„']) {
        return "replace the curly quotes with straight ones: \"".to_owned();
    }
    if line.contains(|character: char| !character.is_ascii() && (character.is_whitespace() || character == '\u{feff}'))
    {
        return "this line holds an invisible character, such as a no-break space: type it again".to_owned();
    }
    if line.starts_with(['{', '"']) && !line.contains('=') {
        return format!("this looks like JSON, and a palette is TOML: {general}");
    }
    let Some((key, value)) = line.split_once(['=', ':']).filter(|(key, _)| is_role_name(&plain(key))) else {
        return general.to_owned();
    };
    let value = value.trim();
    let value = value.split(" #").next().unwrap_or(value).split(" //").next().unwrap_or(value);
    let value = value.trim_end_matches([',', ';', ' ']).trim_matches(['"', '\'']);
    if value.is_empty() || value.starts_with(['[', '{']) || value.contains(['"', '\\']) || value.len() > 80 {
        return general.to_owned();
    }
    format!("write it with `=` and quotes, and nothing after them: {} = \"{value}\"", plain(key))
}
