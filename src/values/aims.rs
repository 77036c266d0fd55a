//! The ways in which fast code breaks. An input may be aimed at any of them.
//!
//! The search picks a few for each case. A [`Random`](super::Random) has none until then, so what a bare
//! seed gives, which saved files rely on, does not depend on them.

use std::sync::Arc;

use super::scanner::Literals;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Longer inputs, with lengths around the multiples of a block.
    Blocks,
    /// Arguments that are nearly equal, or made from each other.
    Related,
    /// One short special stretch in plain filler.
    Placed,
    /// Text, numerals and syntax, whole or with one flaw.
    NearlyValid,
    /// Floats that land on ties or cancel, and integers that carry.
    Arithmetic,
    /// The literals in the user's source.
    Literals,
    /// A model that keeps to one operation, with keys that seldom repeat.
    Deep,
    /// Edits of earlier inputs. No distribution asks about this one or the next.
    Variation,
    /// Scratch that a longer input has used.
    Scratch,
}

impl Aim {
    pub const ALL: [Aim; 9] = [
        Aim::Blocks,
        Aim::Related,
        Aim::Placed,
        Aim::NearlyValid,
        Aim::Arithmetic,
        Aim::Literals,
        Aim::Deep,
        Aim::Variation,
        Aim::Scratch,
    ];

    #[inline]
    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// Some aims.
#[derive(Clone, Default)]
pub struct Aims {
    bits: u32,
    literals: Option<Arc<Literals>>,
}

impl Aims {
    pub fn all_but(left_out: &[Aim], literals: &Arc<Literals>) -> Aims {
        let is_on = |aim: &&Aim| {
            !left_out.contains(aim) && (**aim != Aim::Literals || !literals.is_empty())
        };
        let bits = Aim::ALL.iter().filter(is_on).map(|aim| aim.bit()).sum();
        Aims { bits, literals: Some(Arc::clone(literals)) }
    }

    /// Those that `noise` picks, each once in four times. So they come alone and in every combination,
    /// and many inputs have none that concerns them.
    #[inline]
    pub fn some(&self, noise: u64) -> Aims {
        let bits = self.bits & noise as u32 & (noise >> u32::BITS) as u32;
        Aims {
            bits,
            literals: self.literals.as_ref().filter(|_| bits & Aim::Literals.bit() != 0).cloned(),
        }
    }

    #[inline]
    pub fn has(&self, aim: Aim) -> bool {
        self.bits & aim.bit() != 0
    }

    #[inline]
    pub fn literals(&self) -> Option<Arc<Literals>> {
        self.literals.clone()
    }
}
