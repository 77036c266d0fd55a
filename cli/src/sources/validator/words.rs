//! Makes up words that match a pattern.

use twincheck::__private::values::Random;
use twincheck::__private::values::words::Words;

use super::literals::Literals;
use crate::sources::dialogue::pattern::{Branch, Piece};

/// A class with more characters than this is seldom meant: the checks that follow want a part of it.
const WIDE: usize = 62;
/// Ways through a pattern that are tried in search of one that can have the length wanted.
const PATHS_TRIED: usize = 6;

/// One site in this many has its words `marked`.
const MARK_RARITY: usize = 4;

/// The pieces along one way through the alternatives, if possible one with a length in `room`.
pub(super) fn path<'a>(random: &mut Random, root: &'a Branch, room: (i64, i64)) -> Vec<&'a Piece> {
    let mut pieces = Vec::new();
    for _ in 0..PATHS_TRIED {
        let next =
            |branch: &&'a Branch| branch.alternatives.get(random.below(branch.alternatives.len()));
        pieces =
            std::iter::successors(Some(root), next).flat_map(|branch| &branch.pieces).collect();
        let (least, most) = lengths(&pieces);
        if least <= room.1 && room.0 <= most {
            break;
        }
    }
    pieces
}

pub(super) fn lengths(pieces: &[&Piece]) -> (i64, i64) {
    pieces.iter().fold((0, 0), |(least, most), piece| (least + piece.least, most + piece.most))
}

/// The characters that one site's words are made of, where their class leaves the choice open.
pub(super) fn palette(random: &mut Random, literals: &Literals) -> Vec<u8> {
    let ranges = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];
    match random.below(8) {
        0 | 1 => ranges[0].clone().collect(),
        2 | 3 => random.pick(&ranges).collect(),
        4 => random.pick(&ranges).chain([b' '; 3]).collect(),
        5 => literals.characters.clone(),
        6 if !literals.words.is_empty() => random.pick(&literals.words),
        _ => Vec::new(),
    }
}

/// Now and then, `word` with one of the validator's own characters at one end and nowhere else, as a sentence has
/// its full stop. `shared` gives the same numbers for all the words of a site.
pub(super) fn marked(shared: &mut Random, word: &[u8], literals: &Literals) -> Option<Vec<u8>> {
    let mark = *literals.characters.get(shared.below(MARK_RARITY * literals.characters.len()))?;
    let mut marked = Vec::from_iter(word.get(1..)?.iter().copied().filter(|&byte| byte != mark));
    marked.insert(if shared.one_in(3) { 0 } else { marked.len() }, mark);
    Some(marked)
}

/// Spells words from those of `letters` that a class has. With `is_optional`, only a class of more
/// than `WIDE` characters is narrowed in this way.
pub(super) struct Speller<'a> {
    pub(super) words: Option<Words>,
    pub(super) letters: &'a [u8],
    pub(super) is_optional: bool,
}

impl Speller<'_> {
    pub(super) fn spell(&self, random: &mut Random, pieces: &[&Piece], length: i64) -> Vec<u8> {
        let (least, mut later_room) = (lengths(pieces).0, lengths(pieces).1 - lengths(pieces).0);
        let (mut spare, mut word) = (length - least, Vec::new());
        for piece in pieces {
            later_room -= piece.most - piece.least;
            let most = spare.min(piece.most - piece.least);
            let extra =
                random.uniform((spare - later_room).clamp(0, most).into(), most.into()) as i64;
            spare -= extra;
            let (class, count) = (self.class(piece), (piece.least + extra) as usize);
            let codes = match self.words.filter(|_| count > 1 || pieces.len() == 1) {
                Some(words) => words.word(random, &class, count),
                None => (0..count).map(|_| random.pick(&class)).collect(),
            };
            word.extend(codes.into_iter().map(|code| code as u8));
        }
        word
    }

    pub(super) fn class(&self, piece: &Piece) -> Vec<i64> {
        let is_narrowed = !self.is_optional || piece.plain().len() > WIDE;
        let narrowed: Vec<i64> = piece
            .plain()
            .iter()
            .filter(|byte| is_narrowed && self.letters.contains(byte))
            .map(|&byte| byte.into())
            .collect();
        if narrowed.is_empty() {
            piece.plain().iter().map(|&byte| byte.into()).collect()
        } else {
            narrowed
        }
    }
}
