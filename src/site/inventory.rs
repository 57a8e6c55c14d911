//! What a page publishes of its project, and what it was not given.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::support::ui;

/// A longer list of files is shown by folder.
const FILES_SHOWN: usize = 20;
const FOLDERS_SHOWN: usize = 8;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Inventory {
    pub files: Vec<Published>,
    pub withheld: Vec<Withheld>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Published {
    /// Its address, from the page's folder.
    pub name: String,
    pub bytes: u64,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Withheld {
    pub name: String,
    pub reason: &'static str,
    /// What would publish it, as it is typed in a shell.
    pub flag: String,
}

impl Inventory {
    /// Adds what is in a frame whose page lies in `folder`.
    pub fn add(&mut self, other: &Self, folder: &str) {
        let name = |own: &str| format!("{folder}{own}");
        self.files.extend(other.files.iter().map(|file| Published { name: name(&file.name), ..file.clone() }));
        self.withheld.extend(other.withheld.iter().map(|file| Withheld { name: name(&file.name), ..file.clone() }));
    }

    pub fn show(&self) {
        if !self.files.is_empty() {
            ui::step("Embedding", tally(&Vec::from_iter(&self.files)));
        }
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in &self.files {
            let folder = file.name.find('/').map_or("beside the page", |end| &file.name[..=end]);
            groups.entry(if self.files.len() > FILES_SHOWN { folder } else { &file.name }).or_default().push(file);
        }
        let lines = groups.iter().map(|(folder, files)| {
            let mut reasons: Vec<_> = files.iter().map(|file| file.reason.as_str()).collect();
            reasons.sort_unstable();
            reasons.dedup();
            let more = if reasons.len() > 2 { "; and others" } else { "" };
            let what = match files[..] {
                [only] => format!("{}: {}", only.name, ui::bytes(only.bytes)),
                _ => format!("{folder}: {}", tally(files)),
            };
            format!("{what} ({}{more})", reasons[..reasons.len().min(2)].join("; "))
        });
        show_lines(lines, if self.files.len() > FILES_SHOWN { FOLDERS_SHOWN } else { FILES_SHOWN });

        if !self.withheld.is_empty() {
            ui::step("Withholding", format_args!("{} that the game may load", count_files(self.withheld.len())));
        }
        let line = |file: &Withheld| format!("{}: {}; to publish it, pass {}", file.name, file.reason, file.flag);
        show_lines(self.withheld.iter().map(line), FILES_SHOWN);
    }
}

fn show_lines(mut lines: impl ExactSizeIterator<Item = String>, most: usize) {
    lines.by_ref().take(most).for_each(|line| ui::step("", ui::excerpt(&line)));
    if lines.len() > 0 {
        ui::step("", format_args!("and {} more, which --report lists", ui::count(lines.len())));
    }
}

fn tally(files: &[&Published]) -> String {
    format!("{}, {}", count_files(files.len()), ui::bytes(files.iter().map(|file| file.bytes).sum::<u64>()))
}

fn count_files(count: usize) -> String {
    format!("{} file{}", ui::count(count), if count == 1 { "" } else { "s" })
}
