//! The number at the start of some text, which is most of what reading a table costs.

/// So many digits make a whole number that an `f64` holds exactly.
const EXACT_DIGITS: usize = 15;

const POWERS_OF_TEN: [i64; EXACT_DIGITS + 1] = {
    let (mut powers, mut exponent) = ([1; _], 1);
    while exponent <= EXACT_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// Reads one number after another.
#[derive(Default)]
pub(super) struct Numbers {
    /// A file that has one number in full precision has many, for which the short cut is a detour.
    last_was_long: bool,
}

impl Numbers {
    /// The finite number that `text` starts with, and its length.
    #[inline(always)]
    pub(super) fn read(&mut self, text: &[u8]) -> Option<(f64, usize)> {
        if !self.last_was_long
            && let Some(short) = short_decimal(text)
        {
            return Some(short);
        }
        let (x, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
        self.last_was_long = length > EXACT_DIGITS + 2;
        x.is_finite().then_some((x, length))
    }
}

/// A number such as `-12.5`, of few digits and without an exponent. It is the quotient of two exact
/// numbers, and so is rounded correctly (Clinger 1990).
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<(f64, usize)> {
    // The signs of data are unpredictable, so nothing branches on them.
    let sign = usize::from(*text.first()? == b'-');
    let text: &[u8; EXACT_DIGITS + 2] = text[sign..].first_chunk()?;
    let read_digits = |mut value: i64, mut at: usize| {
        while let digit @ 0..=9 = text.get(at)?.wrapping_sub(b'0') {
            (value, at) = (10 * value + i64::from(digit), at + 1);
        }
        Some((value, at))
    };
    let (mut value, whole) = read_digits(0, 0)?;
    let (mut end, mut decimals) = (whole, 0);
    if text[whole] == b'.' {
        let (fraction, count) = leading_digits(*text[whole + 1..].first_chunk()?);
        (value, end) = read_digits(value * POWERS_OF_TEN[count] + fraction, whole + 1 + count)?;
        decimals = end - whole - 1;
    }
    if !(1..=EXACT_DIGITS).contains(&(whole + decimals)) || matches!(text[end], b'e' | b'E') {
        return None;
    }
    let size = value as f64 / POWERS_OF_TEN[decimals] as f64;
    Some((
        f64::from_bits(size.to_bits() | (sign as u64) << 63),
        sign + end,
    ))
}

/// The value and the number of the digits that `bytes` start with. It has no branches, since the
/// number of decimals varies unpredictably where zeros are trimmed.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (i64, usize) {
    let each = |byte| u64::from_le_bytes([byte; 8]);
    let digits = u64::from_le_bytes(bytes) ^ each(b'0');
    let above_nine = (digits.wrapping_add(each(0x80 - 10)) | digits) & each(0x80);
    let count = above_nine.trailing_zeros() / 8;
    // Each step joins neighbouring groups of digits, with one multiplication.
    let join = |groups: u64, bits: u32, base: u64| groups.wrapping_mul(base << bits | 1) >> bits;
    let twos = join(digits.unbounded_shl(64 - 8 * count), 8, 10) & 0x00ff_00ff_00ff_00ff;
    let fours = join(twos, 16, 100) & 0x0000_ffff_0000_ffff;
    (join(fours, 32, 10_000) as i64, count as usize)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 10_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_number_has_the_bits_that_the_standard_library_gives(
            cell in "[-+]?[0-9]{0,18}(\\.[0-9]{0,16})?([eE]-?[0-9]{1,2})?|-?0(\\.0)?",
        ) {
            let text = format!("{cell},{}", "1".repeat(20));
            let read = Numbers::default().read(text.as_bytes());
            prop_assert_eq!(
                read.map(|(x, length)| (x.to_bits(), length)),
                cell.parse().ok().map(|x: f64| (x.to_bits(), cell.len()))
            );
        }
    }
}
