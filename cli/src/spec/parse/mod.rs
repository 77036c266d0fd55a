//! Parses the notation. Names are resolved as they are read, so errors can suggest them.

mod conditions;
mod cursor;
mod expression;
mod graph;
mod names;
mod repeat;
mod types;
mod values;

use self::cursor::Cursor;
use super::ast::*;
use super::interval::Interval;
use super::supplier::SPACE;
use super::{LONGEST_SPEC, MOST_VALUES, SpecError};

/// A name within a count, as `k` is in `a[min(k,5)]`, is treated as a plain value if the count is
/// at most `FEW` and the name's own upper bound is over `FAR_MORE` times the count's.
const FEW: i128 = 1000;
const FAR_MORE: i128 = 8;

type Parsed<T> = Result<T, SpecError>;
/// For each enclosing block, outermost first: its serial number, and an item's index in it.
type Place = Vec<(usize, usize)>;

struct Parser<'a> {
    cursor: Cursor<'a>,
    names: Vec<Name>,
    /// Where each name was last declared.
    declared: Vec<Place>,
    here: Place,
    blocks: usize,
    /// The places of the enclosing repeats, and whether the innermost keeps to one line.
    repeats: Vec<usize>,
    is_inline: bool,
    words: Vec<String>,
    /// How deep the current expression is.
    depth: usize,
    largest: i128,
    doubts: Vec<SpecError>,
}

impl Spec {
    pub(crate) fn parse(text: &str) -> Result<Spec, SpecError> {
        if text.len() > LONGEST_SPEC {
            return Err(SpecError::new(
                0..0,
                format!("the spec is longer than the limit of {LONGEST_SPEC} bytes"),
            ));
        }
        let (names, declared, here, repeats, words) = Default::default();
        let mut parser = Parser {
            cursor: Cursor::new(text),
            names,
            declared,
            here,
            blocks: 0,
            repeats,
            is_inline: false,
            words,
            depth: 0,
            largest: 1,
            doubts: Vec::new(),
        };
        parser.enter_block();
        let body = parser.rest_of_block()?;
        if !parser.cursor.rest().is_empty() {
            return Err(parser
                .cursor
                .unexpected("an item")
                .help("`|` and `}` belong inside `k*{ ... }`; a choice of values is `x:{-1,1}`"));
        }
        Ok(Spec {
            names: parser.names,
            body,
            largest: parser.largest.min(MOST_VALUES as i128) as usize,
            words: parser.words,
            doubts: parser.doubts,
        })
    }
}

impl Parser<'_> {
    fn enter_block(&mut self) {
        self.blocks += 1;
        self.here.push((self.blocks, 0));
    }

    fn push(&mut self, block: &mut Block, kind: Kind, start: usize) {
        let ends_line = kind.has_own_lines();
        if ends_line {
            end_line(block);
        }
        block.push(Item {
            kind,
            span: self.cursor.span_from(start),
            ends_line,
            is_joined: false,
            conditions: Vec::new(),
        });
        if let Some((_, index)) = self.here.last_mut() {
            *index = block.len();
        }
    }

    /// The lines of the block that has just been entered, up to a `|`, a closing bracket or the end.
    fn rest_of_block(&mut self) -> Parsed<Block> {
        let mut block = Block::new();
        loop {
            self.cursor.skip_blanks();
            let rest = self.cursor.rest();
            if rest.is_empty()
                || rest.starts_with(['|', '}'])
                || self.is_inline && rest.starts_with([']', ';'])
            {
                break;
            } else if self.cursor.eat_any(&[";", "\n", "\r"]) {
                if !self.is_inline {
                    end_line(&mut block);
                }
            } else if self.cursor.eat_word("where") {
                self.conditions(&mut block)?;
            } else {
                self.check_line_may_go_on(&block)?;
                self.item(&mut block)?;
            }
        }
        if block.is_empty() {
            return Err(self
                .cursor
                .unexpected("an item")
                .help("a spec looks like `n:1..2e5; a[n]:-1e9..1e9`"));
        }
        match self.is_inline {
            true => self.check_line_may_go_on(&block)?,
            false => end_line(&mut block),
        }
        repeat::note_endings(&mut block);
        self.here.pop();
        Ok(block)
    }

    /// Between other items, an empty string would leave no trace to read, and one with spaces no end.
    fn check_line_may_go_on(&self, block: &Block) -> Parsed<()> {
        let Some(Item {
            kind: Kind::Values(values), ends_line: false, span, is_joined: false, ..
        }) = block.last()
        else {
            return Ok(());
        };
        let what = match &values.domain {
            Domain::Characters(class) if class.holds(SPACE) => "hold spaces",
            Domain::Characters(_) if self.reach(&values.lengths.low).low < 1 => "be empty",
            _ => return Ok(()),
        };
        Err(SpecError::new(span.clone(), format!("a string that may {what} must end its line"))
            .help("put `;` after it"))
    }

    fn item(&mut self, block: &mut Block) -> Parsed<()> {
        let start = self.cursor.at;
        if self.cursor.eat("~") {
            return self.join(block, start);
        }
        let kind = if self.cursor.eat("\"") {
            Kind::Literal(self.cursor.rest_of_quoted_word()?.to_owned())
        } else if self.starts_graph() {
            return self.graph(block, start, None);
        } else if self.starts_for() {
            self.for_repeat()?
        } else if self.starts_declaration() {
            return self.declarations(block);
        } else {
            self.repeat_or_literal(block)?
        };
        self.push(block, kind, start);
        self.doubt_spaced_number(block);
        Ok(())
    }

    fn join(&self, block: &mut Block, start: usize) -> Parsed<()> {
        let is_one_token = |item: &&mut Item| match &item.kind {
            Kind::Values(values) => self.names[values.name].form != Form::List,
            kind => matches!(kind, Kind::Literal(_)),
        };
        let last = block.last_mut().filter(|item| !item.ends_line).filter(is_one_token);
        last.map(|item| item.is_joined = true).ok_or_else(|| {
            SpecError::new(start..start + 1, "`~` must follow a number, a string or a literal")
                .help("as in `a:1..9~\"/\"~b:1..9`")
        })
    }

    /// `n:1..200 000` is a number up to 200, and then a literal 0.
    fn doubt_spaced_number(&mut self, block: &Block) {
        let [.., before, last] = &block[..] else { return };
        let [bound, literal] = [before, last].map(|item| self.cursor.text_of(&item.span));
        let is_group = literal.len() == 3 && literal.bytes().all(|it| it.is_ascii_digit());
        let follows_bound = matches!(before.kind, Kind::Values(_))
            && !before.ends_line
            && bound.trim_end().ends_with(|c: char| c.is_ascii_digit());
        if is_group && follows_bound {
            let doubt = SpecError::new(
                last.span.clone(),
                "this is read as an item of its own, and not as part of the bound",
            );
            self.doubts.push(doubt.help("write `200 000` as `200_000`; put a literal in quotes"));
        }
    }

    fn starts_declaration(&self) -> bool {
        let mut ahead = self.cursor.clone();
        !ahead.name().is_empty()
            && ahead.rest().trim_start_matches(' ').starts_with([':', '[', ','])
    }

    fn repeat_or_literal(&mut self, block: &mut Block) -> Parsed<Kind> {
        let count = self.expression(false)?;
        if self.cursor.rest().trim_start().starts_with(['<', '≤']) {
            let error = SpecError::new(count.span, "a constraint is written as a range");
            return Err(error.help("write `1<=n<=100` as `n:1..100`"));
        }
        if self.cursor.eat_any(&["..=", ".."]) {
            let high = self.expression(false)?;
            return self.open_repeat(block, self.checked(Bounds { low: count, high })?);
        }
        if self.cursor.eat_repeat_opening() {
            return self.repeat(count, None).map(Kind::Repeat);
        }
        match count.term {
            Term::Constant(number) if !self.cursor.rest().starts_with('.') => Ok(Kind::Literal(number.to_string())),
            _ => Err(SpecError::new(count.span, "this is not an item")
                .help("write `name:LO..HI` for a number and `k*{ ... }` for a repeat; bounds take no spaces")),
        }
    }

    fn use_as_count(&mut self, count: &Expr) -> Parsed<()> {
        let Interval { low: least, high: most } = self.reach(count);
        if most < 0 {
            return Err(SpecError::new(count.span.clone(), "this count is always negative"));
        }
        if least > MOST_VALUES as i128 {
            return Err(super::walk::too_large(count.span.clone()));
        }
        self.largest = self.largest.max(most);
        let mut counts = count.numbers();
        while let Some(name) = counts.pop() {
            let name = &mut self.names[name];
            // In `a[min(k,5)]`, k is mostly a value: holding it to a size would hide its range.
            let is_mostly_value =
                most <= FEW && name.reach.high / FAR_MORE > most && name.reach.low >= 0;
            let is_known = name.counts_at.contains(&name.declared_at);
            if !is_known && (!is_mostly_value || matches!(count.term, Term::Name(_))) {
                name.counts_at.push(name.declared_at);
                counts.extend(&name.at_least);
                // The size holds the name itself, which may be more than what it counts.
                self.largest = self.largest.max(name.reach.high);
            }
        }
        let mut bounding = count.numbers();
        while let Some(name) = bounding.pop() {
            if !std::mem::replace(&mut self.names[name].bounds_count, true) {
                bounding.extend(&self.names[name].at_most);
            }
        }
        Ok(())
    }
}

fn end_line(block: &mut Block) {
    if let Some(last) = block.last_mut() {
        last.ends_line = true;
    }
}
