//! Chooses the package that is the game.

use std::path::Path;

use cargo_metadata::{Metadata, Package};

use super::flags::GameArgs;
use super::repository;
use super::trunk::TrunkProject;
use super::workspace::{self, Family, is_cdylib, makes_module, same_file};
use super::{bevy, target};
use crate::support::error::{Error, Result, nearest};
use crate::support::ui;

/// The key of our table under `package.metadata` and `workspace.metadata`.
pub const TABLE: &str = "stickfight";
pub const BUILT_IN: [&str; 2] = ["stickfight", "feltling"];

/// Words in the names of packages that stand beside a web game, and of those that are one.
const SIDE_WORDS: [&str; 14] = [
    "server", "backend", "xtask", "tool", "tools", "cli", "editor", "bench", "mobile", "android", "ios", "native",
    "desktop", "runner",
];
const WEB_WORDS: [&str; 6] = ["web", "wasm", "www", "browser", "client", "frontend"];
const SERVERS: [&str; 5] = ["axum", "actix-web", "rocket", "warp", "cargo-run-wasm"];

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub package: &'a Package,
    metadata: &'a Metadata,
}

pub struct Choice<'a> {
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

    pub fn is_for_the_web(&self) -> bool {
        self.has_settings() || Family::of(self.package, self.metadata).is_for_the_web()
    }

    fn has_settings(&self) -> bool {
        self.package.metadata.get(TABLE).is_some()
    }

    fn has_word(&self, words: &[&str]) -> bool {
        self.name().to_lowercase().split(['-', '_']).any(|word| words.contains(&word))
    }

    fn owns_named_target(&self, game: &GameArgs) -> bool {
        self.package.targets.iter().any(|target| {
            (target.is_bin() && game.bin.as_ref() == Some(&target.name))
                || (target.is_example() && game.example.as_ref() == Some(&target.name))
        })
    }

    /// A server, a build tool, or the shim that puts the game on a phone.
    fn stands_aside(&self) -> bool {
        let mut required = self.package.dependencies.iter().filter(|used| !used.optional && used.target.is_none());
        let is_shim = self.package.metadata.get("android").is_some()
            && !self.package.targets.iter().any(|target| target.is_bin())
            && !Family(vec![self.package]).uses(&["wasm-bindgen"]);
        self.has_word(&SIDE_WORDS) || is_shim || required.any(|used| SERVERS.contains(&used.name.as_str()))
    }

    /// Whether anything at all says that it could be a web game.
    fn could_be_the_game(&self) -> bool {
        let has_page = repository::index_page(workspace::folder(self.package)).is_file();
        let exports =
            || self.package.targets.iter().any(|own| is_cdylib(own) || (own.is_bin() && target::meets_a_host(own)));
        self.has_settings() || (makes_module(self.package) && (self.is_for_the_web() || has_page || exports()))
    }
}

pub fn choose<'a>(metadata: &'a Metadata, manifest: &Path, game: &GameArgs) -> Result<Choice<'a>> {
    let members: Vec<_> = Member::all(metadata).collect();
    let chosen = |member: &Member<'a>, is_inferred| Ok(Choice { package: member.package, is_inferred });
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
    if let Some(current) = current.filter(|member| !is_owned || member.owns_named_target(game)) {
        // The package at a workspace's root may be a server, or the library that the game is built on.
        if at_root && !is_owned && members.len() > 1 && !current.could_be_the_game() {
            let games: Vec<_> = members.iter().copied().filter(Member::could_be_the_game).collect();
            if let [only] = likeliest(eligible(games, game), root).as_slice()
                && !only.stands_aside()
            {
                return chosen(only, true);
            }
        }
        return chosen(current, false);
    }

    let eligible = eligible(members, game);
    let is_inferred = eligible.len() > 1;
    match likeliest(eligible, root).as_slice() {
        [only] => chosen(only, is_inferred),
        [] => Err(Error::input(format!("the workspace of {} has no package", ui::path(manifest)))),
        several => {
            let names: Vec<_> = several.iter().map(Member::name).collect();
            let message = format!("this workspace has several packages that could be the game: {}", names.join(", "));
            Err(Error::input(message).help(format!(
                "choose one with `-p {0}`, or set `package = \"{0}\"` under [workspace.metadata.{TABLE}]",
                names[0]
            )))
        }
    }
}

/// Those with the target that was named, else with our settings, else with a module to build.
pub fn eligible<'a>(mut members: Vec<Member<'a>>, game: &GameArgs) -> Vec<Member<'a>> {
    let _ = narrow(&mut members, |member| member.owns_named_target(game))
        || narrow(&mut members, Member::has_settings)
        || narrow(&mut members, |member| makes_module(member.package));
    members
}

/// Those with the best evidence of being a web game. Each test only decides among those that the one before left.
pub fn likeliest<'a>(mut members: Vec<Member<'a>>, folder: &Path) -> Vec<Member<'a>> {
    // Two packages with our settings are two games, and only the user knows which is meant.
    if members.len() < 2 || members.iter().all(Member::has_settings) {
        return members;
    }
    let pages = repository::Contents::of(folder, folder).pages;
    let built_by_trunk: Vec<_> = pages.iter().filter_map(|page| TrunkProject::of(&page.path, &page.text)).collect();
    narrow(&mut members, |member| built_by_trunk.iter().any(|trunk| trunk.builds(member.manifest())));
    narrow(&mut members, |member| !member.stands_aside());
    narrow(&mut members, Member::is_for_the_web);
    narrow(&mut members, |member| {
        let mut modules = member.package.targets.iter().filter(|target| is_cdylib(target) || target.is_bin());
        modules.any(|target| pages.iter().any(|page| page.names_module(&target.name)))
    });
    narrow(&mut members, |member| {
        member.package.metadata.get(bevy::TABLE).is_some()
            || pages.iter().any(|page| page.path.starts_with(workspace::folder(member.package)))
    });
    narrow(&mut members, |member| member.has_word(&WEB_WORDS));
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
