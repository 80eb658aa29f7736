//! From a path or a stream to its bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Deref;
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use memmap2::MmapMut;

use crate::{Error, limits};

/// The room for a stream of unknown size, at first.
const FIRST_ROOM: usize = 1 << 16;

/// A whole input. Its memory is a mapping of its own, so that it can have huge pages: faulting
/// small ones in would take a fifth of the time of reading a table.
pub(super) struct Bytes {
    room: MmapMut,
    length: usize,
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.room[..self.length]
    }
}

impl Bytes {
    /// A copy of `start`, in room for `size` bytes.
    fn with_room(start: &[u8], size: usize) -> Result<Self, Error> {
        let lack = |_| Error::Memory("the file".to_owned(), size);
        let (mut room, length) = (MmapMut::map_anon(size).map_err(lack)?, start.len());
        // It is only a hint, which a kernel may not know.
        #[cfg(target_os = "linux")]
        let _ = room.advise(memmap2::Advice::HugePage);
        room[..length].copy_from_slice(start);
        Ok(Self { room, length })
    }

    /// Adds all that `stream` has.
    fn append(&mut self, mut stream: impl Read) -> Result<(), Error> {
        loop {
            if self.length == self.room.len() {
                *self = Self::with_room(self, 2 * self.length)?;
            }
            match stream.read(&mut self.room[self.length..]) {
                Ok(0) => return Ok(()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => self.length += read?,
            }
        }
    }
}

/// The unpacked bytes of the file at `path`, or of standard input for `-`.
pub(super) fn of_path(path: &Path, most: u64) -> Result<Bytes, Error> {
    let advice = match File::open(path) {
        _ if path == Path::new("-") => return of_stream(io::stdin(), 0, most),
        _ if path.is_dir() => "it is a folder; name a file in it".into(),
        Ok(file) => return of_stream(&file, file.metadata()?.len().min(most) as usize, most),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            "there is no such file; check the name and the working folder".into()
        }
        Err(error) => format!("{}; check the path and its permissions", error.kind()),
    };
    let path = path.display().to_string();
    Err(Error::Open { path, advice })
}

/// The bytes of a stream of about `size` bytes, unpacked if they are in gzip, up to the `most`.
pub(super) fn of_stream(stream: impl Read, size: usize, most: u64) -> Result<Bytes, Error> {
    let mut stream = BufReader::new(stream);
    let mut stream: Box<dyn Read> = match stream.fill_buf()?.starts_with(b"\x1f\x8b") {
        true => Box::new(MultiGzDecoder::new(stream)),
        false => Box::new(stream),
    };
    let (mut bytes, mut lines) = (Bytes::with_room(&[], FIRST_ROOM.max(size + 1))?, 0);
    loop {
        let start = bytes.len();
        bytes.append(stream.by_ref().take(limits::LINE_BYTES))?;
        limits::check(bytes.len(), most, "bytes of text")?;
        let piece = &bytes[start..];
        if (piece.len() as u64) < limits::LINE_BYTES {
            return Ok(bytes);
        }
        if memchr::memchr2(b'\n', b'\r', piece).is_none() {
            limits::check(usize::MAX, limits::LINE_BYTES, "bytes in a line")?;
        }
        // A stream may be endless. Every other line may be blank.
        if start > size {
            lines += memchr::memchr_iter(b'\n', piece).count();
        }
        limits::check(lines / 2, limits::ROWS, "rows")?;
    }
}
