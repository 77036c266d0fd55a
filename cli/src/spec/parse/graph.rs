//! `tree(...)`, `graph(...)` and the items on their edges.

use super::{Parsed, Parser};
use crate::spec::ast::{Block, Graph, GraphKind, Kind, Name, Span, Term};
use crate::spec::interval::Interval;
use crate::spec::{MOST_NESTING, SpecError};

impl Parser<'_> {
    pub(super) fn starts_graph(&self) -> bool {
        ["tree(", "graph("].iter().any(|start| self.cursor.rest().starts_with(start))
    }

    /// `ends` are the names for the two ends of each edge, if it has any.
    pub(super) fn graph(
        &mut self,
        block: &mut Block,
        start: usize,
        ends: Option<[(&str, Span); 2]>,
    ) -> Parsed<()> {
        if self.is_inline {
            return Err(SpecError::new(
                start..self.cursor.at + 1,
                "a graph has a line for each edge",
            ));
        }
        let is_tree = self.cursor.name() == "tree";
        self.cursor.expect("(")?;
        let vertices = self.expression(true)?;
        self.use_as_count(&vertices)?;
        let mut kind = GraphKind { connected: is_tree, ..GraphKind::default() };
        let edges = if is_tree {
            self.one_less(vertices.clone())?
        } else {
            self.cursor.expect(",").map_err(|error| error.help("write `graph(n,m)`"))?;
            self.expression(true)?
        };
        self.use_as_count(&edges)?;
        while self.cursor.eat(",") {
            self.cursor.skip_blanks();
            let start = self.cursor.at;
            match self.cursor.name() {
                "connected" => kind.connected = true,
                "directed" => kind.directed = true,
                "dag" => (kind.directed, kind.acyclic) = (true, true),
                "loops" => kind.has_loops = true,
                "multi" => kind.has_repeats = true,
                "ordered" => kind.is_ordered = true,
                "from0" => kind.is_from_zero = true,
                _ => {
                    let error = SpecError::new(self.cursor.span_from(start), "unknown option");
                    return Err(error.help("the options are `connected`, `directed`, `dag`, `loops`, `multi`, `ordered` and `from0`"));
                }
            }
            self.cursor.skip_blanks();
        }
        self.cursor.expect(")")?;
        if kind.acyclic && kind.has_loops {
            return Err(SpecError::new(
                self.cursor.span_from(start),
                "a `dag` cannot have `loops`",
            ));
        }
        if let Term::Name(name) = edges.term {
            self.names[name].edges_of = Some(vertices.clone());
        }
        self.enter_block();
        self.repeats.push(start);
        let reach = Interval::new(kind.label(1).into(), self.reach(&vertices).high);
        let mut declare = |(word, span): (&str, Span)| {
            let (text, repeats) = (word.to_owned(), self.repeats.clone());
            self.register(
                Name {
                    text,
                    reach,
                    repeats,
                    is_in_rows: true,
                    declared_at: span.start,
                    ..Name::default()
                },
                span,
            )
        };
        let ends = ends.map(|[from, to]| Ok([declare(from)?, declare(to)?])).transpose()?;
        let extras = self.edge_items()?;
        self.repeats.pop();
        self.push(block, Kind::Graph(Graph { vertices, edges, kind, ends, extras }), start);
        Ok(())
    }

    /// The rest of a graph's line, which goes on every edge's line.
    fn edge_items(&mut self) -> Parsed<Block> {
        let mut extras = Block::new();
        loop {
            self.cursor.skip_blanks();
            let before = self.cursor.clone();
            if self.cursor.eat_word("where") {
                // A condition on all the edges together belongs to the enclosing block.
                if self.conditions(&mut extras).is_err() {
                    self.cursor = before;
                    break;
                }
            } else if self.cursor.rest().is_empty()
                || self.cursor.rest().starts_with([';', '\n', '\r', '|', '}'])
            {
                break;
            } else {
                self.check_line_may_go_on(&extras)?;
                if self.here.len() <= MOST_NESTING + 2 {
                    self.item(&mut extras)?;
                }
                if extras.last().is_none_or(|item| item.ends_line) {
                    let error = SpecError::new(
                        self.cursor.span_from(before.at),
                        "this cannot go on an edge's line",
                    );
                    return Err(error.help("put `;` before it"));
                }
            }
        }
        self.here.pop();
        Ok(extras)
    }
}
