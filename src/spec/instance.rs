//! One input of a spec: a tree that mirrors the spec, and its text.

use std::fmt::Write;

use smallvec::SmallVec;

use super::ast::{Form, Item, Kind, Spec};
use super::graph::Edge;
use crate::program::Load;

/// The values of one item. Most are a single number, which needs no allocation.
pub(super) type Run = SmallVec<[i64; 1]>;

/// What one item stands for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    /// Empty for a literal, and code points for a string.
    Values(Run),
    Rows(Vec<Row>),
}

/// One pass through a repeat, or one edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Row {
    pub(super) choice: usize,
    pub(super) ends: Edge,
    pub(super) nodes: Vec<Node>,
}

impl Node {
    pub(super) fn values(&self) -> &[i64] {
        if let Node::Values(values) = self { values } else { &[] }
    }

    pub(super) fn rows(&self) -> &[Row] {
        if let Node::Rows(rows) = self { rows } else { &[] }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Instance {
    pub(super) nodes: Vec<Node>,
    pub(crate) text: String,
    /// Its tokens, with each character of a string counted as one.
    pub(crate) weight: usize,
    pub(crate) load: Load,
}

impl Instance {
    pub(super) fn new(spec: &Spec, nodes: Vec<Node>) -> Instance {
        let mut instance = Instance { load: Load { size: 1, bits: 0 }, ..Instance::default() };
        instance.print(spec, &spec.body, &nodes);
        Instance { nodes, ..instance }
    }

    /// An input with no spec behind it, so nothing to shrink by.
    pub(crate) fn opaque(text: String) -> Instance {
        let weight = text.split_whitespace().count();
        let longest = text.split_whitespace().map(str::len).max().unwrap_or(0);
        Instance {
            nodes: Vec::new(),
            text,
            weight,
            load: Load { size: weight, bits: 3 * longest.min(1 << 20) as u32 },
        }
    }

    fn start_token(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push(' ');
        }
    }

    fn print_number(&mut self, value: i64, decimals: u32) {
        self.start_token();
        self.weight += 1;
        let (unit, sign) = (10_u64.pow(decimals), if value < 0 { "-" } else { "" });
        let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
        let _ = match decimals as usize {
            0 => write!(self.text, "{value}"),
            width => write!(self.text, "{sign}{whole}.{fraction:0width$}"),
        };
    }

    fn print(&mut self, spec: &Spec, block: &[Item], nodes: &[Node]) {
        for (item, node) in block.iter().zip(nodes) {
            self.load.size = self.load.size.max(node.values().len()).max(node.rows().len());
            match &item.kind {
                Kind::Literal(word) => {
                    self.start_token();
                    self.text.push_str(word);
                    self.weight += 1;
                }
                Kind::Values(values) if spec.names[values.name].form == Form::Text => {
                    if !node.values().is_empty() {
                        self.start_token();
                    }
                    self.text.extend(
                        node.values().iter().filter_map(|&code| char::from_u32(code as u32)),
                    );
                    self.weight += node.values().len();
                }
                Kind::Values(values) => {
                    let name = &spec.names[values.name];
                    node.values().iter().for_each(|&value| self.print_number(value, name.decimals));
                    let greatest =
                        node.values().iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
                    match spec.is_count(values) {
                        true => self.load.size = self.load.size.max(greatest as usize),
                        false => self.load.bits = self.load.bits.max(greatest.max(1).ilog2() + 1),
                    }
                }
                Kind::Repeat { choices, .. } => {
                    node.rows()
                        .iter()
                        .for_each(|row| self.print(spec, &choices[row.choice], &row.nodes));
                    continue;
                }
                Kind::Graph { extras, .. } => {
                    for row in node.rows() {
                        row.ends.into_iter().for_each(|end| self.print_number(end.into(), 0));
                        self.print(spec, extras, &row.nodes);
                        self.text.push('\n');
                    }
                    continue;
                }
            }
            if item.ends_line {
                self.text.push('\n');
            }
        }
    }
}
