//! A fingerprint of parsed data, which is the same however the file was saved.

use sha2::{Digest, Sha256};

use crate::{Covariance, Table, Values};

impl Table {
    /// The SHA-256 of the names, types and cells, in hexadecimal.
    pub fn digest(&self) -> String {
        let mut hasher = Hasher::of("table", self.rows(), self.columns().len());
        for column in self.columns() {
            hasher.text(&column.name);
            match &column.values {
                Values::Numeric(numbers) => {
                    hasher.text("numeric");
                    hasher.cells(numbers, number_bytes);
                }
                Values::Categorical(factor) => {
                    hasher.text("categorical");
                    hasher.size(factor.levels.len());
                    factor.levels.iter().for_each(|level| hasher.text(level));
                    hasher.cells(&factor.codes, u32::to_le_bytes);
                }
            }
        }
        hasher.finish()
    }
}

impl Covariance {
    /// The SHA-256 of the sample size, names and entries, in hexadecimal.
    pub fn digest(&self) -> String {
        let mut hasher = Hasher::of("covariance", self.rows(), self.names().len());
        for (name, row) in self.names().iter().zip(self.matrix().rows()) {
            hasher.text(name);
            hasher.cells(&row.to_vec(), number_bytes);
        }
        hasher.finish()
    }
}

/// One spelling for each value: all NaNs are alike, and so are both zeros.
#[inline]
fn number_bytes(x: f64) -> [u8; 8] {
    match x.is_nan() {
        true => [0xff; 8],
        false => (x + 0.0).to_le_bytes(),
    }
}

/// Every field has a fixed or a stated length, so different data give different bytes.
struct Hasher(Sha256);

impl Hasher {
    fn of(kind: &str, rows: usize, columns: usize) -> Self {
        let mut hasher = Self(Sha256::new());
        hasher.text(kind);
        hasher.size(rows);
        hasher.size(columns);
        hasher
    }

    fn size(&mut self, size: usize) {
        self.0.update((size as u64).to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.size(text.len());
        self.0.update(text);
    }

    fn cells<T: Copy, const N: usize>(&mut self, cells: &[T], bytes: impl Fn(T) -> [u8; N]) {
        let mut batch = [[0; N]; 512];
        for cells in cells.chunks(batch.len()) {
            for (slot, &cell) in batch.iter_mut().zip(cells) {
                *slot = bytes(cell);
            }
            self.0.update(batch[..cells.len()].as_flattened());
        }
    }

    fn finish(self) -> String {
        let bytes = self.0.finalize();
        bytes.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
