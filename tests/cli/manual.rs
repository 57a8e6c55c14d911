//! The manual is short and true: its recipes run, its flags exist, and its links lead somewhere.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::engines::renamed_bindgen_fixture;
use crate::help::{COMMANDS, flags_in, help};
use crate::own_build::Project;
use crate::support::{Run, Sandbox, Server, checkout};

const RECIPES: [&str; 8] = ["macroquad", "Bevy", "Trunk", "Vite", "A built folder", "A portal", "js13k", "CI"];

fn read(name: &str) -> String {
    fs::read_to_string(checkout().join(name)).unwrap()
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(checkout().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain([checkout().join("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The code blocks of one language under a heading.
fn blocks(page: &str, heading: &str, language: &str) -> String {
    let text = read(page);
    let section = text.split("\n## ").find_map(|section| section.strip_prefix(&format!("{heading}\n"))).expect(heading);
    let code = String::from_iter(section.split("```").filter_map(|block| block.strip_prefix(&format!("{language}\n"))));
    assert!(!code.is_empty(), "{heading}");
    code
}

fn recipe(heading: &str) -> String {
    blocks("docs/recipes.md", heading, "sh")
}

/// A shell that finds the tool on PATH, and has the folder and the environment of `tool`.
fn shell(sandbox: &Sandbox, tool: &Command, script: &str) -> Command {
    let mut shell = Command::new("bash");
    shell.args(["-e", "-c", script]).current_dir(sandbox.path(""));
    for (name, value) in tool.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell.env("PATH", sandbox.first_on_path(Path::new(tool.get_program()).parent().unwrap()));
    shell
}

#[track_caller]
fn follow(sandbox: &Sandbox, script: &str) -> Run {
    let run = Run::of(&mut shell(sandbox, &sandbox.fixture_command(&[]), script));
    run.exits(0);
    run
}

#[test]
fn every_recipe_has_a_test() {
    assert_eq!(Vec::from_iter(read("docs/recipes.md").lines().filter_map(|line| line.strip_prefix("## "))), RECIPES);
}

#[test]
fn the_macroquad_recipe() {
    let sandbox = Sandbox::new().with_browser();
    sandbox.fixture_game("macroquad").write("assets/missing.bin", "which other tests withhold");
    follow(&sandbox, &recipe("macroquad")).says("passed every gate").says("index.zip");
}

/// Bevy itself takes too long to compile, so this has only its layout. `scripts/check-bevy` follows the recipe with Bevy.
#[test]
fn the_bevy_recipe() {
    let sandbox = renamed_bindgen_fixture("recipe-bevy");
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + "\n[package.metadata.bevy_cli]\n");
    sandbox.write("assets/never named.txt", "a level");
    follow(&sandbox, &recipe("Bevy")).says("never named.txt").says("In page");
}

#[test]
fn the_trunk_recipe() {
    let sandbox = renamed_bindgen_fixture("recipe-trunk");
    sandbox.write("index.html", "<link data-trunk rel=rust><link data-trunk rel=copy-dir href=assets>");
    follow(&sandbox, &recipe("Trunk"));
    sandbox.plays(|browser| browser.wait_until("document.body.dataset.drawn"));
}

#[test]
fn the_vite_recipe() {
    let project = Project::new("recipe-vite", "");
    Run::of(&mut shell(&project.sandbox, &project.command(&[]), &recipe("Vite"))).exits(0);
    project.answers(1);
}

#[test]
fn the_recipe_for_a_built_folder() {
    let sandbox = Sandbox::new().with_browser();
    sandbox.write("site/index.html", "<script>fetch('a.txt')</script>A game").write("site/a.txt", "a level");
    follow(&sandbox, &recipe("A built folder")).says("game.html: built, and passed every gate");
}

#[test]
fn the_recipe_for_a_portal() {
    let (sandbox, portal) = (renamed_bindgen_fixture("recipe-portal"), Server::new("self.sdk = 'ready'"));
    sandbox.write("index.html", format!("<script src={}></script>", portal.url()));
    follow(&sandbox, &recipe("A portal").replace("sdk.example.com", &portal.host())).says("index.zip");
    sandbox.plays(|browser| browser.wait_until("self.sdk"));
}

#[test]
fn the_js13k_recipe() {
    let sandbox = Sandbox::new();
    Run::of(&mut shell(&sandbox, &sandbox.command(&[]), &recipe("js13k"))).exits(0);
    assert!(sandbox.read_bytes("my-game/dist/index.zip").len() <= 13_312);
}

#[test]
fn the_ci_recipe() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "");
    Run::of(&mut shell(&sandbox, &sandbox.command(&[]), &recipe("CI"))).exits(0);
    assert!(sandbox.read("summary.md").contains("no change"));
}

#[test]
fn the_gitlab_job_holds_a_branch_to_the_commit_that_it_left() {
    let job = blocks("docs/ci.md", "GitLab", "yaml");
    let steps = job.split_once("\n  script:\n").unwrap().1.lines().map_while(|line| line.strip_prefix("    - "));
    let script = Vec::from_iter(steps).join("\n");
    let (sandbox, scratch) = (Sandbox::new(), Sandbox::new());
    sandbox.game_crate(".", "game", "[package.metadata.stickfight]\nnotice = ['credits.txt']");
    sandbox.write("credits.txt", "Few words").write(".gitignore", "target\ndist");
    let run = |script: &str| {
        let mut shell = shell(&sandbox, &sandbox.command(&[]), script);
        Run::of(shell.env("CI_DEFAULT_BRANCH", "main").env("TMPDIR", scratch.path("")))
    };
    let commit = "git add . && git -c user.name=test -c user.email=test@localhost commit -qm change";
    run(&format!("git init -qb main && {commit} && git remote add origin . && {script}")).exits(0).says("no change");
    sandbox.write("credits.txt", "More words. ".repeat(200));
    run(&format!("git checkout -qb branch && {commit} && {script}")).exits(3).says("the page grew by");
}

#[test]
fn the_reference_has_every_flag_and_no_page_has_one_that_is_gone() {
    let helps = String::from_iter(COMMANDS.map(|command| help(command, "--help")));
    let real = BTreeSet::from_iter(flags_in(&helps).filter(|flag| !["--help", "--version"].contains(flag)));
    let reference = read("docs/cli.md");
    assert_eq!(BTreeSet::from_iter(flags_in(&reference)), real);

    let of_other_programs = "--path --git --rev --root --release --body-file --detach --sky --before";
    for (path, text) in pages() {
        let is_known = |flag: &&str| real.contains(flag) || of_other_programs.split(' ').any(|own| own == *flag);
        let ours = text.lines().filter(|line| !line.starts_with("trunk build ") && !line.starts_with("bevy build "));
        assert_eq!(ours.flat_map(flags_in).find(|flag| !is_known(flag)), None, "{}", path.display());
    }
}

#[test]
fn every_flag_of_the_build_and_of_serve_is_a_setting_but_the_four_that_the_reference_names() {
    let helps = help("", "--help") + &help("serve", "--help");
    let sandbox = Sandbox::new();
    let is_refused = |flag: &&str| {
        // No setting takes a table, so nothing is built.
        sandbox.game_crate(".", "game", &format!("[package.metadata.stickfight]\n{} = {{}}", &flag[2..]));
        sandbox.run(&[]).exits(2).stderr.contains("is not a setting")
    };
    let refused = Vec::from_iter(BTreeSet::from_iter(flags_in(&helps)).into_iter().filter(is_refused));
    assert_eq!(refused, ["--debug", "--force", "--help", "--manifest-path", "--package", "--version"]);
}

#[test]
fn the_manual_is_short_and_its_links_lead_somewhere() {
    let mut pages = pages();
    assert!(pages.iter().map(|(_, text)| text.split_whitespace().count()).sum::<usize>() <= 12_000);
    pages.push((checkout().join("CHANGELOG.md"), read("CHANGELOG.md")));
    let anchor = |heading: &str| {
        heading.to_lowercase().replace(' ', "-").replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    for (path, text) in &pages {
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = fs::read(if file.is_empty() { path.clone() } else { path.with_file_name(file) }).expect(link);
            let target = String::from_utf8_lossy(&target);
            let mut headings = target.lines().filter_map(|line| line.strip_prefix("##")?.split_once(' '));
            assert!(place.is_empty() || headings.any(|(_, own)| anchor(own) == place), "{link} in {}", path.display());
        }
    }
}
