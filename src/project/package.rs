//! Chooses the package that is the game, by facts. Where those leave several, it lists them.

use std::path::Path;

use cargo_metadata::{Metadata, Package};

use super::bevy_cli;
use super::mentions::{Mentions, plain};
use super::repository::{self, Search};
use super::trunk::TrunkPage;
use super::workspace::{self, EngineCrates, LocalPackages, is_cdylib, module_targets, same_file};
use crate::settings::flags::GameArgs;
use crate::support::error::{Error, Result, nearest};
use crate::support::ui;

/// The key of our table under `package.metadata` and `workspace.metadata`.
pub const TABLE: &str = "stickfight";
pub const BUILT_IN: [&str; 2] = ["stickfight", "feltling"];

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub package: &'a Package,
    metadata: &'a Metadata,
}

pub struct PackageChoice<'a> {
    pub package: &'a Package,
    /// Whether it was picked from several on evidence, where no flag, setting or folder pointed at it.
    pub is_inferred: bool,
}

impl<'a> Member<'a> {
    pub fn all(metadata: &'a Metadata) -> impl Iterator<Item = Self> {
        metadata.workspace_packages().into_iter().map(move |package| Self { package, metadata })
    }

    pub fn name(&self) -> &'a str {
        self.package.name.as_str()
    }

    pub fn manifest(&self) -> &'a Path {
        self.package.manifest_path.as_std_path()
    }

    pub fn is_for_the_web(&self, engines: &EngineCrates) -> bool {
        self.has_settings() || LocalPackages::of(self.package, self.metadata).uses(&engines.all)
    }

    fn has_settings(&self) -> bool {
        self.package.metadata.get(TABLE).is_some()
    }

    fn owns_named_target(&self, game: &GameArgs) -> bool {
        self.package.targets.iter().any(|target| {
            (target.is_bin() && game.bin.as_ref() == Some(&target.name))
                || (target.is_example() && game.example.as_ref() == Some(&target.name))
        })
    }

    fn makes_module(&self) -> bool {
        module_targets(self.package).next().is_some()
    }

    fn has_page(&self) -> bool {
        repository::index_page(workspace::folder(self.package)).is_file()
    }

    fn could_be_the_game(&self, engines: &EngineCrates) -> bool {
        let has_library = self.package.targets.iter().any(is_cdylib);
        self.has_settings() || (self.makes_module() && (self.is_for_the_web(engines) || self.has_page() || has_library))
    }

    fn is_default_member(&self) -> bool {
        let defaults = &self.metadata.workspace_default_members;
        // With no `default-members`, cargo names the package at the root, or else every member.
        defaults.is_available() && defaults.contains(&self.package.id)
    }
}

pub fn choose<'a>(
    metadata: &'a Metadata,
    manifest: &Path,
    game: &GameArgs,
    engines: &EngineCrates,
) -> Result<PackageChoice<'a>> {
    let members: Vec<_> = Member::all(metadata).collect();
    let chosen = |member: &Member<'a>, is_inferred| Ok(PackageChoice { package: member.package, is_inferred });
    let root = metadata.workspace_root.as_std_path();
    let at_root = same_file(root.join("Cargo.toml"), manifest);
    let is_owned = members.iter().any(|member| member.owns_named_target(game));
    let default = workspace_default(metadata)?.filter(|_| at_root && !is_owned);

    if let Some(name) = game.package.as_deref().or(default) {
        let names: Vec<_> = members.iter().map(Member::name).collect();
        let found = members.iter().find(|member| member.name() == name);
        return chosen(found.ok_or_else(|| unknown("package", "-p", name, &names))?, false);
    }
    let current = members.iter().find(|member| same_file(member.manifest(), manifest));
    let is_inferred = current.is_some() || eligible(members.clone(), game).len() > 1;
    let mut candidates = members.clone();
    if let Some(current) = current.filter(|member| !is_owned || member.owns_named_target(game)) {
        // The package at a workspace's root may be a server, or the library that the game is built on.
        candidates.retain(|member| member.could_be_the_game(engines));
        if !at_root || is_owned || candidates.is_empty() || current.could_be_the_game(engines) {
            return chosen(current, false);
        }
    }
    match likeliest(eligible(candidates, game), root, engines).as_slice() {
        [only] => chosen(only, is_inferred),
        [] => Err(Error::input(format!("the workspace of {} has no package", ui::path(manifest)))),
        several => {
            let names: Vec<_> = several.iter().map(Member::name).collect();
            let message = format!("this workspace has several packages that could be the game: {}", names.join(", "));
            let flags: String = names.iter().map(|name| format!("\n    -p {name}")).collect();
            Err(Error::input(message).help(format!(
                "choose one:\n{flags}\n\nor set `package = \"{}\"` under [workspace.metadata.{TABLE}]",
                names[0]
            )))
        }
    }
}

/// Those with the target that was named, else with our settings, else with a module to build.
pub fn eligible<'a>(mut members: Vec<Member<'a>>, game: &GameArgs) -> Vec<Member<'a>> {
    let _ = narrow(&mut members, |member| member.owns_named_target(game))
        || narrow(&mut members, Member::has_settings)
        || narrow(&mut members, Member::makes_module);
    members
}

/// Those that the project's facts point at. Each fact only decides among those that the one before left.
pub fn likeliest<'a>(mut members: Vec<Member<'a>>, folder: &Path, engines: &EngineCrates) -> Vec<Member<'a>> {
    // Two packages with our settings are two games, and only the user knows which is meant.
    if members.len() < 2 || members.iter().all(Member::has_settings) {
        return members;
    }
    let pages = Search::of(folder, folder).pages;
    let for_trunk: Vec<_> = pages.iter().filter_map(|page| TrunkPage::of(&page.path, &page.text)).collect();
    narrow(&mut members, |member| for_trunk.iter().any(|trunk| trunk.builds(member.manifest())));

    let targets = members.iter().flat_map(|member| module_targets(member.package));
    let names: Vec<_> = targets.map(|target| plain(&target.name)).collect();
    let mentions: Vec<_> = pages.iter().map(|page| Mentions::of(page, &names)).collect();
    let place_in = |page: &Mentions, member: &Member| {
        let is_own = |name: &str| module_targets(member.package).any(|target| plain(&target.name) == name);
        page.list.iter().position(|mention| is_own(&mention.module))
    };
    narrow(&mut members, |member| mentions.iter().any(|page| place_in(page, member).is_some()));
    // Crates that one page loads together are one game, which goes by the name of the first.
    if let Some(page) = mentions.iter().find(|page| members.iter().all(|member| place_in(page, member).is_some())) {
        return Vec::from_iter(members.into_iter().min_by_key(|member| place_in(page, member)));
    }

    narrow(&mut members, |member| member.is_for_the_web(engines));
    narrow(&mut members, |member| {
        member.package.metadata.get(bevy_cli::TABLE).is_some()
            || pages.iter().any(|page| page.path.starts_with(workspace::folder(member.package)))
    });
    narrow(&mut members, Member::is_default_member);
    members
}

/// Keeps those that pass, if any does.
fn narrow<'a>(members: &mut Vec<Member<'a>>, passes: impl Fn(&Member<'a>) -> bool) -> bool {
    let passed: Vec<_> = members.iter().copied().filter(|member| passes(member)).collect();
    let any = !passed.is_empty();
    if any {
        *members = passed;
    }
    any
}

/// `package` under `[workspace.metadata.stickfight]`, which is all that table may hold.
pub fn workspace_default(metadata: &Metadata) -> Result<Option<&str>> {
    let Some(table) = metadata.workspace_metadata.get(TABLE) else { return Ok(None) };
    let only = table.as_object().filter(|table| table.len() == 1).and_then(|table| table.get("package")?.as_str());
    only.map(Some).ok_or_else(|| {
        Error::input(format!("[workspace.metadata.{TABLE}] takes one setting, `package = \"NAME\"`"))
            .help(format!("other settings go under [package.metadata.{TABLE}] in the game's own Cargo.toml"))
    })
}

pub fn unknown(what: &str, flag: &str, name: &str, known: &[&str]) -> Error {
    let error = Error::input(format!("there is no {what} named `{name}`"));
    match nearest(name, known.iter().copied()) {
        Some(near) => error.help(format!("did you mean `{flag} {near}`?")),
        None if known.is_empty() => error.help(format!("there is none at all: leave out `{flag}`")),
        None => error.help(format!("give `{flag}` one of: {}", known.join(", "))),
    }
}
