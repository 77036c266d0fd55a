//! Puts lines together into cases, and says where they do not fit.

use super::line::{self, Piece};
use super::{Format, LONGEST_SIDE, ReadError, Text, malformed};
use crate::problems::grid::Case;
use crate::problems::grid::board::Rows;

struct Header {
    line: usize,
    numbers: Vec<usize>,
}

/// What came before the first number line: a title if there is such a line, else a lone board.
#[derive(Default)]
struct Preface {
    lines: usize,
    /// Its first fault as a board.
    fault: Option<ReadError>,
    /// The latest rows of equal width: the first one's line, their width, their count.
    streak: (usize, usize, usize),
    /// Where something that can only be a board starts.
    board_at: Option<usize>,
}

pub(super) struct Reader {
    format: Format,
    text: Text,
    header: Option<Header>,
    rows: Rows,
    preface: Preface,
    in_list: bool,
    last_line: usize,
}

impl Reader {
    pub(super) fn new(format: Format) -> Self {
        Reader {
            format,
            text: Text::default(),
            header: None,
            rows: Rows::default(),
            preface: Preface::default(),
            in_list: false,
            last_line: 0,
        }
    }

    pub(super) fn take_line(&mut self, line: usize, bytes: &[u8]) -> Result<(), ReadError> {
        // Nearly all of a large file is clean rows. A fold has no early exit, so it vectorizes.
        if !bytes.is_empty()
            && bytes.iter().fold(true, |clean, byte| clean & byte.is_ascii_uppercase())
        {
            return self.take_row(line, bytes, |at| at + 1);
        }
        self.in_list |= self.format == Format::HeightAndWidth && line::opens_list(bytes);
        line::for_each_piece(bytes, self.in_list, |piece| match piece {
            Piece::Numbers { column, numbers } => self.take_header(line, column, numbers),
            Piece::Row { letters, columns } => self.take_row(line, &letters, |at| {
                columns.get(at).copied().unwrap_or(columns[columns.len() - 1] + 1)
            }),
            Piece::Stray { column, cause } => {
                self.preface.lines += 1;
                self.complain(malformed(line, column, cause))
            }
        })
    }

    /// A fault above the first number line waits, since that line would make it part of a title.
    fn complain(&mut self, fault: ReadError) -> Result<(), ReadError> {
        if self.header.is_some() {
            return Err(fault);
        }
        self.preface.fault.get_or_insert(fault);
        Ok(())
    }

    /// The height and width that the board must have, as far as they are known.
    fn shape(&self) -> (Option<usize>, Option<usize>) {
        let first_row = (self.rows.height > 0).then_some(self.rows.width);
        match (self.format, self.header.as_ref().map(|header| header.numbers.as_slice())) {
            (Format::Side, Some(&[side])) => (Some(side), Some(side)),
            (Format::HeightAndWidth, Some(&[height, width])) => (Some(height), Some(width)),
            (Format::HeightAndWidth, _) => (None, first_row),
            _ => (first_row, first_row),
        }
    }

    /// Why the board must have that shape.
    fn authority(&self) -> String {
        match (&self.header, self.format) {
            (Some(header), Format::Side | Format::HeightAndWidth) => {
                format!("the size on line {}", header.line)
            }
            (_, Format::HeightAndWidth) => "the first row".to_owned(),
            _ => "the first row of this square board".to_owned(),
        }
    }

    fn take_row(
        &mut self,
        line: usize,
        letters: &[u8],
        column_of: impl Fn(usize) -> usize,
    ) -> Result<(), ReadError> {
        self.last_line = line;
        let found = letters.len();
        if self.header.is_none() {
            self.preface.watch_row(self.format, line, found);
        }
        let (at, cause) = match self.shape() {
            (Some(height), _) if self.rows.height == height => {
                (0, format!("an extra row; {} calls for {height}", self.authority()))
            }
            (_, Some(width)) if found != width => {
                let cause =
                    format!("the row has {found} letters; {} calls for {width}", self.authority());
                (width.min(found), cause)
            }
            _ if found > LONGEST_SIDE || self.rows.height == LONGEST_SIDE => (
                LONGEST_SIDE.min(found - 1),
                format!("the board is over the limit of {LONGEST_SIDE} a side"),
            ),
            _ => {
                self.rows.push(letters);
                return Ok(());
            }
        };
        self.complain(malformed(line, column_of(at), cause))
    }

    fn take_header(
        &mut self,
        line: usize,
        column: usize,
        numbers: Vec<usize>,
    ) -> Result<(), ReadError> {
        if self.header.is_some() {
            self.close_case(line)?;
            if !self.format.has_many_cases() {
                return Err(malformed(line, column, "an extra line of numbers after the board"));
            }
        } else if let Some(board) = self.preface.board_at {
            let cause = format!("this board has no number line above it, but line {line} is one");
            return Err(malformed(board, 1, cause));
        } else if self.preface.lines > 0 {
            self.text.notes.push(format!("skipped a title above line {line}"));
            self.rows = Rows::default();
        }
        let (count, meaning) = match self.format {
            Format::Side => (1, "one number, the side"),
            Format::HeightAndWidth => (2, "two numbers, the height and the width"),
            Format::CaseNumber => (1, "one number, the case number"),
            Format::Length => (1, "one number, the length"),
        };
        let cause = if numbers.len() != count {
            format!("expected {meaning}, but found {}", numbers.len())
        } else if numbers.contains(&0) && self.format != Format::CaseNumber {
            format!("expected {meaning}, of at least 1")
        } else if numbers.iter().any(|&side| {
            side > LONGEST_SIDE && self.format != Format::CaseNumber || side == usize::MAX
        }) {
            format!("the number is over the limit of {LONGEST_SIDE}")
        } else {
            self.header = Some(Header { line, numbers });
            self.last_line = line;
            return Ok(());
        };
        Err(malformed(line, column, cause))
    }

    /// Ends the board; a missing row is reported at `line`.
    fn close_case(&mut self, line: usize) -> Result<(), ReadError> {
        let found = self.rows.height;
        if let (Some(height), _) = self.shape()
            && found < height
        {
            let cause = format!(
                "a row is missing: there are {found}; {} calls for {height}",
                self.authority()
            );
            return Err(malformed(line, 1, cause));
        }
        let board = std::mem::take(&mut self.rows).finish();
        let board = board.ok_or_else(|| malformed(line, 1, "the board's rows are missing"))?;
        let number = self.header.as_ref().map_or(1, |header| header.numbers[0]);
        let position = self.text.cases.len() + 1;
        self.text.labels.push(if self.format == Format::CaseNumber { number } else { position });
        self.text
            .cases
            .push(Case::with_length(board, if self.format == Format::Length { number } else { 1 }));
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Text, ReadError> {
        if self.header.is_none() {
            if let Some(fault) = self.preface.fault.take() {
                return Err(fault);
            }
            if self.preface.lines == 0 {
                return Err(malformed(1, 1, "the input is empty"));
            }
            if self.format == Format::Length {
                return Err(malformed(1, 1, "the length to count is missing above the board"));
            }
            self.text
                .notes
                .push("there is no number line, so this was read as one board".to_owned());
        }
        self.close_case(self.last_line + 1)?;
        Ok(self.text)
    }
}

impl Preface {
    fn watch_row(&mut self, format: Format, line: usize, width: usize) {
        self.lines += 1;
        let (start, count) =
            if self.streak.1 == width { (self.streak.0, self.streak.2 + 1) } else { (line, 1) };
        self.streak = (start, width, count);
        if count >= 3 || count == 2 && (width == 2 || format == Format::HeightAndWidth) {
            self.board_at.get_or_insert(start);
        }
    }
}
