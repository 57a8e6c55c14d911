//! What each stretch of a bundle takes of the page, after compression and encoding.

use std::io::Read;
use std::ops::Range;

use super::body::{Body, Coding};
use super::elements::Payload;
use super::format::{self, Lengths};
use super::progress::Progress;
use super::zlib;
use crate::link::bundle::{Bundle, File};
use crate::settings::{Encoding, Method};
use crate::web::html::{Document, Syntax};

pub struct Costs {
    /// Of the archive's coded start, in the body.
    coded: Progress,
    /// Where the rest begins: in the archive, and in the body.
    rest: (usize, usize),
    /// Of the body, in the payload, if it is deflated.
    deflated: Option<Progress>,
    /// So many characters stand for so many bytes.
    expansion: (usize, usize),
    lengths: Lengths,
}

impl Costs {
    /// Of a page that was just built.
    pub fn measure(page: &str) -> Self {
        const WHOLE: &str = "the page has been unpacked before";
        let mut document = Document::parse(page, Syntax::Html).expect(WHOLE);
        let mut reader = Payload::take(&mut document).ok().flatten().expect(WHOLE);
        let (format, characters, mut payload) = (reader.format, reader.characters(), Vec::new());
        reader.read_to_end(&mut payload).expect(WHOLE);
        let body = Body::open(format, payload.as_slice()).expect(WHOLE);
        let coded = match &body.coding {
            Coding::Plain => Progress::starting_at(body.start),
            Coding::Max(layout) => layout.progress(&body.bytes),
            Coding::Lzma(layout) => layout.progress(&body.bytes),
        };
        Self {
            coded,
            rest: (body.held(), body.rest_start()),
            deflated: (format.method != Method::None).then(|| zlib::progress(&payload)),
            expansion: if format.encoding == Encoding::Base64 { (4, 3) } else { (characters, payload.len()) },
            lengths: body.lengths,
        }
    }

    /// Of a range of the archive, which begins with the module. Ranges that meet add up exactly.
    pub fn of(&self, range: Range<usize>) -> usize {
        self.up_to(range.end) - self.up_to(range.start)
    }

    fn up_to(&self, offset: usize) -> usize {
        let ((held, rest_start), (characters, bytes)) = (self.rest, self.expansion);
        let in_body = if offset > held { rest_start + offset - held } else { self.coded.at(offset) };
        let in_payload = self.deflated.as_ref().map_or(in_body, |progress| progress.at(in_body));
        (in_payload as u64 * characters as u64 / bytes as u64) as usize
    }

    pub fn script(&self) -> usize {
        self.of(self.lengths.module..self.lengths.module + self.lengths.script)
    }

    pub fn files<'a>(&self, bundle: &'a Bundle) -> Vec<(&'a File, usize)> {
        let mut end = self.lengths.module + self.lengths.script + self.lengths.index;
        let cost = |file: &'a File| {
            end += file.bytes.len();
            (file, self.of(end - file.bytes.len()..end))
        };
        format::in_order(&bundle.files).into_iter().map(cost).collect()
    }
}
