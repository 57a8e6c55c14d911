//! Makes a linked script smaller. The glue in it is minified. The user's code loses only comments and indentation.

use std::ops::Range;

use oxc_ast::ast::{FunctionBody, Program, RegExpLiteral, StringLiteral, TemplateLiteral};
use oxc_ast_visit::{Visit, walk};

use super::marks::minifiable_parts;
use super::minify::{Names, minify};
use super::{Kind, Source, range};
use crate::support::edits::Edits;
use crate::support::error::Result;
use crate::web::licence::is_licence;

const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

pub struct Compacted {
    pub code: String,
    /// The licence comments that were taken out of it, which the page must carry in another place.
    pub licences: Vec<String>,
}

pub fn compact(script: &str, names: Names) -> Result<Compacted> {
    let (glue, gaps, licences) = Source::glue("the game's script", Kind::Classic, script)
        .inspect(|program, _| (minifiable_parts(program), gaps(program), licences(program)))?;
    let mut edits = Edits::default();
    let mut kept_from = 0;
    for part in glue.iter().chain([&(script.len()..script.len())]) {
        // A gap may run into the glue beside it, whose marks are comments too.
        let first = gaps.partition_point(|gap| gap.end <= kept_from);
        for gap in gaps[first..].iter().take_while(|gap| gap.start < part.start) {
            let gap = gap.start.max(kept_from)..gap.end.min(part.start);
            let filler = match &script[gap.clone()] {
                text if text.is_empty() || gap.start == 0 || gap.end == script.len() => "",
                // A line break can end a statement.
                text if text.contains(LINE_ENDS) => "\n",
                _ => " ",
            };
            edits.replace(gap, filler);
        }
        kept_from = part.end;
    }
    for part in glue {
        let code = minify(&script[part.clone()], names)?;
        let is_ended = code.ends_with(';') || script[part.end..].trim().is_empty();
        edits.replace(part, if is_ended { code } else { code + ";" });
    }
    Ok(Compacted { code: edits.apply(script), licences })
}

/// Each run of comments and white space that lies between two tokens.
fn gaps(program: &Program) -> Vec<Range<usize>> {
    let mut literals = Literals::default();
    literals.visit_program(program);
    let mut is_gap: Vec<_> = program.source_text.bytes().map(|byte| byte.is_ascii_whitespace()).collect();
    program.comments.iter().for_each(|comment| is_gap[range(comment.span)].fill(true));
    literals.0.into_iter().for_each(|literal| is_gap[literal].fill(false));

    let (mut gaps, mut start) = (Vec::new(), 0);
    for run in is_gap.chunk_by(bool::eq) {
        gaps.extend(run[0].then_some(start..start + run.len()));
        start += run.len();
    }
    gaps
}

/// Lines of `//` that follow one another count as one comment.
fn licences(program: &Program) -> Vec<String> {
    let text = program.source_text;
    let blocks = program.comments.chunk_by(|above, below| {
        let between = &text[above.span.end as usize..below.span.start as usize];
        above.is_line() && below.is_line() && between.trim_matches([' ', '\t']) == "\n"
    });
    let blocks = blocks.map(|block| &text[range(block[0].span.merge(block[block.len() - 1].span))]);
    blocks.filter(|comment| is_licence(comment)).map(String::from).collect()
}

/// The places where spaces and comments are data.
#[derive(Default)]
struct Literals(Vec<Range<usize>>);

impl<'a> Visit<'a> for Literals {
    fn visit_string_literal(&mut self, literal: &StringLiteral<'a>) {
        self.0.push(range(literal.span));
    }

    fn visit_reg_exp_literal(&mut self, literal: &RegExpLiteral<'a>) {
        self.0.push(range(literal.span));
    }

    fn visit_template_literal(&mut self, literal: &TemplateLiteral<'a>) {
        self.0.push(range(literal.span));
    }

    /// Before there were template literals, a shader was written as the comment in an empty function.
    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        self.0.extend(body.is_empty().then(|| range(body.span)));
        walk::walk_function_body(self, body);
    }
}

#[cfg(test)]
mod tests {
    use super::super::marks::{as_written, minifiable};
    use super::*;

    fn compacted(script: &str) -> String {
        compact(script, Names::Shorten).unwrap().code
    }

    #[test]
    fn the_users_code_loses_only_comments_and_indentation() {
        for (script, expected) in [
            (
                "  // note\n  let paused = false;\n\n  if (paused)   go(1 + 2);\n",
                "let paused = false;\nif (paused) go(1 + 2);",
            ),
            ("function f() { return /* \n */ 1 }", "function f() { return\n1 }"),
            ("a/**/in/**/b; a - /**/ -b", "a in b; a - -b"),
            ("'  /* a */' + `\n  // b ${ c }  ` + /  [/*]  /", "'  /* a */' + `\n  // b ${ c }  ` + /  [/*]  /"),
            ("text(function () {/*\n  void main() {}\n*/})", "text(function () {/*\n  void main() {}\n*/})"),
            ("a = 1 <!-- old\n--> older\nb = 2", "a = 1\nb = 2"),
        ] {
            assert_eq!(compacted(script), expected);
        }
    }

    #[test]
    fn glue_is_minified_unless_it_holds_the_users_code() {
        let glue = minifiable("{ const answer = ask( 1 ); tell(answer) }");
        assert_eq!(
            compacted(&format!("own( 1 );\n  {glue}\n  (own)( 2 )")),
            "own( 1 );\n{let e=ask(1);tell(e)};\n(own)( 2 )"
        );
        assert_eq!(compacted(&minifiable(&format!("{glue} more( 1 )"))), "{let e=ask(1);tell(e)}more(1);");
        let mixed = minifiable(&format!("{glue} {}", as_written("{ let own = 1 }")));
        assert_eq!(compacted(&mixed), "{let e=ask(1);tell(e)}; { let own = 1 }");
    }

    #[test]
    fn a_block_of_glue_is_opened_only_if_it_declares_nothing() {
        let glue = minifiable("a(); { b(); c() } { let d = e(); f(d) } if (g) { h() } else { i(); j() }");
        assert_eq!(compacted(&glue), "a();b();c();{let t=e();f(t)}if(g)h();else{i();j()}");
    }

    #[test]
    fn licences_are_handed_over_whole() {
        let header = "// Shake 1.0\n// Copyright its authors\n// Use it freely.";
        let script = format!("{header}\n\n// a note\na(); /*! MIT */ {}", minifiable("/** @license BSD */ b()"));
        let Compacted { code, licences } = compact(&script, Names::Shorten).unwrap();
        assert_eq!(
            (code.as_str(), licences),
            ("a(); b();", [header, "/*! MIT */", "/** @license BSD */"].map(String::from).into())
        );
    }
}
