//! Strings that match a regular expression.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use regex_syntax::hir::{self, Hir, HirKind, Look};

use super::class::Class;
use super::combine::alternative;
use super::literal;
use super::sequence::draw_vec;
use crate::choice::{Draw, Site};
use crate::source::{Generator, NOT_DRAWN};
use crate::tuning::values::{MATCHING_STEPS, MOST_REPEATS};
use crate::values::Sampler;
use crate::values::sizes::LONGEST;

/// Strings that match the whole of `pattern`, in the syntax of the `regex` crate. They shrink toward few
/// repeats, first alternatives and `a`.
///
/// With no bound of its own, a character is repeated up to 1,100 more times, and a group up to 130. Repeats
/// multiply, so inside a repeated group they are fewer.
///
/// ```
/// use twincheck::{Problem, Search, generate};
///
/// let problem = Problem::new("parse", generate::regex("-?[0-9]{1,4}"), |s| s.parse::<i8>().ok())
///     .solver("negates", |s| match s.strip_prefix('-') {
///         Some(digits) => digits.parse::<i8>().ok().map(|n| -n),
///         None => s.parse().ok(),
///     });
/// assert_eq!(Search::new().run(&problem).counterexamples()[0].input(), "-128");
/// ```
///
/// # Panics
/// If `pattern` is not valid or matches nothing, or if it has a word boundary or an anchor that is not at
/// its start or end.
#[track_caller]
pub fn regex(pattern: &str) -> impl Generator<Input = String> + Clone + use<> {
    let parsed = regex_syntax::parse(pattern).map_err(|error| error.to_string());
    match parsed.and_then(|parsed| Node::new(&parsed, [true; 2], 0)) {
        Ok(root) => Arc::new(root),
        Err(cause) => panic!("cannot generate from the pattern {pattern:?}: {cause}"),
    }
}

enum Node {
    Literal(String),
    Character(Class),
    Characters(Class, RangeInclusive<usize>),
    Repeat(Box<Node>, RangeInclusive<usize>),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
}

impl Node {
    /// `ends` says whether it stands at the start of the string, and whether at the end. It is
    /// inside `depth` repeated groups.
    fn new(parsed: &Hir, ends: [bool; 2], depth: usize) -> Result<Node, String> {
        Ok(match parsed.kind() {
            HirKind::Empty => Node::Literal(String::new()),
            HirKind::Look(Look::Start | Look::StartLF | Look::StartCRLF) if ends[0] => {
                Node::Literal(String::new())
            }
            HirKind::Look(Look::End | Look::EndLF | Look::EndCRLF) if ends[1] => {
                Node::Literal(String::new())
            }
            HirKind::Look(_) => {
                Err("a word boundary, or an anchor in the middle, is not supported")?
            }
            HirKind::Literal(bytes) => {
                Node::Literal(String::from_utf8_lossy(&bytes.0).into_owned())
            }
            HirKind::Class(class) => {
                let class = match class {
                    hir::Class::Unicode(class) => Some(class.clone()),
                    hir::Class::Bytes(class) => class.to_unicode_class(),
                };
                Node::Character(class.and_then(Class::new).ok_or("a class in it matches nothing")?)
            }
            HirKind::Capture(group) => Node::new(&group.sub, ends, depth)?,
            HirKind::Repetition(repeat) => {
                let (least, (characters, groups)) =
                    (repeat.min as usize, MOST_REPEATS[depth.min(MOST_REPEATS.len() - 1)]);
                if least > LONGEST {
                    Err(format!("it repeats something over {LONGEST} times"))?;
                }
                let lengths = |more| least..=repeat.max.map_or(least + more, |most| most as usize);
                let (ends, depth) =
                    if repeat.max == Some(1) { (ends, depth) } else { ([false; 2], depth + 1) };
                match Node::new(&repeat.sub, ends, depth)? {
                    Node::Character(class) => Node::Characters(class, lengths(characters)),
                    Node::Literal(text) if text.chars().count() == 1 => {
                        Node::Repeat(Box::new(Node::Literal(text)), lengths(characters))
                    }
                    inner => Node::Repeat(Box::new(inner), lengths(groups)),
                }
            }
            HirKind::Concat(parts) => {
                let part = |(at, part)| {
                    Node::new(part, [ends[0] && at == 0, ends[1] && at + 1 == parts.len()], depth)
                };
                Node::Sequence(parts.iter().enumerate().map(part).collect::<Result<_, _>>()?)
            }
            HirKind::Alternation(parts) => Node::Alternatives(
                parts.iter().map(|part| Node::new(part, ends, depth)).collect::<Result<_, _>>()?,
            ),
        })
    }

    fn append(&self, draw: &mut Draw<'_>, site: Site, text: &mut String) -> Option<()> {
        match self {
            Node::Literal(literal) => text.push_str(literal),
            Node::Character(class) => text.push(class.draw_at(draw, site)?),
            Node::Characters(class, lengths) => {
                text.extend(draw_vec(class, draw, site, lengths.clone())?)
            }
            Node::Repeat(inner, lengths) => {
                let length = draw.length_at(site, lengths.clone(), Sampler::length);
                text.extend(draw.sequence(length, |draw| inner.draw_at(draw, site.item()))?);
            }
            Node::Sequence(parts) => (0..)
                .zip(parts)
                .try_for_each(|(at, part)| part.append(draw, site.part(at), text))?,
            Node::Alternatives(parts) => {
                let at = alternative(draw, site, parts.len());
                parts[at].append(draw, site.part(at as u32), text)?;
            }
        }
        Some(())
    }
}

impl Generator for Node {
    type Input = String;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<String> {
        let mut text = String::new();
        self.append(draw, site, &mut text).map(|()| text)
    }

    fn write_choices(&self, input: &String, values: &mut Vec<i128>) -> bool {
        Matcher { steps_left: MATCHING_STEPS.into() }
            .node(self, input, values, &|rest, _| rest.is_empty())
    }

    fn largest(&self) -> usize {
        match self {
            Node::Literal(_) | Node::Character(_) => 1,
            Node::Characters(_, lengths) => LONGEST.min(*lengths.end()).max(1),
            Node::Repeat(inner, lengths) => LONGEST.min(*lengths.end()).max(inner.largest()),
            Node::Sequence(parts) | Node::Alternatives(parts) => {
                parts.iter().map(Node::largest).fold(1, usize::max)
            }
        }
    }

    fn size(&self, input: &String) -> usize {
        input.chars().count()
    }

    fn weight(&self, input: &String) -> usize {
        1 + self.size(input)
    }

    fn read(&self, text: &mut &str) -> Result<String, String> {
        let input = literal::quoted(text, '"')?;
        if self.write_choices(&input, &mut Vec::new()) {
            Ok(input)
        } else {
            Err(NOT_DRAWN.to_owned())
        }
    }
}

/// Matches what comes after a node, and appends its choices.
type Then<'a> = dyn Fn(&str, &mut Vec<i128>) -> bool + 'a;

/// Works out the choices that draw a string, by backtracking. Where a method gives false, it has left the
/// choices as they were.
struct Matcher {
    steps_left: Cell<usize>,
}

impl Matcher {
    fn node(&self, node: &Node, text: &str, values: &mut Vec<i128>, then: &Then<'_>) -> bool {
        let (Some(left), start) = (self.steps_left.get().checked_sub(1), values.len()) else {
            return false;
        };
        self.steps_left.set(left);
        let matches = match node {
            Node::Literal(literal) => {
                text.strip_prefix(literal).is_some_and(|rest| then(rest, values))
            }
            Node::Character(class) => {
                let mut rest = text.chars();
                values.extend(rest.next().and_then(|character| class.place_of(character)));
                values.len() > start && then(rest.as_str(), values)
            }
            Node::Characters(class, lengths) => {
                values.push(0);
                values.extend(
                    text.chars()
                        .take(*lengths.end())
                        .map_while(|character| class.place_of(character)),
                );
                let ends = Vec::from_iter(
                    text.char_indices()
                        .map(|(at, _)| at)
                        .chain([text.len()])
                        .take(values.len() - start),
                );
                (*lengths.start()..ends.len()).rev().any(|length| {
                    values.truncate(start + 1 + length);
                    values[start] = length as i128;
                    then(&text[ends[length]..], values)
                })
            }
            Node::Repeat(inner, lengths) => {
                values.push(0);
                self.repeat((inner, lengths), (start, 0), text, values, then)
            }
            Node::Sequence(parts) => self.sequence(parts, text, values, then),
            Node::Alternatives(parts) => (0..).zip(parts).any(|(at, part)| {
                values.truncate(start);
                values.push(at);
                self.node(part, text, values, then)
            }),
        };
        if !matches {
            values.truncate(start);
        }
        matches
    }

    fn sequence(
        &self,
        parts: &[Node],
        text: &str,
        values: &mut Vec<i128>,
        then: &Then<'_>,
    ) -> bool {
        match parts.split_first() {
            Some((first, later)) => self.node(first, text, values, &|rest, values| {
                self.sequence(later, rest, values, then)
            }),
            None => then(text, values),
        }
    }

    /// `inner` has matched `count` times, and the choice for that is at `place`.
    fn repeat(
        &self,
        repeat @ (inner, lengths): (&Node, &RangeInclusive<usize>),
        (place, count): (usize, usize),
        text: &str,
        values: &mut Vec<i128>,
        then: &Then<'_>,
    ) -> bool {
        let again = |rest: &str, values: &mut Vec<i128>| {
            (rest.len() < text.len() || count < *lengths.start())
                && self.repeat(repeat, (place, count + 1), rest, values, then)
        };
        if count < *lengths.end() && self.node(inner, text, values, &again) {
            return true;
        }
        values[place] = count as i128;
        lengths.contains(&count) && then(text, values)
    }
}
