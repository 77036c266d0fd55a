//! What strategies and `Arbitrary` types share: a value cannot be read back from its print, so it
//! is saved with the bytes that build it.

use crate::Input;
use crate::engine::sample::Sample;
use crate::engine::store::{FormatError, RECIPE_LINE, show_the_same};

pub(super) fn print<T: Input>(sample: &Sample<T>) -> String {
    format!("{:?}", sample.input)
}

/// Reads all of `text`, and checks that its recipe still builds the value that it shows.
pub(super) fn read<T: Input>(
    text: &mut &str,
    build: impl FnOnce(Vec<u8>) -> Option<Sample<T>>,
) -> Result<Sample<T>, String> {
    let (shown, hex) =
        std::mem::take(text).rsplit_once(RECIPE_LINE).ok_or("it has no `recipe:` line")?;
    let recipe = (hex.split_whitespace())
        .map(|byte| u8::from_str_radix(byte, 16))
        .collect::<Result<_, _>>()
        .map_err(|_| "its `recipe:` line is not hexadecimal bytes")?;
    let sample = build(recipe).filter(|sample| show_the_same(&print(sample), shown));
    sample.ok_or_else(|| FormatError::GeneratorChanged.to_string())
}
