//! From a path or a stream to blocks of whole lines.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::{Error, limits};

/// The bytes that are read at a time: enough to be worth a thread.
const BLOCK_BYTES: usize = 1 << 20;
const DETECTION_BYTES: usize = 1 << 14;

pub(super) type Stream<'a> = Box<dyn Read + 'a>;

/// The file at `path`, or standard input for `-`.
pub(super) fn open(path: &Path) -> Result<Stream<'static>, Error> {
    let fail = |advice: String| Error::Open {
        path: path.display().to_string(),
        advice,
    };
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() {
        return Err(fail("it is a folder; name a file in it".into()));
    }
    match File::open(path) {
        Ok(file) => Ok(Box::new(file)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(fail(
            "there is no such file; check the name and the working folder".into(),
        )),
        Err(error) => Err(fail(format!(
            "{}; check the path and its permissions",
            error.kind()
        ))),
    }
}

/// An input with its gzip layer taken off. Its first bytes tell its kind, whatever its name.
pub(super) enum Source<'a> {
    Text(Stream<'a>),
    Workbook(Stream<'a>),
}

impl<'a> Source<'a> {
    pub(super) fn of(stream: Stream<'a>) -> Result<Self, Error> {
        let (mut magic, mut stream) = peek(stream)?;
        if magic.starts_with(b"\x1f\x8b") {
            (magic, stream) = peek(Box::new(MultiGzDecoder::new(stream)))?;
        }
        Ok(match magic == b"PK\x03\x04" {
            true => Self::Workbook(stream),
            false => Self::Text(stream),
        })
    }
}

fn peek(mut stream: Stream<'_>) -> io::Result<(Vec<u8>, Stream<'_>)> {
    let mut magic = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(stream))))
}

/// Whole lines of text, each of which ends in `\n`.
#[derive(Debug, Clone)]
pub(super) struct Block {
    pub(super) text: String,
    /// The number of the first line in the input, from 1.
    pub(super) first_line: usize,
}

/// The text of a stream, a block at a time.
pub(super) struct Blocks<'a> {
    stream: Stream<'a>,
    /// The start of a line whose end has not been read yet.
    rest: Vec<u8>,
    ended: bool,
    /// The encoding of text that is not Unicode, once there has been some.
    legacy: Option<&'static Encoding>,
    lines: usize,
    bytes: usize,
    most_bytes: u64,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(stream: Stream<'a>, most_bytes: u64) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(stream);
        Self {
            stream: Box::new(decoded),
            rest: Vec::new(),
            ended: false,
            legacy: None,
            lines: 0,
            bytes: 0,
            most_bytes,
        }
    }

    /// The number of lines that have been handed out.
    pub(super) fn lines(&self) -> usize {
        self.lines
    }

    /// The first blocks, joined: enough for `lines` lines, unless those are very long.
    pub(super) fn head(&mut self, lines: usize) -> Result<String, Error> {
        let mut head = self.next()?.map_or_else(String::new, |block| block.text);
        while self.lines < lines
            && (head.len() as u64) < limits::LINE_BYTES
            && let Some(block) = self.next()?
        {
            head.push_str(&block.text);
        }
        Ok(head)
    }

    pub(super) fn next(&mut self) -> Result<Option<Block>, Error> {
        let bytes = self.whole_lines()?;
        if bytes.is_empty() {
            return Ok(None);
        }
        let text = with_plain_line_ends(self.decode(bytes));
        let first_line = self.lines + 1;
        self.lines += count(b'\n', text.as_bytes());
        Ok(Some(Block { text, first_line }))
    }

    fn whole_lines(&mut self) -> Result<Vec<u8>, Error> {
        let mut bytes = std::mem::take(&mut self.rest);
        while !self.ended {
            bytes.reserve(BLOCK_BYTES);
            let read = self
                .stream
                .by_ref()
                .take(BLOCK_BYTES as u64)
                .read_to_end(&mut bytes)?;
            self.ended = read < BLOCK_BYTES;
            self.bytes += read;
            limits::check(self.bytes, self.most_bytes, "bytes of text")?;
            if memchr::memchr(0, &bytes).is_some() {
                return Err(Error::Data(
                    "the input holds NUL characters, so it is neither text nor an .xlsx workbook; save it as CSV in UTF-8".into(),
                ));
            }
            if let Some(end) = (!self.ended).then(|| last_record_end(&bytes)).flatten() {
                self.rest = bytes.split_off(end);
                break;
            }
            limits::check(bytes.len(), limits::LINE_BYTES, "bytes in a line")?;
        }
        // With room for a last line end, a small file gives back the rest of its block.
        bytes.shrink_to(bytes.len() + 1);
        Ok(bytes)
    }

    fn decode(&mut self, bytes: Vec<u8>) -> String {
        String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            let encoding = self.legacy.get_or_insert_with(|| {
                let from = error
                    .utf8_error()
                    .valid_up_to()
                    .saturating_sub(DETECTION_BYTES / 2);
                let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
                detector.feed(&bytes[from..bytes.len().min(from + DETECTION_BYTES)], false);
                // Without a Western domain as a hint, a lone `µg` is taken for Chinese.
                detector.guess(Some(b"uk"), Utf8Detection::Deny)
            });
            encoding.decode_without_bom_handling(bytes).0.into_owned()
        })
    }
}

pub(super) fn count(byte: u8, bytes: &[u8]) -> usize {
    memchr::memchr_iter(byte, bytes).count()
}

/// The position after the last line end outside quotes or, where a stray quote leaves none, after
/// the last of all.
fn last_record_end(bytes: &[u8]) -> Option<usize> {
    let is_whole =
        |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1).is_some_and(|&next| next != b'\n');
    let mut ends = memchr::memrchr2_iter(b'\n', b'\r', bytes)
        .filter(is_whole)
        .peekable();
    let last = *ends.peek()?;
    let (mut quotes, mut counted_to) = (count(b'"', bytes), bytes.len());
    let outside = ends.find(|&end| {
        quotes -= count(b'"', &bytes[end..counted_to]);
        counted_to = end;
        quotes % 2 == 0
    });
    Some(outside.unwrap_or(last) + 1)
}

fn with_plain_line_ends(mut text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        let mut pieces = text.split('\r');
        let mut plain = String::with_capacity(text.len() + 1);
        plain.extend(pieces.next());
        for piece in pieces {
            plain.push('\n');
            plain.push_str(piece.strip_prefix('\n').unwrap_or(piece));
        }
        text = plain;
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
