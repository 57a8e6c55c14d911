//! The palette that a finished page holds, which is all that is known of its game's colours.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::color::Color;
use super::{Palette, Sheet, Theme, resolve, sheet};
use crate::support::error::{Error, Result};
use crate::support::ui;

#[derive(Deserialize)]
pub struct Block {
    material: Option<String>,
    colors: BTreeMap<String, String>,
    #[serde(skip)]
    page: String,
}

impl Block {
    /// `page` is what the user calls the page.
    pub fn parse(json: &str, page: &str) -> Result<Self> {
        let unreadable = |cause: String| {
            Error::input(format!("the palette block of {page} cannot be read: {cause}"))
                .help("undo the last edit to that block, or build the page again")
        };
        let block: Self = serde_json::from_str(json).map_err(|cause| unreadable(cause.to_string()))?;
        if let Some(role) = block.colors.keys().find(|role| !sheet::is_role_name(role)) {
            return Err(unreadable(format!("`{}` is no colour's name", ui::excerpt(role))));
        }
        Ok(Self { page: page.to_owned(), ..block })
    }

    /// The palette that takes this one's place. A kit game gives the `materials` that it carries.
    pub fn repainted(&self, sheet: &Sheet, materials: Option<Vec<String>>) -> Result<Palette> {
        let Some(mut materials) = materials else { return self.with_named_colors(sheet) };
        // With no material named, the page keeps its own.
        materials.sort_by_key(|material| Some(material) != self.material.as_ref());
        let roles = self.colors.iter().map(|(role, color)| (role.clone(), Some(color.clone()))).collect();
        resolve(Some(sheet), Some(&Theme { name: self.page.clone(), materials, roles, dark_roles: BTreeMap::new() }))
    }

    /// Any other game keeps the names that it was built with, since its CSS and scripts use those.
    fn with_named_colors(&self, sheet: &Sheet) -> Result<Palette> {
        let (read, unread): (Vec<_>, Vec<_>) =
            sheet.roles.iter().partition(|role| self.colors.keys().any(|name| role.is(name)));
        if read.is_empty() {
            let error = Error::input(format!("{} has none of the colours of {}", self.page, sheet.origin()));
            return Err(error.help(match Vec::from_iter(self.colors.keys().cloned()).join(", ") {
                names if names.is_empty() => "it was built with no palette, so its game chooses its own colours".into(),
                names => format!("it has: {names}"),
            }));
        }
        if !unread.is_empty() {
            let names = Vec::from_iter(unread.iter().map(|role| role.name.as_str())).join(", ");
            ui::warn(format_args!("{} does not have these colours of {}: {names}", self.page, sheet.origin()));
        }
        let color = |(role, text): (&String, &String)| {
            let color = sheet.color(role).or_else(|| Color::from_text(text).ok()).ok_or_else(|| {
                Error::input(format!("the `{role}` of {} is not a colour", self.page))
                    .help(format!("add `{role} = \"#rrggbb\"` under [colors] in the palette"))
            })?;
            Ok((role.clone(), color))
        };
        let colors = self.colors.iter().map(color).collect::<Result<_>>()?;
        let named = resolve(Some(sheet), None)?;
        Ok(Palette { colors, material: named.material.or_else(|| self.material.clone()), ..named })
    }
}
