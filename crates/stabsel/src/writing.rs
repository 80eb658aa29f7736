//! Writing files so that a crash leaves no half of one.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// Writes a file whole or not at all, by renaming a finished copy over it.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let write = || {
        // A device or a pipe must not be replaced, and a link is followed to its file.
        if path.metadata().is_ok_and(|target| !target.is_file()) {
            return fs::write(path, contents);
        }
        let mut file = AtomicWriteFile::open(resolved(path))?;
        file.write_all(contents)?;
        file.commit()
    };
    write().map_err(|error| unwritable(path, error))
}

/// Fails now if [`write_file`] would fail later for want of a folder or of permission.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    let probe = || match path.metadata() {
        Ok(target) if target.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(target) if !target.is_file() => Ok(()),
        _ => AtomicWriteFile::open(resolved(path))?.discard(),
    };
    probe().map_err(|error| unwritable(path, error))
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::Data(format!(
        "cannot write {}: {error}; choose another path",
        path.display()
    ))
}
