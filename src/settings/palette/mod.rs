//! Palettes: finding one, and completing it for the game at hand.

mod block;
mod color;
mod excerpt;
mod sheet;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Result, nearest};
use crate::support::{built_in, ui};
use crate::web::text;
use color::Color;
use excerpt::Origin;
use sheet::MATERIALS;

pub use block::Block;
pub use sheet::Sheet;

const FILE_LIMIT: u64 = 1_000_000;

/// What is drawn straight on the paper, and the contrast ratio under which it is lost there.
const FIGURES: [&str; 3] = ["ink", "player", "rival"];
const LEAST_CONTRAST: f64 = 1.5;

/// What a kit game declares about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theme {
    pub name: String,
    /// The first is the default.
    pub materials: Vec<String>,
    /// The colour roles that the game reads, each with the game's own default.
    pub roles: Vec<(String, Option<String>)>,
    /// The defaults that take their place on dark paper.
    pub dark_roles: BTreeMap<String, String>,
}

/// A finished palette, as the page holds it.
#[derive(Clone)]
pub struct Palette {
    /// Which palette this is, in words.
    pub origin: String,
    material: Option<String>,
    colors: Vec<(String, Color)>,
}

impl Palette {
    pub fn has_colors(&self) -> bool {
        !self.colors.is_empty()
    }

    fn warn_of_low_contrast(&self) {
        let color = |name: &str| self.colors.iter().find(|(role, _)| role == name).map(|(_, color)| *color);
        for role in FIGURES {
            let Some((figure, paper)) = color(role).zip(color("paper")) else { continue };
            let ratio = figure.contrast_on(paper);
            if ratio < LEAST_CONTRAST {
                ui::warn(format_args!(
                    "`{role}` ({figure}) cannot be told from `paper` ({paper}): their contrast ratio is {ratio:.2} to 1, \
                     and 3 or more reads well; make one of them lighter or darker"
                ));
            }
        }
    }

    /// The text of the page's palette block: ASCII, and safe inside a `<script>`.
    pub fn json(&self) -> String {
        let colors: Vec<_> = self.colors.iter().map(|(role, color)| format!("\"{role}\":\"{color}\"")).collect();
        format!("{{\"material\":{},\"colors\":{{{}}}}}", serde_json::json!(self.material), colors.join(","))
    }
}

/// Reads the palette at a path, or by a bare name: from `palettes/` here or in the project, else a built-in one.
pub fn load(name: &Path, project_folders: &[PathBuf]) -> Result<Sheet> {
    let read = |path: &Path| Sheet::parse(Origin::File(path.to_owned()), &text::read("the palette", path, FILE_LIMIT)?);
    let text = name.to_string_lossy();
    if (name.exists() && !name.is_dir()) || text.contains(std::path::is_separator) {
        return read(name);
    }
    let has_ending = name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let stem = if has_ending { &text[..text.len() - ".toml".len()] } else { &text };
    let here = PathBuf::new();
    let folders = [&here].into_iter().chain(project_folders).map(|folder| folder.join("palettes"));
    let folders: Vec<_> = [here.clone()].into_iter().chain(folders).collect();

    let spellings = [format!("{stem}.toml"), text.to_string(), format!("{}.toml", stem.to_lowercase())];
    let mut paths = folders.iter().flat_map(|folder| spellings.iter().map(|file| folder.join(file)));
    if let Some(path) = paths.find(|path| path.is_file()) {
        return read(&path);
    }
    built_in_sheet(&stem.to_lowercase()).unwrap_or_else(|| Err(no_such_palette(stem, &folders[1..])))
}

fn built_in_palettes() -> impl Iterator<Item = (&'static str, &'static str)> {
    built_in::under("palettes").filter_map(|(file, text)| Some((file.strip_suffix(".toml")?, text)))
}

fn built_in_sheet(name: &str) -> Option<Result<Sheet>> {
    let (name, text) = built_in_palettes().find(|(candidate, _)| *candidate == name)?;
    Some(Sheet::parse(Origin::BuiltIn(name), text))
}

fn no_such_palette(name: &str, folders: &[PathBuf]) -> Error {
    let files = folders.iter().flat_map(std::fs::read_dir).flatten().flatten();
    let own = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()));
    let mut known: Vec<String> = own.chain(built_in_palettes().map(|(name, _)| name.to_owned())).collect();
    known.sort();
    known.dedup();
    let guess = nearest(name, known.iter().map(String::as_str)).map(|near| format!("did you mean `{near}`? "));
    Error::input(format!("there is no palette `{name}` here, in palettes/, or built in")).help(format!(
        "{}--palette takes a path, or one of: {}",
        guess.unwrap_or_default(),
        known.join(", ")
    ))
}

/// Completes a palette for a kit game. Any other game gets the colours just as they were named.
pub fn resolve(sheet: Option<&Sheet>, game: Option<&Theme>) -> Result<Palette> {
    let palette = game.map_or_else(|| Ok(as_named(sheet)), |game| resolve_theme(sheet, game))?;
    palette.warn_of_low_contrast();
    Ok(palette)
}

fn as_named(sheet: Option<&Sheet>) -> Palette {
    Palette {
        origin: sheet.map(|sheet| sheet.origin().to_string()).unwrap_or_default(),
        material: sheet.and_then(|sheet| sheet.material.as_ref()).map(|(material, _)| (*material).to_owned()),
        colors: sheet.iter().flat_map(|sheet| &sheet.roles).map(|role| (role.name.clone(), role.color)).collect(),
    }
}

fn resolve_theme(sheet: Option<&Sheet>, game: &Theme) -> Result<Palette> {
    let material = choose_material(sheet, game)?;
    let base = MATERIALS.iter().find(|(name, _)| *name == material).and_then(|(_, base)| built_in_sheet(base));
    let base =
        base.ok_or_else(|| Error::build(format!("this tool has no palette for the material `{material}`")))??;
    if let Some(sheet) = sheet {
        check_roles(sheet, game)?;
    }

    let named = |role: &str| sheet.and_then(|sheet| sheet.color(role));
    let is_dark = named("paper").is_some_and(Color::is_dark);
    let mut colors = Vec::new();
    for (role, default) in &game.roles {
        // The built-in palettes that fill gaps are light ones, so a default for dark paper comes before them.
        let (default, filling) = match game.dark_roles.get(role).filter(|_| is_dark) {
            Some(dark) => (Some(dark), None),
            None => (default.as_ref(), base.color(role)),
        };
        let color = match named(role).or(filling) {
            Some(color) => color,
            None => default.and_then(|text| Color::from_text(text).ok()).ok_or_else(|| {
                Error::input(format!("{} reads the colour `{role}`, and has no usable default for it", game.name))
                    .help(format!("add `{role} = \"#rrggbb\"` under [colors] in the palette"))
            })?,
        };
        if !sheet::is_role_name(role) {
            return Err(Error::build(format!(
                "{} declares the colour `{role}`, which no palette could name",
                game.name
            )));
        }
        colors.push((role.clone(), color));
    }
    let origin = format!("{}, in {material}", sheet.unwrap_or(&base).origin());
    Ok(Palette { origin, material: Some(material.to_owned()), colors })
}

fn choose_material<'a>(sheet: Option<&Sheet>, game: &'a Theme) -> Result<&'a str> {
    let default = game.materials.first().ok_or_else(|| Error::build(format!("{} carries no material", game.name)))?;
    let Some((sheet, (material, span))) = sheet.and_then(|sheet| Some((sheet, sheet.material.as_ref()?))) else {
        return Ok(default);
    };
    if game.materials.iter().any(|carried| carried == material) {
        return Ok(material);
    }
    let title =
        format!("{} cannot be drawn in {material}: it carries only {}", game.name, game.materials.join(" and "));
    let help = format!("use a palette with `material = \"{default}\"`");
    Err(sheet.mistake(span.clone(), &title, &format!("this is a {material} palette")).help(help))
}

/// Refuses a role that nothing knows, and mentions those that only another game reads.
fn check_roles(sheet: &Sheet, game: &Theme) -> Result<()> {
    let built_in: Vec<Sheet> =
        built_in_palettes().map(|(name, text)| Sheet::parse(Origin::BuiltIn(name), text)).collect::<Result<_>>()?;
    let own: Vec<&str> = game.roles.iter().map(|(role, _)| role.as_str()).collect();
    let mut unread = Vec::new();
    for role in sheet.roles.iter().filter(|role| !own.iter().any(|name| role.is(name))) {
        let usual: Vec<Color> = built_in.iter().filter_map(|palette| palette.color(&role.name)).collect();
        if usual.is_empty() {
            let others = built_in.iter().flat_map(|palette| &palette.roles).map(|role| role.name.as_str());
            let guess = nearest(&role.name, own.iter().copied()).or_else(|| nearest(&role.name, others));
            let guess = guess.map(|near| format!("did you mean `{near}`? ")).unwrap_or_default();
            let error = sheet.mistake(role.span.clone(), &format!("unknown colour `{}`", role.name), "no such role");
            return Err(error.help(format!("{guess}{} reads: {}", game.name, own.join(", "))));
        }
        // The built-in palettes serve every game, so a colour copied from one is no surprise.
        if !usual.contains(&role.color) {
            unread.push(role.name.as_str());
        }
    }
    if !unread.is_empty() {
        ui::warn(format_args!(
            "{} does not read these colours of {}: {}",
            game.name,
            sheet.origin(),
            unread.join(", ")
        ));
    }
    Ok(())
}
