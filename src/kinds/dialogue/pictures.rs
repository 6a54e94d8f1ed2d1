//! Decodes the JPEG and PNG files that a JES program reads.
//!
//! The files are a student's and this runs outside the sandbox, so the decoders are built without
//! unsafe code, and each size is checked before its memory is reserved.

use std::collections::HashMap;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Deserialize;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::model::Files;

/// The limit on one file, and on its pixels at 3 bytes each.
const MAX_BYTES: usize = 16 << 20;
/// The limit on all of a program's files and their pixels together.
const MAX_TOTAL_BYTES: usize = 128 << 20;
const MAX_SIDE: usize = 16384;
/// Each scan of a progressive JPEG is a pass over its pixels. Encoders write about 10.
const MAX_SCANS: usize = 32;

/// The driver's request for a file's pixels. A program could forge it.
#[derive(Deserialize)]
pub struct PixelRequest {
    pub file: String,
    /// Of the bytes that the program read, which differ from ours if it has rewritten the file.
    /// It is text, since Python 2 writes a large integer with a tag that `wire` does not read.
    crc32: String,
}

/// Decodes each file once, however many interpreters ask for it.
#[derive(Default)]
pub struct PictureDecoder {
    decoded: HashMap<String, Option<Picture>>,
    bytes_used: usize,
}

struct Picture {
    crc32: String,
    rgb: Vec<u8>,
}

impl PictureDecoder {
    /// Red, green and blue, row by row, from the first of `sources` that has the file.
    pub fn pixels(&mut self, request: &PixelRequest, sources: &[&Files]) -> Option<&[u8]> {
        let PixelRequest { file, crc32 } = request;
        if !self.decoded.contains_key(file) {
            let data = sources.iter().find_map(|files| files.get(file))?;
            let picture = catch_unwind(AssertUnwindSafe(|| self.decode(data))).ok().flatten();
            self.decoded.insert(file.clone(), picture);
        }
        self.decoded[file].as_ref().filter(|it| it.crc32 == *crc32).map(|it| &it.rgb[..])
    }

    fn decode(&mut self, data: &[u8]) -> Option<Picture> {
        self.reserve(data.len())?;
        let rgb = match data {
            [0xff, 0xd8, ..] => self.jpeg(data),
            _ => self.png(data),
        }?;
        Some(Picture { crc32: checksum(data), rgb })
    }

    fn reserve(&mut self, bytes: usize) -> Option<()> {
        (bytes <= MAX_BYTES.min(MAX_TOTAL_BYTES - self.bytes_used))
            .then(|| self.bytes_used += bytes)
    }

    fn reserve_pixels(&mut self, (width, height): (usize, usize)) -> Option<()> {
        self.reserve((width.max(height) <= MAX_SIDE).then(|| 3 * width * height)?)
    }

    fn jpeg(&mut self, data: &[u8]) -> Option<Vec<u8>> {
        // Strict mode rejects a damaged file, which Java might repair in another way.
        let options = DecoderOptions::default().set_strict_mode(true).jpeg_set_max_scans(MAX_SCANS);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(data), options);
        decoder.decode_headers().ok()?;
        self.reserve_pixels(decoder.dimensions()?)?;
        match decoder.input_colorspace()? {
            ColorSpace::YCbCr | ColorSpace::RGB => decoder.decode().ok(),
            ColorSpace::Luma => decoder.decode().ok().map(from_linear_gray),
            _ => None,
        }
    }

    fn png(&mut self, data: &[u8]) -> Option<Vec<u8>> {
        let mut decoder = png::Decoder::new(Cursor::new(data));
        decoder.set_transformations(png::Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().ok()?;
        let depth = Some(header.bit_depth as u8).filter(|&depth| depth <= 8)?;
        self.reserve_pixels((header.width as usize, header.height as usize))?;
        let mut reader = decoder.read_info().ok()?;
        let mut samples = vec![0; reader.output_buffer_size()?];
        let channels = reader.next_frame(&mut samples).ok()?.color_type.samples();
        let rgb = to_rgb(&samples, channels);
        // Java reads fewer bits of gray through a palette.
        Some(if channels < 3 && depth == 8 { from_linear_gray(rgb) } else { rgb })
    }
}

fn checksum(data: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(data);
    format!("{:08x}", crc.sum())
}

/// Repeats gray three times, and drops alpha.
fn to_rgb(samples: &[u8], channels: usize) -> Vec<u8> {
    let mut rgb = Vec::with_capacity(samples.len() / channels * 3);
    for pixel in samples.chunks_exact(channels) {
        rgb.extend_from_slice(&match *pixel {
            [red, green, blue, ..] => [red, green, blue],
            _ => [pixel[0]; 3],
        });
    }
    rgb
}

/// Java takes the levels of a gray picture to be linear, and converts them to sRGB.
fn from_linear_gray(mut levels: Vec<u8>) -> Vec<u8> {
    let table: [u8; 256] = std::array::from_fn(|level| {
        let light = level as f64 / 255.0;
        (255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055)).round() as u8
    });
    levels.iter_mut().for_each(|level| *level = table[usize::from(*level)]);
    levels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Blob;

    const JPEG: &[u8] = include_bytes!("../../../tests/data/jes/progressive.jpg");
    const PNG: &[u8] = include_bytes!("../../../tests/data/jes/gray.png");

    fn size(decoder: &mut PictureDecoder, name: &str, ours: &[u8], read: &[u8]) -> Option<usize> {
        let files = Files::from([(name.to_owned(), Blob::new(ours.to_vec()))]);
        let request = PixelRequest { file: name.to_owned(), crc32: checksum(read) };
        decoder.pixels(&request, &[&files]).map(<[u8]>::len)
    }

    fn decodes(data: &[u8]) -> bool {
        size(&mut PictureDecoder::default(), "a", data, data).is_some()
    }

    #[test]
    fn a_file_that_is_cut_short_too_long_or_rewritten_has_no_pixels() {
        for data in [JPEG, PNG] {
            assert!(decodes(data));
            assert!(!decodes(&data[..data.len() - 40]));
            assert!(!decodes(&[data, &vec![0; MAX_BYTES]].concat()));
            assert_eq!(size(&mut PictureDecoder::default(), "a", data, b"other"), None);
        }
    }

    #[test]
    fn too_many_pixels_are_refused_from_the_header() {
        let mut data = JPEG.to_vec();
        let frame = data.windows(2).position(|marker| marker == [0xff, 0xc2]).unwrap();
        data[frame + 5..frame + 9].copy_from_slice(&[16, 0, 16, 0]);
        let mut decoder = PictureDecoder::default();
        assert_eq!(size(&mut decoder, "a", &data, &data), None);
        assert_eq!(decoder.bytes_used, data.len());
    }

    #[test]
    fn each_file_counts_once_towards_the_total() {
        let mut decoder = PictureDecoder::default();
        let first = size(&mut decoder, "a", PNG, PNG);
        assert_eq!(decoder.bytes_used, PNG.len() + first.unwrap());
        decoder.bytes_used = MAX_TOTAL_BYTES - PNG.len();
        assert_eq!(size(&mut decoder, "b", PNG, PNG), None);
        assert_eq!(size(&mut decoder, "a", PNG, PNG), first);
    }
}
