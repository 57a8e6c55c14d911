//! The features that `dx` builds an app for the web with.

use cargo_metadata::Package;

use crate::project::source::Features;
use crate::project::target::enabled_features;
use crate::support::error::{Error, Result};

const OTHER_PLATFORMS: [&str; 5] = ["desktop", "mobile", "native", "server", "liveview"];

/// `asked`, with the web's feature, and without the default ones that are for another platform.
pub fn for_the_web(package: &Package, mut asked: Features) -> Result<Features> {
    let of_dioxus = |entry: &str| {
        entry.split_once('/').filter(|(name, _)| name.trim_end_matches('?') == "dioxus").map(|(_, own)| own.to_owned())
    };
    // What a feature of the package turns on in Dioxus, itself or through others.
    let turns_on = |features: &Features| -> Vec<String> {
        let lists = enabled_features(package, features).into_iter().filter_map(|name| package.features.get(&name));
        lists.flatten().chain(&features.named).filter_map(|entry| of_dioxus(entry)).collect()
    };
    let alone = |name: &String| turns_on(&Features { named: vec![name.clone()], no_default: true, all: false });

    let defaults = package.features.get("default").filter(|_| !asked.no_default).into_iter().flatten();
    let (others, kept): (Vec<_>, Vec<_>) =
        defaults.partition(|name| alone(name).iter().any(|own| OTHER_PLATFORMS.contains(&own.as_str())));
    if !others.is_empty() {
        asked.no_default = true;
        asked.named.extend(kept.into_iter().cloned());
    }
    let dependencies = package.dependencies.iter().filter(|dependency| dependency.name == "dioxus");
    let always: Vec<_> = dependencies.clone().flat_map(|dependency| dependency.features.clone()).collect();
    let has = |asked: &Features, feature: &str| always.iter().chain(&turns_on(asked)).any(|own| own == feature);
    let mut names = package.features.keys().filter(|name| *name != "default");
    let own = package.features.contains_key("web").then(|| "web".to_owned());
    let own = own.or_else(|| names.find(|name| alone(name) == ["web"]).cloned());
    let is_direct = dependencies.count() > 0 && !package.dependencies.iter().any(|own| own.name == "dioxus-web");
    let web = own.or_else(|| (is_direct && !has(&asked, "web")).then(|| "dioxus/web".to_owned()));
    asked.named.extend(web.filter(|web| !enabled_features(package, &asked).contains(web)));

    if has(&asked, "fullstack") {
        return Err(Error::build(format!(
            "{} is a full-stack Dioxus app, which needs its server, and one file has none",
            package.name
        ))
        .help("build it without the `fullstack` feature of dioxus, if the game can do without server functions"));
    }
    Ok(asked)
}
