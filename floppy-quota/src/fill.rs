//! Use against a ceiling.

use std::fmt;

use floppy_model::Thousands;

/// How close a measure is to its ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Band {
    /// At most 96%.
    Clear,
    /// Over 96%, up to the ceiling itself.
    Near,
    /// Past the ceiling.
    Over,
}

/// A measure and its ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fill {
    /// The measure.
    pub used: usize,
    /// The ceiling.
    pub cap: usize,
}

impl Fill {
    /// `used` against `cap`.
    pub fn new(used: usize, cap: usize) -> Self {
        Self { used, cap }
    }

    /// Its band.
    pub fn band(self) -> Band {
        if self.used > self.cap {
            Band::Over
        } else if self.used as u128 * 100 > self.cap as u128 * 96 {
            Band::Near
        } else {
            Band::Clear
        }
    }

    /// The share in use, rounded up so that anything past a boundary reads as past it.
    pub fn percent(self) -> usize {
        self.used.saturating_mul(100).div_ceil(self.cap.max(1))
    }

    /// Whether the ratchet lets this cap rise to `new`.
    ///
    /// The bash floppy rounds to 5,000, so that much is allowed.
    pub fn may_rise_to(self, new: usize) -> bool {
        self.band() != Band::Clear && new <= self.rise_max()
    }

    pub(crate) fn rise_max(self) -> usize {
        cap_in_steps(self.used, 5000)
    }
}

/// A tenth more than `chars`, rounded up to a multiple of `step`.
pub(crate) fn cap_in_steps(chars: usize, step: usize) -> usize {
    chars.saturating_add(chars.div_ceil(10)).div_ceil(step).max(1).saturating_mul(step)
}

impl fmt::Display for Fill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} ({}%)", Thousands(self.used), Thousands(self.cap), self.percent())
    }
}
