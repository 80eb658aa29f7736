//! The colours.

use plotters::style::RGBColor;

/// A colour. The hues are from Okabe and Ito's and Tol's palettes for colour-blind readers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    /// Nearly black.
    Ink,
    /// For what matters less.
    Grey,
    /// For the background.
    Faint,
    /// For the main thing.
    #[default]
    Blue,
    /// For what stands against it.
    Orange,
    /// One of [`Tone::SERIES`] distinct hues.
    Series(usize),
}

impl Tone {
    /// The number of hues before [`Tone::Series`] repeats.
    pub const SERIES: usize = 8;

    pub(crate) fn rgb(self) -> RGBColor {
        const HUES: [u32; Tone::SERIES] = [
            0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x882255,
        ];
        let code = match self {
            Self::Ink => 0x1f2933,
            Self::Grey => 0x7b8794,
            Self::Faint => 0xcbd2d9,
            Self::Blue => HUES[0],
            Self::Orange => HUES[1],
            Self::Series(number) => HUES[number % Self::SERIES],
        };
        let [_, red, green, blue] = code.to_be_bytes();
        RGBColor(red, green, blue)
    }

    pub(crate) fn css(self) -> String {
        self.tint(1.0)
    }

    /// The colour with white mixed in, of which it keeps `share`.
    pub(crate) fn tint(self, share: f64) -> String {
        let RGBColor(red, green, blue) = self.rgb();
        let mix = |part: u8| 255 - (share * f64::from(255 - part)) as u8;
        let [red, green, blue] = [red, green, blue].map(mix);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
