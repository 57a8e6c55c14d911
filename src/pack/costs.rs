//! What each stretch of a bundle takes of the page, after compression and encoding.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;

use super::body::{Body, Unpacked};
use super::elements::Payload;
use super::format::Lengths;
use super::progress::Progress;
use super::zlib;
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
    /// Where each file is, in the archive or in the store after it.
    places: BTreeMap<String, Range<usize>>,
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
        let Body { layout, lengths, bytes } = &body;
        let (coded, rest, lengths) = (layout.progress(bytes), (layout.held(), layout.coded().end), *lengths);
        let Unpacked { store, places, .. } = body.unpack(format.has_store).expect(WHOLE);
        let end = places.last().map_or(0, |(_, place)| place.end);
        let stored = store.places().into_iter().map(|(name, place)| (name, end + place.start..end + place.end));
        Self {
            coded,
            rest,
            deflated: (format.method != Method::None).then(|| zlib::progress(&payload)),
            expansion: if format.encoding == Encoding::Base64 { (4, 3) } else { (characters, payload.len()) },
            lengths,
            places: places.into_iter().chain(stored).collect(),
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

    /// A file that is the same as another costs nothing.
    pub fn file(&self, name: &str) -> usize {
        self.places.get(name).map_or(0, |place| self.of(place.clone()))
    }
}
