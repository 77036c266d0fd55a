//! What strategies and `Arbitrary` types share: a value cannot be read back from its print, so it
//! is saved with the bytes that build it.

use crate::source::DynInput;
use crate::store::regressions::{FormatError, RECIPE_LINE, rebuilt};

pub(super) fn print(input: &DynInput) -> String {
    format!("{:?}", input.value())
}

/// Reads all of `text`, and checks that its recipe still builds the value that it shows.
pub(super) fn read(
    text: &mut &str,
    build: &dyn Fn(&[u8]) -> Option<DynInput>,
) -> Result<DynInput, String> {
    let (shown, hex) =
        std::mem::take(text).rsplit_once(RECIPE_LINE).ok_or("it has no `recipe:` line")?;
    let recipe: Vec<u8> = (hex.split_whitespace())
        .map(|byte| u8::from_str_radix(byte, 16))
        .collect::<Result<_, _>>()
        .map_err(|_| "its `recipe:` line is not hexadecimal bytes")?;
    let input = rebuilt(shown, &|| build(&recipe), &print);
    input.ok_or_else(|| FormatError::GeneratorChanged.to_string())
}
