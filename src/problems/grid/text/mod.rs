//! The judges' text formats: printed exactly, and read as people and spreadsheets save them.

mod line;
mod reader;
mod split;

use std::fmt::Write;
use std::io;

use super::board::Case;

/// The longest side that text may describe.
pub const LONGEST_SIDE: usize = 10_000;

/// What the number line above a board says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// One square board, under its side.
    Side,
    /// One board, under its height and width.
    HeightAndWidth,
    /// Square boards, each under its case number.
    CaseNumber,
    /// Square boards, each under a length.
    Length,
}

/// The cases of one input.
#[derive(Debug, Default)]
pub struct Text {
    pub cases: Vec<Case>,
    /// The number to print before each answer, in formats that have one.
    pub labels: Vec<usize>,
    /// What was overlooked in order to read it.
    pub notes: Vec<String>,
}

/// Why a text is not an input.
///
/// ```
/// use twincheck::problems::{Puzzle, ReadError};
///
/// let error: ReadError = Puzzle::find("candy").unwrap().read("3\nCCP\n".as_bytes()).unwrap_err();
/// println!("{error}");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It could not be read at all.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It breaks the format.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// The line, from 1.
        line: usize,
        /// The character in that line, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
}

fn malformed(line: usize, column: usize, cause: impl Into<String>) -> ReadError {
    ReadError::Malformed { line, column, cause: cause.into() }
}

impl Format {
    pub fn has_many_cases(self) -> bool {
        matches!(self, Format::CaseNumber | Format::Length)
    }

    pub fn print(self, cases: &[Case]) -> String {
        let mut text = String::new();
        for (number, Case { board, length }) in (1..).zip(cases) {
            let _ = match self {
                Format::Side => write!(text, "{}\n{board}", board.height()),
                Format::HeightAndWidth => {
                    write!(text, "{} {}\n{board}", board.height(), board.width())
                }
                Format::CaseNumber => write!(text, "{number}\n{board}"),
                Format::Length => write!(text, "{length}\n{board}"),
            };
        }
        text
    }

    /// One line of the judge's output.
    pub fn answer_line(self, label: usize, answer: usize) -> String {
        match self.has_many_cases() {
            true => format!("#{label} {answer}\n"),
            false => format!("{answer}\n"),
        }
    }

    pub fn read(self, source: impl io::Read) -> Result<Text, ReadError> {
        let mut reader = reader::Reader::new(self);
        split::for_each_line(source, |number, line| reader.take_line(number, line))?;
        reader.finish()
    }
}
