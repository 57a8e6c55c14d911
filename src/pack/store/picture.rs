//! Takes a PNG's pixels out of their deflate, in the form that LZMA codes best. [`super::restore`] describes the form,
//! and makes a PNG of it again.

use std::io::{Cursor, Read};

use png::{BitDepth, DeflateCompression, Filter};
use rustc_hash::FxHashMap;

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Chunks that depend on how the pixels are compressed: Apple's index, and two kinds of signature.
const DEPENDENT: [&[u8]; 3] = [b"iDOT", b"dSIG", b"caBX"];
/// A row, with its filter, must fit one stored block of deflate.
const LONGEST_ROW: usize = 65_534;
/// Two forms are compared on about so many of their bytes.
const SAMPLE: usize = 150_000;

/// A file's bytes before its `IDAT` chunks, what those hold, and the bytes after them.
fn split(file: &[u8]) -> Option<(&[u8], Vec<u8>, &[u8])> {
    let (mut rest, mut data, mut ends) = (file.strip_prefix(SIGNATURE)?, Vec::new(), None);
    loop {
        let (start, length) = (file.len() - rest.len(), u32::from_be_bytes(*rest.first_chunk()?) as usize);
        let (chunk, checksum) = rest.split_off(..length.checked_add(12)?)?[4..].split_last_chunk()?;
        let (name, content) = chunk.split_at(4);
        (crc32fast::hash(chunk).to_be_bytes() == *checksum && !DEPENDENT.contains(&name)).then_some(())?;
        if name == b"IDAT" {
            let (first, last) = ends.unwrap_or((start, start));
            (last == start).then_some(())?;
            ends = Some((first, file.len() - rest.len()));
            data.extend(content);
        } else if name == b"IEND" {
            return ends.map(|(first, last)| (&file[..first], data, &file[last..]));
        }
    }
}

/// The rows in `data`, if it holds those and nothing else.
fn inflate(data: &[u8], length: usize) -> Option<Vec<u8>> {
    let (mut reader, mut rows) = (flate2::bufread::ZlibDecoder::new(data), Vec::with_capacity(length));
    reader.by_ref().take(length as u64 + 1).read_to_end(&mut rows).ok()?;
    (rows.len() == length && reader.total_in() == data.len() as u64).then_some(rows)
}

pub struct Picture<'a> {
    before: &'a [u8],
    after: &'a [u8],
    /// As the file has them, each behind its filter.
    lines: Vec<u8>,
    pixels: Vec<u8>,
    info: png::OutputInfo,
}

/// One way to write a picture's rows.
#[derive(Default)]
struct Rows {
    bytes: Vec<u8>,
    filters: Vec<u8>,
    palette: Vec<u8>,
    lacks_green: bool,
}

impl<'a> Picture<'a> {
    /// `None` for a file that is damaged or unusual, or whose rows come to more than `most_bytes`.
    pub fn read(file: &'a [u8], most_bytes: usize) -> Option<Self> {
        let (before, data, after) = split(file)?;
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().ok().filter(|own| !own.info().interlaced && !own.info().is_animated())?;
        let mut pixels = vec![0; reader.output_buffer_size().filter(|bytes| *bytes <= most_bytes)?];
        let info = reader.next_frame(&mut pixels).ok().filter(|info| info.line_size <= LONGEST_ROW)?;
        let lines = inflate(&data, pixels.len() + info.height as usize)?;
        Some(Self { before, after, lines, pixels, info })
    }

    /// Whether the two differ in nothing but their compression.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.before, self.after, &self.pixels) == (other.before, other.after, &other.pixels)
    }

    /// The length of the PNG that a page makes.
    pub fn restored_length(&self) -> usize {
        self.before.len() + 18 + self.lines.len() + 5 * self.info.height as usize + self.after.len()
    }

    /// Also gives the bytes that a pixel has in the form. `estimate` tells how well rows of such pixels are coded.
    pub fn form(&self, estimate: impl Fn(&[u8], usize) -> usize) -> (Vec<u8>, usize) {
        let png::OutputInfo { height, line_size, color_type, bit_depth, .. } = self.info;
        let pixel_bytes = (color_type.samples() * bit_depth as usize).div_ceil(8);
        let has_colours = pixel_bytes >= 3 && bit_depth == BitDepth::Eight;
        let width = |rows: &Rows| if rows.palette.is_empty() { pixel_bytes } else { 1 };

        let plain = || Rows { bytes: self.pixels.clone(), filters: vec![0; height as usize], ..Rows::default() };
        let first = has_colours.then(|| self.indexed(pixel_bytes)).flatten().unwrap_or_else(plain);
        let mut forms = vec![first];
        // Pictures of few colours are coded best as they are, unless they are large enough to be gradients.
        if self.pixels.len() > 4_096 {
            let filtered = [Some(self.lines.clone()), self.filtered(Filter::Paeth), self.filtered(Filter::Sub)];
            forms.extend(filtered.iter().flatten().map(|lines| rows_of(lines, line_size, pixel_bytes, has_colours)));
        }
        let cost = |rows: &Rows| {
            let row = rows.bytes.len() / height as usize;
            let bands = rows.bytes.chunks(row * 16).step_by((self.pixels.len() / SAMPLE).max(1));
            estimate(&Vec::from_iter(bands).concat(), width(rows))
        };
        let best = if forms.len() > 1 { forms.iter().min_by_key(|rows| cost(rows)) } else { None }.unwrap_or(&forms[0]);

        let Rows { bytes, filters, palette, lacks_green } = best;
        let (colours, before, after) = (palette.len() / pixel_bytes, self.before.len(), self.after.len());
        let header = [height as usize, line_size, pixel_bytes, colours, usize::from(*lacks_green), before, after];
        let header = header.map(|number| (number as u32).to_le_bytes());
        let mut form = [header.as_flattened(), bytes, palette, filters, self.before, self.after].concat();
        // The next picture's pixels keep their places in a word.
        form.resize(form.len().next_multiple_of(4), 0);
        (form, width(best))
    }

    fn indexed(&self, pixel_bytes: usize) -> Option<Rows> {
        let pixels = || self.pixels.chunks(pixel_bytes);
        let (mut indices, mut last) = (FxHashMap::default(), &[][..]);
        for pixel in pixels() {
            if std::mem::replace(&mut last, pixel) != pixel {
                indices.insert(pixel, 0);
                (indices.len() <= 256).then_some(())?;
            }
        }
        // Like colours get like numbers, and two pictures with the same colours the same ones.
        let mut palette = Vec::from_iter(indices.keys().copied());
        palette
            .sort_by_key(|own| (own.get(3), 2 * u32::from(own[0]) + 4 * u32::from(own[1]) + u32::from(own[2]), *own));
        indices.extend(palette.iter().copied().zip(0..=u8::MAX));
        let (bytes, filters) = (pixels().map(|pixel| indices[pixel]).collect(), vec![0; self.info.height as usize]);
        Some(Rows { bytes, filters, palette: palette.concat(), lacks_green: false })
    }

    fn filtered(&self, filter: Filter) -> Option<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.info.width, self.info.height);
        encoder.set_color(self.info.color_type);
        encoder.set_depth(self.info.bit_depth);
        encoder.set_deflate_compression(DeflateCompression::FdeflateUltraFast);
        encoder.set_filter(filter);
        // A picture with a palette of its own is refused here, and gains nothing by a filter.
        encoder.write_header().ok()?.write_image_data(&self.pixels).ok()?;
        inflate(&split(&file)?.1, self.lines.len())
    }
}

/// The three colours of a pixel tend to change together, so the green is taken from the other two.
fn rows_of(lines: &[u8], row_bytes: usize, pixel_bytes: usize, has_colours: bool) -> Rows {
    let lines = || lines.chunks(row_bytes + 1);
    let mut bytes = Vec::from_iter(lines().map(|line| &line[1..])).concat();
    for pixel in bytes.chunks_mut(pixel_bytes).take_while(|_| has_colours) {
        (pixel[0], pixel[2]) = (pixel[0].wrapping_sub(pixel[1]), pixel[2].wrapping_sub(pixel[1]));
    }
    Rows { bytes, filters: lines().map(|line| line[0]).collect(), palette: Vec::new(), lacks_green: has_colours }
}
