//! Tells a licence comment, which must travel with its code, from any other comment.

const WORDS: [&str; 5] = ["license", "licence", "copyright", "@preserve", "©"];

/// `comment` is a whole comment of JS, CSS or HTML, with the marks that open it.
pub fn is_licence(comment: &str) -> bool {
    let text = comment.to_lowercase();
    ["/*!", "//!", "<!--!"].iter().any(|start| text.starts_with(start)) || WORDS.iter().any(|word| text.contains(word))
}
