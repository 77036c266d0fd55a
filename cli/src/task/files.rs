//! Reads the files that the user names.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::Context;
use twincheck::__private::puzzles::Text;
use twincheck::problems::Puzzle;

pub(crate) use crate::program::text::read_text;
use crate::program::text::with_plain_line_ends;
use crate::spec::Inputs;
use crate::terminal::output;

/// Where failures are saved, below the current folder.
pub(super) const SAVED_FOLDER: &str = "twincheck-failures";

/// A spec from the command line, or from the file that `@FILE` names.
pub(crate) fn read_spec(argument: &str, max_size: Option<usize>) -> anyhow::Result<Inputs> {
    let inputs = match argument.strip_prefix('@') {
        Some(file) => {
            Inputs::new(&with_plain_line_ends(&read_text(Path::new(file))?), file, max_size)
        }
        None => Inputs::new(argument, "--input", max_size),
    };
    Ok(inputs?)
}

/// Reads a judge's input from `file`, or from standard input, and prints the reader's notes.
pub(crate) fn read_puzzle(puzzle: &Puzzle, file: Option<&Path>) -> anyhow::Result<Text> {
    let text = match file.filter(|&path| path != Path::new("-")) {
        Some(path) => {
            let file =
                File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
            puzzle.format.read(file).with_context(|| path.display().to_string())?
        }
        None => {
            if io::stdin().is_terminal() {
                output::note("reading the input from the keyboard; end it with Ctrl-D");
            }
            puzzle.format.read(io::stdin().lock()).context("standard input")?
        }
    };
    text.notes.iter().for_each(|note| output::note(note));
    Ok(text)
}
