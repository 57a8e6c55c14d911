//! The forms that a string may take, with [`HOLE`] for what is not known.

use crate::gates::requests::scan::HOLE;

pub type Forms = Vec<String>;

/// How many forms of one string are kept.
pub const MOST_FORMS: usize = 16;

pub fn unknown() -> Forms {
    vec![HOLE.to_string()]
}

/// At least one form, and at most [`MOST_FORMS`].
pub fn capped(mut forms: Forms) -> Forms {
    forms.dedup();
    if forms.is_empty() || forms.len() > MOST_FORMS {
        forms.truncate(MOST_FORMS - 1);
        forms.extend(unknown());
    }
    forms
}

pub fn join(mut fronts: Forms, backs: &[String]) -> Forms {
    if let [back] = backs {
        fronts.iter_mut().for_each(|front| front.push_str(back));
        return fronts;
    }
    let pairs = fronts.iter().flat_map(|front| backs.iter().map(move |back| format!("{front}{back}")));
    pairs.take(MOST_FORMS + 1).collect()
}

/// `form.replace(pattern, with)`. Later matches become holes, so that a chain of calls cannot multiply the text.
pub fn replace(form: &str, pattern: &str, with: &[String]) -> Forms {
    match form.split_once(pattern).filter(|_| !pattern.is_empty()) {
        Some((front, back)) => {
            join(join(vec![front.to_owned()], with), &[back.replace(pattern, HOLE.encode_utf8(&mut [0; 4]))])
        }
        // The page's own address is empty here, and may hold the pattern.
        None if form.is_empty() => unknown(),
        None => vec![blank_placeholders(form)],
    }
}

/// Makes a hole of each `{name}`, `{{name}}` and `${name}`, which a pattern that cannot be read is likely to fill.
fn blank_placeholders(form: &str) -> String {
    let mut parts = form.split('{');
    let mut blanked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}') {
            Some((name, rest)) if name.trim().chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.')) => {
                blanked.truncate(blanked.trim_end_matches(['{', '$']).len());
                blanked.extend([HOLE].into_iter().chain(rest.trim_start_matches('}').chars()));
            }
            _ => blanked.extend(["{", part]),
        }
    }
    blanked
}
