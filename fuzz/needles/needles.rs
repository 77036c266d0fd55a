//! Bugs that only coverage can find. Each function says whether an input hits one; with `BLUNT`
//! set none does, which is for measuring speed.

use std::hint::black_box;
use std::sync::LazyLock;

use arbitrary::Arbitrary;

/// Chosen when the target is built, so that it holds no more code than a user's would.
pub const CHOSEN: Option<&str> = option_env!("NEEDLE");

static IS_SHARP: LazyLock<bool> = LazyLock::new(|| std::env::var_os("BLUNT").is_none());

/// True if all the conditions hold, each tested by a branch of its own.
macro_rules! in_turn {
    ($($condition:expr),+) => {{
        $(if $condition { black_box(()); } else { return false; })+
        *IS_SHARP
    }};
}

#[inline(never)]
pub fn constants(fields: &(i32, i32, i32)) -> bool {
    in_turn!(fields.0 == 0x1234_5678, fields.1 == -987_654_321, fields.2 == 77_777_777)
}

#[inline(never)]
pub fn keyword(text: &str) -> bool {
    let is = |at: usize, letter: u8| text.as_bytes().get(at) == Some(&letter);
    in_turn!(is(0, b's'), is(1, b'e'), is(2, b'l'), is(3, b'e'), is(4, b'c'), is(5, b't'))
}

/// Operations are of sixteen kinds.
#[inline(never)]
pub fn operations(kinds: &[u8]) -> bool {
    let is = |at: usize, kind: u8| kinds.get(at).is_some_and(|it| it % 16 == kind);
    in_turn!(is(0, 3), is(1, 14), is(2, 1), is(3, 5), is(4, 9), is(5, 2), is(6, 6), is(7, 11))
}

#[inline(never)]
pub fn far_index(values: &[u32]) -> bool {
    in_turn!(values.len() > 300, values[300] == 0xdead_beef)
}

#[inline(never)]
pub fn prefix(text: &str) -> bool {
    in_turn!(text.starts_with(black_box("transaction")))
}

#[inline(never)]
pub fn wide_pair(values: &[i64]) -> bool {
    values
        .windows(2)
        .any(|pair| in_turn!(pair[0] == -0x0123_4567_89ab_cdef, pair[1] == 123_456_789_012))
}

#[inline(never)]
pub fn in_range(values: &[i64]) -> bool {
    in_turn!(values.len() > 6, values[5] == 123_456, values[6] == 654_321)
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Message {
    Open(u32),
    Seek(u32),
    Close,
}

#[inline(never)]
pub fn session(messages: &[Message]) -> bool {
    use Message::*;
    messages.windows(3).any(|it| {
        in_turn!(
            matches!(it[0], Open(0xcafe_f00d)),
            matches!(it[1], Seek(400_000)),
            matches!(it[2], Close)
        )
    })
}

#[inline(never)]
pub fn floats(&(narrow, wide): &(f32, f64)) -> bool {
    in_turn!(narrow.to_bits() == 1234.567_f32.to_bits(), wide > 1e77, wide < 1e78)
}

#[inline(never)]
pub fn unicode(text: &str) -> bool {
    in_turn!(text.starts_with(black_box("λόγος")))
}

#[inline(never)]
pub fn header(bytes: &[u8]) -> bool {
    let word =
        |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map(|&it| u32::from_le_bytes(it));
    in_turn!(word(0) == Some(0x474e_5089), word(4) == Some(0x0a1a_0a0d))
}
