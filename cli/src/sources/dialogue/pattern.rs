//! testlib's patterns. They look like regular expressions, but a repeat never gives a character
//! back, spaces are ignored, and a bracketed group can only stand last.

use std::ops::RangeInclusive;

use super::Kind;

/// The length of a word that `*` or `+` leaves open.
const UNBOUNDED: i64 = i32::MAX as i64;
const MOST_NESTING: usize = 64;

pub(in crate::sources) struct Pattern {
    source: Vec<u8>,
    /// `None` if testlib would refuse the pattern.
    pub(in crate::sources) root: Option<Branch>,
}

/// Some pieces in a row, and then one of the alternatives, if there are any.
#[derive(Default)]
pub(in crate::sources) struct Branch {
    pub(in crate::sources) pieces: Vec<Piece>,
    pub(in crate::sources) alternatives: Vec<Branch>,
}

/// A run of characters from one class.
pub(in crate::sources) struct Piece {
    /// Simplest first.
    pub(in crate::sources) class: Vec<u8>,
    /// How many of those are fit to print in a word of this kind.
    plain: usize,
    pub(in crate::sources) least: i64,
    pub(in crate::sources) most: i64,
}

/// A character of a pattern, and whether a backslash came before it.
type Symbol = (u8, bool);

const fn mark(byte: u8) -> Symbol {
    (byte, false)
}

impl Pattern {
    /// An empty `source` allows anything.
    pub(super) fn new(source: &[u8], kind: Kind) -> Pattern {
        let mut bytes = match source {
            [] if kind == Kind::Character => b"[^]".iter(),
            [] => b"[^]*".iter(),
            _ => source.iter(),
        };
        let symbols = std::iter::from_fn(|| match *bytes.next()? {
            b'\\' => Some((*bytes.next()?, true)),
            byte => Some(mark(byte)),
        });
        let symbols: Vec<Symbol> = symbols.filter(|&it| it != mark(b' ')).collect();
        Pattern { source: source.to_vec(), root: Branch::parse(&symbols, kind, 0) }
    }

    pub(in crate::sources) fn source(&self) -> &[u8] {
        &self.source
    }

    pub(super) fn lengths(&self) -> RangeInclusive<i64> {
        self.root.as_ref().map_or(0..=0, Branch::lengths)
    }

    pub(in crate::sources) fn matches(&self, word: &[u8]) -> bool {
        self.write_choices(word, &mut Vec::new())
    }

    /// Appends, for each piece, its length and its characters' places in the class; and for each
    /// fork, the alternative. False if the word does not match.
    pub(in crate::sources) fn write_choices(&self, word: &[u8], values: &mut Vec<i128>) -> bool {
        self.root.as_ref().is_some_and(|root| root.write_choices(word, values))
    }
}

impl Branch {
    fn parse(mut symbols: &[Symbol], kind: Kind, depth: usize) -> Option<Branch> {
        let mut branch = Branch::default();
        loop {
            if let Some(alternatives) = alternatives(symbols).filter(|_| depth < MOST_NESTING)? {
                let parsed =
                    alternatives.into_iter().map(|symbols| Branch::parse(symbols, kind, depth + 1));
                return Some(Branch { alternatives: parsed.collect::<Option<_>>()?, ..branch });
            }
            branch.pieces.push(Piece::parse(&mut symbols, kind)?);
            if symbols.is_empty() {
                return Some(branch);
            }
        }
    }

    pub(in crate::sources) fn lengths(&self) -> RangeInclusive<i64> {
        let later = || self.alternatives.iter().map(Branch::lengths);
        let own = |end: fn(&Piece) -> i64| self.pieces.iter().map(end).sum::<i64>();
        let least =
            own(|piece| piece.least) + later().map(|lengths| *lengths.start()).min().unwrap_or(0);
        least..=own(|piece| piece.most) + later().map(|lengths| *lengths.end()).max().unwrap_or(0)
    }

    fn write_choices(&self, mut word: &[u8], values: &mut Vec<i128>) -> bool {
        for piece in &self.pieces {
            let start = values.len();
            values.push(0);
            let place = |byte: &u8| memchr::memchr(*byte, &piece.class).map(|place| place as i128);
            values.extend(word.iter().take(piece.most as usize).map_while(place));
            let length = values.len() - start - 1;
            if (length as i64) < piece.least {
                return false;
            }
            (values[start], word) = (length as i128, &word[length..]);
        }
        let start = values.len();
        let fits = |(index, alternative): (i128, &Branch)| {
            values.truncate(start);
            values.push(index);
            alternative.write_choices(word, values)
        };
        if self.alternatives.is_empty() {
            word.is_empty()
        } else {
            (0..).zip(&self.alternatives).any(fits)
        }
    }
}

/// The parts between the outermost bars, or the inside of a bracket that holds everything; if there
/// is either. `None` if the brackets do not pair up.
fn alternatives(symbols: &[Symbol]) -> Option<Option<Vec<&[Symbol]>>> {
    let (mut parts, mut start, mut open, mut first_close) = (Vec::new(), 0, 0_i32, None);
    for (at, &symbol) in symbols.iter().enumerate() {
        match symbol {
            (b'(', false) => open += 1,
            (b')', false) => {
                open -= 1;
                first_close = first_close.or((open == 0).then_some(at));
            }
            (b'|', false) if open == 0 => {
                parts.push(&symbols[std::mem::replace(&mut start, at + 1)..at])
            }
            _ if open < 0 => return None,
            _ => {}
        }
    }
    (open == 0).then(|| match symbols {
        _ if !parts.is_empty() => Some([parts, vec![&symbols[start..]]].concat()),
        [(b'(', false), inside @ .., _] if first_close == Some(inside.len() + 1) => {
            Some(vec![inside])
        }
        _ => None,
    })
}

impl Piece {
    fn parse(symbols: &mut &[Symbol], kind: Kind) -> Option<Piece> {
        let mut class = match *symbols.split_off_first()? {
            (b'[', false) => class(enclosed(symbols, b']')?),
            (byte, _) => vec![byte],
        };
        let before = *symbols;
        let (least, most) = match symbols.split_off_first() {
            Some((b'?', false)) => (0, 1),
            Some((b'*', false)) => (0, UNBOUNDED),
            Some((b'+', false)) => (1, UNBOUNDED),
            Some((b'{', false)) => counts(enclosed(symbols, b'}')?)?,
            _ => {
                *symbols = before;
                (1, 1)
            }
        };
        class.sort_by_key(|&byte| (rank(byte, kind), byte));
        class.dedup();
        let plain = class.partition_point(|&byte| rank(byte, kind) < UNFIT).max(1);
        (least <= most && !class.is_empty()).then_some(Piece { class, plain, least, most })
    }

    pub(in crate::sources) fn plain(&self) -> &[u8] {
        &self.class[..self.plain]
    }
}

fn enclosed<'a>(symbols: &mut &'a [Symbol], closer: u8) -> Option<&'a [Symbol]> {
    let inside = symbols.split_off(..symbols.iter().position(|&it| it == mark(closer))?);
    symbols.split_off_first().and(inside)
}

fn counts(symbols: &[Symbol]) -> Option<(i64, i64)> {
    let text: String = symbols.iter().map(|it| char::from(it.0)).collect();
    let text = text.trim_end_matches(',');
    let (least, most) = text.split_once(',').unwrap_or((text, text));
    Some((least.parse::<u32>().ok()?.into(), most.parse::<u32>().ok()?.into()))
}

fn class(mut symbols: &[Symbol]) -> Vec<u8> {
    let is_negated = symbols.first() == Some(&mark(b'^'));
    symbols = &symbols[usize::from(is_negated)..];
    let mut members = Vec::new();
    while let [(first, _), rest @ ..] = symbols {
        symbols = match rest {
            [(b'-', false), (last, _), rest @ ..] => {
                members.extend(*first..=*last);
                rest
            }
            _ => {
                members.push(*first);
                rest
            }
        };
    }
    if is_negated { (0..u8::MAX).filter(|byte| !members.contains(byte)).collect() } else { members }
}

/// The rank of what is never drawn, though it may be read.
const UNFIT: u8 = 5;

fn rank(byte: u8, kind: Kind) -> u8 {
    match byte {
        b'a'..=b'z' => 0,
        b'0'..=b'9' => 1,
        b'A'..=b'Z' => 2,
        b'!'..=b'~' => 3,
        b' ' if kind != Kind::Token => 4,
        b'\n' if kind == Kind::Character => 4,
        0x80.. => UNFIT,
        _ => UNFIT + 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_match_as_they_do_in_testlib() {
        for (pattern, matching, others) in [
            ("[a-c]{2,3}", "ab cab", "a abca ad"),
            ("-?[1-9][0-9]*", "7 -10", "07 - 1-"),
            ("id-([ac]|b{2})", "id-a id-bb", "id-b id-"),
            ("push|pop", "push pop", "pus pushpop"),
            ("[+-]\\.[a\\-z-]", "+.- -.z", "+.b ,.a"),
            ("[^0-9]+", "x é", "x1"),
            ("[()]{2}", "() ))", "("),
            ("a b", "ab", "a"),
            ("[0-9]?1", "01 11", "1"),
            ("(ab)+", "", "ab abab"),
        ] {
            let parsed = Pattern::new(pattern.as_bytes(), Kind::Token);
            let matches = |word: &str| parsed.matches(word.as_bytes());
            assert!(matching.split_whitespace().all(matches), "{pattern}");
            assert!(!others.split_whitespace().any(matches), "{pattern}");
        }
    }

    #[test]
    fn an_open_class_draws_only_what_can_stand_in_its_kind_of_word() {
        let plain = |kind| Pattern::new(b"", kind).root.unwrap().pieces[0].plain().to_vec();
        assert_eq!(
            [Kind::Token, Kind::Line, Kind::Character].map(|kind| plain(kind).len()),
            [94, 95, 96]
        );
        assert_eq!(plain(Kind::Line)[0], b'a');
    }
}
