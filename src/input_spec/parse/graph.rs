//! `tree(...)`, `graph(...)` and the items on their edges.

use super::{Parsed, Parser};
use crate::input_spec::ast::{Block, GraphKind, Kind, Term};
use crate::input_spec::{MOST_NESTING, SpecError};

impl Parser<'_> {
    pub(super) fn graph(&mut self, block: &mut Block) -> Parsed<()> {
        let start = self.cursor.at;
        self.has_graph = true;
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
                _ => {
                    let error = SpecError::new(self.cursor.span_from(start), "unknown option");
                    return Err(error.help("the options are `connected`, `directed` and `dag`; for loops and repeated edges, write `m*{ u,v:1..n }`"));
                }
            }
            self.cursor.skip_blanks();
        }
        self.cursor.expect(")")?;
        if let Term::Name(name) = edges.term {
            self.names[name].edges_of = Some(vertices.clone());
        }
        let extras = self.edge_items()?;
        self.push(block, Kind::Graph { vertices, edges, kind, extras }, start);
        Ok(())
    }

    /// The rest of a graph's line, which goes on every edge's line.
    fn edge_items(&mut self) -> Parsed<Block> {
        self.enter_block();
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
