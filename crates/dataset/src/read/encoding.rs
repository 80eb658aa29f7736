//! From bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::Error;
use crate::remarks::Remarks;
use crate::wording::quote;

/// How much of the text that is not ASCII the detector is shown.
const DETECTION_BYTES: usize = 1 << 13;

/// The text of the whole file in one encoding: that of its byte-order mark, or the one that is
/// `named`, or the one that `chardetng` picks.
pub(super) fn decode<'a>(
    bytes: &'a [u8],
    named: Option<&str>,
    remarks: &mut Remarks,
) -> Result<Cow<'a, str>, Error> {
    let chosen = named.map_or_else(|| Ok(detect(bytes)), by_name)?;
    let (text, encoding, has_misfits) = chosen.decode(bytes);
    let is_guess = named.is_none() && encoding.output_encoding() != encoding_rs::UTF_8;
    let name = encoding.name();
    let advice = "save the whole file as UTF-8, or name its encoding with --encoding";
    if memchr::memchr(0, text.as_bytes()).is_some() {
        let problem = "the input holds NUL characters, so it is neither an .xlsx workbook nor text in a usual encoding";
        return Err(Error::Data(format!("{problem}; if it is text, {advice}")));
    } else if has_misfits && let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
        let problem = format!("some bytes here are not text in {name}; correct them, {advice}");
        return Err(Error::at(line_of(text.as_bytes(), at), problem));
    } else if is_guess && let Some(at) = odd_word(bytes, encoding) {
        let problem = format!("this line is not encoded like the others; correct it, {advice}");
        return Err(Error::at(line_of(bytes, at), problem));
    }
    let note = || format!("read the text as {name}; if its letters look wrong, use --encoding");
    remarks.notes.extend(is_guess.then(note));
    Ok(text)
}

fn by_name(name: &str) -> Result<&'static Encoding, Error> {
    let find = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    // Python and R spell some names with more hyphens than the web does.
    let found = find(name).or_else(|| find(&name.replace(['-', '_'], "")));
    let advice = "use a name such as utf-8, utf-16le, windows-1252, macintosh or shift_jis";
    found.ok_or_else(|| Error::Data(format!("there is no encoding {}; {advice}", quote(name))))
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let (mut detector, mut fed) = (EncodingDetector::new(Iso2022JpDetection::Deny), 0);
    for (_, word) in foreign_words(bytes) {
        detector.feed(word, false);
        detector.feed(b" ", false);
        fed += word.len();
        if fed > DETECTION_BYTES {
            break;
        }
    }
    // Without a Western domain as a hint, a lone `µg` is taken for Chinese.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// The words that are not all ASCII, each with its position. In no encoding but UTF-16 is a byte
/// below `0` part of another character.
fn foreign_words(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let (is_gap, mut end) = (|byte: &u8| *byte < b'0' || *byte == b';', 0);
    std::iter::from_fn(move || {
        let at = end + Encoding::ascii_valid_up_to(&bytes[end..]);
        let start = at - bytes[..at].rsplit(is_gap).next()?.len();
        end = at + bytes[at..].split(is_gap).next()?.len();
        (at < end).then(|| (start, &bytes[start..end]))
    })
}

/// Where the rarer kind of word first occurs, if `encoding` would garble words that are in UTF-8.
/// A word of another encoding can be UTF-8 by chance, but then for letters that are not its own.
fn odd_word(bytes: &[u8], encoding: &'static Encoding) -> Option<usize> {
    let (mut counts, mut firsts, mut has_twin) = ([0; 2], [None; 2], false);
    for (at, word) in foreign_words(bytes) {
        let utf8 = str::from_utf8(word).ok();
        counts[usize::from(utf8.is_some())] += 1;
        firsts[usize::from(utf8.is_some())].get_or_insert(at);
        let fits = |word| encoding.is_single_byte() && !encoding.encode(word).2;
        has_twin = has_twin || utf8.is_some_and(fits);
    }
    match counts[1] >= counts[0] {
        true => firsts[0],
        false => firsts[1].filter(|_| has_twin),
    }
}

/// The number from 1 of the line that holds the byte `at`.
pub(super) fn line_of(text: &[u8], at: usize) -> usize {
    let is_alone = |&at: &usize| text.get(at + 1) != Some(&b'\n');
    let returns = memchr::memchr_iter(b'\r', &text[..at]).filter(is_alone);
    1 + memchr::memchr_iter(b'\n', &text[..at]).count() + returns.count()
}
