//! The cargo profile to build in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::cargo_config::{CargoConfig, read_toml};
use crate::support::error::{Error, Result, nearest};

/// A profile of our own, so that the user's `release` builds are neither changed nor compiled again.
const OURS: &str = "stickfight";
/// The smaller levels make a frame of some games take much longer than in a release build: see docs/figures.md.
const OPT_LEVEL: &str = "3";
/// A kit game spends its frames in the browser's canvas, so the smallest code costs it next to nothing.
const KITS_OPT_LEVEL: &str = "'z'";
const CARGOS: [&str; 4] = ["dev", "release", "test", "bench"];

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Profile {
    Ours {
        /// The keys for which the user's value stands.
        users_keys: Vec<String>,
        /// The level where that is not among them, as TOML.
        opt_level: String,
    },
    /// Ours for `serve`, which compiles incrementally.
    Serve,
    /// Another, with debug assertions.
    Debug(Box<Profile>),
    Named(String),
}

impl Profile {
    pub fn name(&self) -> &str {
        match self {
            Self::Ours { .. } => OURS,
            Self::Serve => "stickfight-serve",
            Self::Debug(_) => "stickfight-debug",
            Self::Named(name) => name,
        }
    }

    /// The folder that cargo writes to, under the target's.
    pub fn folder(&self) -> &str {
        match self.name() {
            "dev" | "test" => "debug",
            "bench" => "release",
            name => name,
        }
    }
}

/// The keys of each profile that the workspace's manifest or cargo's configuration has.
pub struct Profiles(BTreeMap<String, BTreeSet<String>>);

impl Profiles {
    pub fn read(root: &Path, working_folder: &Path) -> Self {
        let config = CargoConfig::read(working_folder);
        let mut profiles: BTreeMap<_, _> = config
            .keys(&["profile"])
            .into_iter()
            .map(|name| (name.clone(), config.keys(&["profile", &name])))
            .collect();
        let manifest = read_toml(&root.join("Cargo.toml"));
        for (name, table) in manifest.iter().filter_map(|manifest| manifest.get("profile")?.as_table()).flatten() {
            let keys = table.as_table().into_iter().flat_map(|table| table.keys().cloned());
            profiles.entry(name.clone()).or_default().extend(keys);
        }
        Self(profiles)
    }

    pub fn has(&self, name: &str) -> bool {
        CARGOS.contains(&name) || self.0.contains_key(name) || self.keys(name).iter().any(|key| key == "inherits")
    }

    /// Whether the user has given our profile a value.
    pub fn has_ours(&self) -> bool {
        !self.keys(OURS).is_empty()
    }

    /// It inherits `release`, and so any level that the project sets there.
    pub fn ours(&self, is_self_contained: bool) -> Profile {
        let mut users_keys = self.keys(OURS);
        users_keys.extend(self.keys("release").into_iter().filter(|key| key == "opt-level"));
        Profile::Ours { users_keys, opt_level: if is_self_contained { KITS_OPT_LEVEL } else { OPT_LEVEL }.to_owned() }
    }

    /// `asker` is what named it.
    pub fn named(&self, name: &str, asker: &str, is_self_contained: bool) -> Result<Profile> {
        if name == OURS {
            return Ok(self.ours(is_self_contained));
        }
        if self.has(name) {
            return Ok(Profile::Named(name.to_owned()));
        }
        let known: BTreeSet<_> = self.0.keys().map(String::as_str).chain(["dev", "release", OURS]).collect();
        let error = Error::input(format!("{asker} names the profile `{name}`, which is not defined"));
        Err(match nearest(name, known.iter().copied()) {
            Some(near) => error.help(format!("did you mean `--profile {near}`?")),
            None => error.help(format!("give `--profile` one of: {}", Vec::from_iter(known).join(", "))),
        })
    }

    fn keys(&self, name: &str) -> Vec<String> {
        let prefix = format!("CARGO_PROFILE_{}_", name.to_uppercase().replace('-', "_"));
        let variables = std::env::vars_os().filter_map(|(variable, _)| {
            Some(variable.to_str()?.strip_prefix(&prefix)?.to_lowercase().replace('_', "-"))
        });
        self.0.get(name).into_iter().flatten().cloned().chain(variables).collect()
    }
}
