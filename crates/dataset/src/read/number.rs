//! The number at the start of some text, which is most of what reading a table costs.

/// So many digits make a whole number that an `f64` holds exactly.
const EXACT_DIGITS: usize = 15;

const POWERS_OF_TEN: [f64; EXACT_DIGITS + 1] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
];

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
    let mut value = 0_i64;
    let mut read_digits = |mut at: usize| {
        while let digit @ 0..=9 = text.get(at)?.wrapping_sub(b'0') {
            value = 10 * value + i64::from(digit);
            at += 1;
        }
        Some(at)
    };
    let whole = read_digits(0)?;
    let (end, decimals) = match text[whole] {
        b'.' => read_digits(whole + 1).map(|end| (end, end - whole - 1))?,
        _ => (whole, 0),
    };
    if !(1..=EXACT_DIGITS).contains(&(whole + decimals)) || matches!(text[end], b'e' | b'E') {
        return None;
    }
    let size = value as f64 / POWERS_OF_TEN[decimals];
    Some((
        f64::from_bits(size.to_bits() | (sign as u64) << 63),
        sign + end,
    ))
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
