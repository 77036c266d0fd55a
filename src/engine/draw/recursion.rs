//! Makes a recursive generator end, however eagerly it branches.

use super::Draw;

/// Closures nested deeper than this are taken to be calling themselves.
const PLAIN_DEPTH: usize = 3;

#[derive(Default)]
pub(super) struct Recursion {
    depth: usize,
    /// The calls so far that were deeper than `PLAIN_DEPTH`.
    deep_calls: usize,
}

impl Draw<'_> {
    pub(crate) fn nested<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.recursion.depth += 1;
        self.recursion.deep_calls += usize::from(self.recursion.depth > PLAIN_DEPTH);
        let drawn = draw(self);
        self.recursion.depth -= 1;
        drawn
    }

    /// Whether random choices should now end the recursion: it has more nodes than the size.
    pub(crate) fn must_wind_down(&self) -> bool {
        self.recursion.depth > PLAIN_DEPTH && self.recursion.deep_calls > self.random.size()
    }
}
