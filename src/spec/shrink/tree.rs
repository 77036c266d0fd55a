//! Finding and editing places in an input's tree.

use std::collections::VecDeque;

use crate::spec::ast::{Item, Kind, Spec, Values};
use crate::spec::instance::{Node, Row, Run};

/// One node: the item and the row to take at each level, then its own item.
pub(super) struct Site {
    path: Vec<(usize, usize)>,
    pub(super) index: usize,
}

/// At least the first `wanted` sites, outer ones first.
pub(super) fn sites(spec: &Spec, nodes: &[Node], wanted: usize) -> Vec<Site> {
    let mut found = Vec::new();
    let mut blocks = VecDeque::from([(Vec::new(), spec.body.as_slice(), nodes)]);
    while found.len() < wanted
        && let Some((path, block, nodes)) = blocks.pop_front()
    {
        for (index, (item, node)) in block.iter().zip(nodes).enumerate() {
            found.push(Site { path: path.clone(), index });
            for (at, row) in node.rows().iter().enumerate().take(wanted) {
                blocks.push_back((
                    [&path[..], &[(index, at)]].concat(),
                    item.kind.row_block(row.choice),
                    &row.nodes,
                ));
            }
        }
    }
    found
}

/// Visits every number, array and string.
pub(super) fn for_each_run(
    block: &[Item],
    nodes: &mut [Node],
    visit: &mut impl FnMut(&Values, &mut Run),
) {
    for (item, node) in block.iter().zip(nodes) {
        match (&item.kind, node) {
            (Kind::Values(run), Node::Values(values)) => visit(run, values),
            (kind, Node::Rows(rows)) => {
                rows.iter_mut().for_each(|row| {
                    for_each_run(kind.row_block(row.choice), &mut row.nodes, visit)
                });
            }
            _ => {}
        }
    }
}

/// Each method gives `None`, or does nothing, if an earlier move has deleted the site.
impl Site {
    /// The block that holds it.
    pub(super) fn block<'a>(&self, spec: &'a Spec, mut nodes: &[Node]) -> Option<&'a [Item]> {
        let mut block = spec.body.as_slice();
        for &(index, at) in &self.path {
            let row = nodes.get(index)?.rows().get(at)?;
            (block, nodes) = (block[index].kind.row_block(row.choice), &row.nodes);
        }
        Some(block)
    }

    pub(super) fn item<'a>(&self, spec: &'a Spec, nodes: &[Node]) -> Option<&'a Item> {
        self.block(spec, nodes)?.get(self.index)
    }

    pub(super) fn node<'a>(&self, nodes: &'a [Node]) -> Option<&'a Node> {
        let descend = |nodes: &'a [Node], &(index, at): &(usize, usize)| {
            Some(&nodes.get(index)?.rows().get(at)?.nodes[..])
        };
        self.path.iter().try_fold(nodes, descend)?.get(self.index)
    }

    /// The nodes of the block that holds it.
    pub(super) fn siblings<'a>(&self, nodes: &'a mut [Node]) -> Option<&'a mut [Node]> {
        self.path.iter().try_fold(nodes, |nodes, &(index, at)| match nodes.get_mut(index)? {
            Node::Rows(rows) => Some(&mut rows.get_mut(at)?.nodes[..]),
            Node::Values(_) => None,
        })
    }

    pub(super) fn edit(&self, nodes: &mut [Node], edit: impl FnOnce(&mut Run)) {
        if let Some(Node::Values(values)) =
            self.siblings(nodes).and_then(|nodes| nodes.get_mut(self.index))
        {
            edit(values);
        }
    }

    pub(super) fn edit_rows(&self, nodes: &mut [Node], edit: impl FnOnce(&mut [Row])) {
        if let Some(Node::Rows(rows)) =
            self.siblings(nodes).and_then(|nodes| nodes.get_mut(self.index))
        {
            edit(rows);
        }
    }
}
