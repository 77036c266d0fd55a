//! Printing. Colour reaches only a terminal, and a closed pipe is no error.

use std::fmt::Write as _;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};

use crate::program::text::is_invisible;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const HEADING: Style = Style::new().bold();
const MARKED: Style = AnsiColor::Yellow.on_default().bold();

pub(crate) const SHRINK_TIMED_OUT: &str =
    "\nShrinking ran out of time; a longer --shrink-time may get further.\n";

/// Longer texts are cut, on screen only.
const MOST_LINES: usize = 40;
const MOST_COLUMNS: usize = 200;

static WRITE_ERROR: OnceLock<io::Error> = OnceLock::new();

fn write_to(mut stream: impl Write, text: &str) {
    if let Err(error) = stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        let _ = WRITE_ERROR.set(error);
    }
}

/// Prints text that has no styles, byte for byte.
pub(crate) fn print(text: &str) {
    write_to(io::stdout().lock(), text);
}

pub(crate) fn print_styled(text: &str) {
    write_to(anstream::stdout().lock(), text);
}

/// An error if any result could not be written, unless nobody was reading.
pub(crate) fn finish() -> anyhow::Result<()> {
    match WRITE_ERROR.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        Some(error) => anyhow::bail!("cannot write to standard output: {error}"),
        None => Ok(()),
    }
}

fn tell(style: Style, label: &str, message: &str) {
    let _ =
        writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", escaped(message.trim_end()));
}

pub(crate) fn note(message: &str) {
    tell(HEADING, "note", message);
}

pub(crate) fn warning(message: &str) {
    tell(MARKED, "warning", message);
}

pub(crate) fn error(message: &str) {
    tell(BAD, "error", message);
}

/// `text` with its control characters made visible, so that a program cannot drive the terminal, and
/// likewise those that would pass for a space or for nothing.
pub(crate) fn escaped(text: &str) -> String {
    let mut visible = String::new();
    for character in text.replace("\r\n", "\n").chars() {
        match character.is_control() && !"\n\t".contains(character) || is_invisible(character) {
            true => visible.extend(character.escape_default()),
            false => visible.push(character),
        }
    }
    visible
}

/// A heading with `text` indented below it, cut to what a person will read.
pub(crate) fn section(heading: &str, text: &str) -> String {
    let mut section = format!("{HEADING}{heading}{HEADING:#}\n");
    let mut lines = text.trim_end().lines();
    for line in lines.by_ref().take(MOST_LINES) {
        let cut = if line.chars().nth(MOST_COLUMNS).is_some() { " …" } else { "" };
        let _ = writeln!(section, "  {}{cut}", escaped(&format!("{line:.MOST_COLUMNS$}")));
    }
    match lines.count() {
        0 if text.trim().is_empty() && text.contains([' ', '\t']) => {
            format!("{section}  (only blanks: {:.MOST_COLUMNS$})\n", format!("{text:?}"))
        }
        0 if text.trim().is_empty() => section + "  (nothing)\n",
        0 => section,
        more => format!("{section}  … and {more} more lines\n"),
    }
}

/// Colours the `[A]` marks of a picture.
pub(crate) fn highlighted(picture: &str) -> String {
    picture.replace('[', &format!("{MARKED}[")).replace(']', &format!("]{MARKED:#}"))
}

/// The first few of `paths`, for a message. `None` if there are none.
pub(crate) fn listed<'a>(paths: impl Iterator<Item = &'a Path>) -> Option<String> {
    const SHOWN: usize = 5;
    let names: Vec<String> = paths.map(|path| path.display().to_string()).collect();
    match names.len() {
        0 => None,
        1..=SHOWN => Some(names.join(", ")),
        count => Some(format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN)),
    }
}

/// A path or other word, as a shell needs it.
pub(crate) fn quoted(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).map_or_else(|_| word.to_string(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_shown_and_not_obeyed() {
        assert_eq!(escaped("a\x1b[2J\r\0\tb\r\n"), "a\\u{1b}[2J\\r\\u{0}\tb\n");
    }
}
