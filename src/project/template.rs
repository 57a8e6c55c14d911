//! Pages that are Tera templates.

use std::path::Path;

use crate::support::error::{Error, Result};

const VARIABLES: [&str; 3] = ["title", "material", "colors"];

pub struct Template<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// Only its name makes a page a template. Braces in any other page are the page's own, as they are under Vue.
pub fn is_tera(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("tera"))
}

impl Template<'_> {
    pub fn render(&self, title: &str, palette: &str) -> Result<String> {
        let palette: serde_json::Value = serde_json::from_str(palette).unwrap_or_default();
        let mut context = tera::Context::new();
        context.insert("title", title);
        context.insert("material", &palette["material"]);
        context.insert("colors", &palette["colors"]);
        tera::Tera::one_off(self.text, &context, true).map_err(|cause| {
            let cause = cause.to_string().replace("__tera_one_off", self.name);
            let variables = VARIABLES.join(", ");
            Error::input(format!("could not render {}: {}", self.name, cause.trim_start_matches("error: ")))
                .help(format!("the variables are {variables}; put other braces between {{% raw %}} and {{% endraw %}}"))
        })
    }

    /// Whether it puts the `title` variable into its own `<title>`.
    pub fn shows_title(&self) -> bool {
        let title = self.text.split_once("<title").and_then(|(_, rest)| rest.split_once("</title"));
        title.is_some_and(|(title, _)| title.contains("{{"))
    }

    /// The first of our variables that stands in one of Tera's tags.
    pub fn variable_used(&self) -> Option<&str> {
        let tags = [("{{", "}}"), ("{%", "%}")].into_iter().flat_map(|(open, close)| {
            self.text.split(open).skip(1).filter_map(move |rest| Some(rest.split_once(close)?.0))
        });
        let words = tags.flat_map(|tag| tag.split(|next: char| !next.is_alphanumeric() && !"._".contains(next)));
        words.filter_map(|word| word.split('.').next()).find(|word| VARIABLES.contains(word))
    }
}
