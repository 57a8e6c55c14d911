//! `new`: writes a starter game that holds its own copy of the kit.

mod origin;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::engines::{self, STARTER_LIBRARY};
use crate::support::error::{Doing, Error, Result};
use crate::support::{built_in, ui};
use origin::Origin;

/// Names that cargo refuses for a library, or that the starter uses for something else.
const TAKEN: [&str; 7] = ["core", "std", "alloc", "test", "proc-macro", "stickfight-build", STARTER_LIBRARY];

pub fn run(folder: &Path) -> Result<()> {
    let title = title(folder)?;
    let name = package_name(&title);
    let origin = Origin::find();
    let files = files(&name, &title, origin.as_ref());
    refuse_to_overwrite(folder, files.iter().map(|(path, _)| path.as_path()))?;

    for (path, text) in &files {
        let path = folder.join(path);
        path.parent().map_or(Ok(()), |parent| fs::create_dir_all(parent).doing("create the folder", parent))?;
        File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).doing("write", &path)?;
    }
    let shown = ui::path(folder);
    let quoted = if shown.contains(' ') { format!("\"{shown}\"") } else { shown.clone() };
    ui::result(format_args!(
        "Created the game {name} in {shown}. Its code is src/lib.rs, and its colours are palette.toml.\n\n    \
         cd {quoted}\n    \
         stickfight-build serve    # play it, and see each save at once\n    \
         stickfight-build          # write dist/index.html\n"
    ));
    if origin.is_none() {
        ui::result(
            "\nBefore you push it to GitHub, fill in TOOL_REPOSITORY in .github/workflows/page.yml:\n\
             this copy of the tool does not know an address that it can be cloned from.\n",
        );
    }
    Ok(())
}

/// The folder's own name, also when it is given as `.`.
fn title(folder: &Path) -> Result<String> {
    let whole = dunce::canonicalize(folder).or_else(|_| std::path::absolute(folder)).reading("the folder", folder)?;
    let name = whole.file_name().map(|name| name.to_string_lossy().into_owned());
    name.ok_or_else(|| {
        Error::input(format!("{} has no name to give the game", ui::path(folder)))
            .help("try `stickfight-build new my-game`")
    })
}

/// A name that cargo accepts, as near to the title as can be.
fn package_name(title: &str) -> String {
    let lower = title.to_lowercase();
    let words: Vec<_> =
        lower.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_taken = |name: &str| TAKEN.iter().chain(&engines::crates().self_contained).any(|own| *own == name);
    match words.join("-") {
        name if name.is_empty() => "game".to_owned(),
        name if name.starts_with(|first: char| first.is_ascii_digit()) || is_taken(&name) => {
            format!("game-{name}")
        }
        name => name,
    }
}

/// Each file of the new project, by its path there.
fn files(name: &str, title: &str, origin: Option<&Origin>) -> Vec<(PathBuf, String)> {
    let title = toml::Value::from(title).to_string();
    let (repository, revision) = origin.map_or(("", "main"), |origin| (&origin.repository, &origin.revision));
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let starter = built_in::under("templates/starter").map(|(path, text)| {
        // Under their real names, git and cargo would act on these files in the tool's own checkout.
        let path = path.replacen("dot-", ".", 1).replacen("manifest.toml", "Cargo.toml", 1);
        let text = text.replace("starter-game", name);
        let text = text.replace("tool-revision", &quoted(revision)).replace("tool-repository", &quoted(repository));
        (PathBuf::from(path), text.replace("\"Starter title\"", &title))
    });
    let folder = format!("game/{STARTER_LIBRARY}");
    let library = built_in::under(&folder).map(|(path, text)| (Path::new(STARTER_LIBRARY).join(path), text.to_owned()));
    starter.chain(library).collect()
}

/// Looks at every path before anything is written, so that a refusal leaves no half of a project.
fn refuse_to_overwrite<'a>(folder: &Path, files: impl Iterator<Item = &'a Path>) -> Result<()> {
    let mut in_the_way: Vec<String> = Vec::new();
    for file in files.map(|file| folder.join(file)) {
        let blocks = |path: &&Path| path.symlink_metadata().is_ok() && (*path == file || !path.is_dir());
        in_the_way.extend(file.ancestors().find(blocks).map(ui::path));
    }
    in_the_way.dedup();
    let Some(first) = in_the_way.first() else { return Ok(()) };
    let others = if in_the_way.len() > 1 { format!(", and {} more", in_the_way.len() - 1) } else { String::new() };
    Err(Error::input(format!("nothing was written: the starter would overwrite {first}{others}"))
        .help("name a new folder, or one without these files"))
}
