//! What one line holds: numbers, a row of letters, or the judge's bracketed list of rows.

/// A part of a line, and the column where it starts.
pub(super) enum Piece {
    Numbers {
        column: usize,
        numbers: Vec<usize>,
    },
    /// Capital letters, and the column of each.
    Row {
        letters: Vec<u8>,
        columns: Vec<usize>,
    },
    Stray {
        column: usize,
        cause: String,
    },
}

fn is_quote(character: char) -> bool {
    "\"'“”‘’".contains(character)
}

/// White space, delimiters, and the invisible marks that editors and web pages leave behind.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;\u{feff}\u{200b}\u{1a}".contains(character)
}

/// The characters of a line with their columns. A lone byte A0 is Windows' non-breaking space.
fn characters(line: &[u8]) -> impl Iterator<Item = (usize, char)> {
    let lossy = |&byte: &u8| if byte == 0xa0 { ' ' } else { char::REPLACEMENT_CHARACTER };
    (1..).zip(
        line.utf8_chunks()
            .flat_map(move |chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(lossy))),
    )
}

/// Whether the line opens a list of rows, as in `4, 5, ["CCBDE", ...]`.
pub(super) fn opens_list(line: &[u8]) -> bool {
    let mut rest = characters(line).map(|(_, it)| it).filter(|&it| !is_separator(it));
    rest.find(|character| !character.is_ascii_digit()) == Some('[')
        && rest.next().is_none_or(is_quote)
}

/// Hands `take` the pieces of a line, up to the first stray character. In a list, each quoted
/// string is a row; elsewhere the line is one piece and quotes are a spreadsheet's.
pub(super) fn for_each_piece<E>(
    line: &[u8],
    in_list: bool,
    mut take: impl FnMut(Piece) -> Result<(), E>,
) -> Result<(), E> {
    let mut piece = None;
    let mut in_number = false;
    for (column, character) in characters(line) {
        match (character, &mut piece) {
            ('A'..='Z' | 'a'..='z', Some(Piece::Row { letters, columns })) => {
                letters.push(character.to_ascii_uppercase() as u8);
                columns.push(column);
            }
            ('A'..='Z' | 'a'..='z', None) => {
                let letters = vec![character.to_ascii_uppercase() as u8];
                piece = Some(Piece::Row { letters, columns: vec![column] });
            }
            ('0'..='9', Some(Piece::Numbers { numbers, .. })) => {
                let so_far = numbers.pop_if(|_| in_number).unwrap_or(0);
                numbers.push(
                    so_far.saturating_mul(10).saturating_add(character as usize - '0' as usize),
                );
            }
            ('0'..='9', None) => {
                piece = Some(Piece::Numbers {
                    column,
                    numbers: vec![character as usize - '0' as usize],
                });
            }
            _ if in_list && (is_quote(character) || "[]".contains(character)) => {
                piece.take().map_or(Ok(()), &mut take)?;
            }
            _ if is_separator(character) || is_quote(character) => {}
            _ => {
                let cause = match character {
                    char::REPLACEMENT_CHARACTER => "stray bytes that are not UTF-8".to_owned(),
                    '\0' => "stray NUL byte; if the file is UTF-16, save it as UTF-8".to_owned(),
                    _ => format!(
                        "stray character {character:?}; a line holds numbers or the letters A to Z"
                    ),
                };
                return take(Piece::Stray { column, cause });
            }
        }
        in_number = character.is_ascii_digit();
    }
    piece.map_or(Ok(()), take)
}
