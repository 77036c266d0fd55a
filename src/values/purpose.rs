//! What an input is drawn for.

/// What an input is drawn for. Every distribution decides by this alone how to draw it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    /// Comparing answers, for which every style is wanted.
    #[default]
    Check,
    /// Wrapping a narrow counter: the input is long, and mostly of one value.
    Long,
    /// Every length is at its most. All values have this scale, if there is one.
    Extreme(Option<Scale>),
    /// The extreme with high values, but a graph is one path through all its vertices.
    LongestPath,
    /// Every length is at its most, and the input looks the same at every size.
    Timing(Timing),
}

/// The design of an input that is to be timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timing {
    /// Uniform values, and graphs of no particular shape.
    Typical,
    /// Likewise, but a graph is a path with a shortcut between one vertex and each of the others.
    /// If the path is light, a search for shortest paths keeps finding better ones.
    Shortcuts(Hub),
    /// Any of the generator's styles, as this seed picks them.
    Styled(u64),
}

/// Where on the path all shortcuts meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hub {
    First,
    Middle,
}

/// How large the numbers of one input are. They share a scale, because bugs need numbers that
/// collide or that overflow *together*.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Within this distance of the value nearest to zero.
    Within(u64),
    Uniform,
    /// At or near the top of the range.
    High,
    /// At or near the bottom of the range.
    Low,
    /// An end of the range, or next to one or to zero.
    Edges,
    /// A new choice for every number.
    Mixed,
}

impl Purpose {
    #[inline]
    pub fn is_extreme(self) -> bool {
        matches!(self, Purpose::Extreme(_) | Purpose::LongestPath)
    }

    /// Whether every length is to be as great as the size allows.
    #[inline]
    pub fn fills_size(self) -> bool {
        self.is_extreme() || matches!(self, Purpose::Timing(_))
    }

    /// Whether shapes that are rare, or slow to draw, are wanted.
    pub fn wants_variety(self) -> bool {
        matches!(self, Purpose::Check | Purpose::Long | Purpose::Timing(Timing::Styled(_)))
    }

    /// The scale that all values must have, unless that is left to chance.
    #[inline]
    pub fn scale(self) -> Option<Scale> {
        match self {
            Purpose::Extreme(scale) => scale,
            Purpose::LongestPath => Some(Scale::High),
            Purpose::Timing(Timing::Typical | Timing::Shortcuts(_)) => Some(Scale::Uniform),
            Purpose::Check | Purpose::Long | Purpose::Timing(Timing::Styled(_)) => None,
        }
    }

    /// What to settle for when the rules allow no input of this extreme.
    pub fn relaxed(self) -> Purpose {
        if self.is_extreme() { Purpose::Extreme(None) } else { self }
    }
}
