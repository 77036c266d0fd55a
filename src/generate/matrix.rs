//! Rows of one length.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::literal;
use super::sequence::draw_vec;
use crate::choice::{Draw, Site};
use crate::source::{Generator, Lengths, NOT_DRAWN};
use crate::values::Sampler;
use crate::values::sizes::LONGEST;

/// Matrices of `elements`, as rows of one width. They lose whole rows and columns as they shrink.
///
/// # Panics
/// If `heights` or `widths` is empty.
pub fn matrix<G: Generator>(
    elements: G,
    heights: impl Lengths,
    widths: impl Lengths,
) -> impl Generator<Input = Vec<Vec<G::Input>>> + Clone {
    Arc::new(Matrices { elements, heights: heights.checked(), widths: widths.checked() })
}

struct Matrices<G> {
    elements: G,
    heights: RangeInclusive<usize>,
    widths: RangeInclusive<usize>,
}

impl<G: Generator> Generator for Matrices<G> {
    type Input = Vec<Vec<G::Input>>;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Self::Input> {
        let width = draw.length_at(site.part(0), self.widths.clone(), Sampler::length);
        let height = draw.length_at(site.part(1), self.heights.clone(), Sampler::length);
        draw.sequence(height, |draw| draw_vec(&self.elements, draw, site.part(2), width..=width))
    }

    fn write_choices(&self, rows: &Self::Input, values: &mut Vec<i128>) -> bool {
        let width = rows.first().map_or(*self.widths.start(), Vec::len);
        values.extend([width as i128, rows.len() as i128]);
        rows.iter().all(|row| {
            values.push(width as i128);
            row.len() == width
                && row.iter().all(|element| self.elements.write_choices(element, values))
        })
    }

    fn largest(&self) -> usize {
        self.elements.largest().max(LONGEST.min(*self.heights.end().max(self.widths.end())))
    }

    fn size(&self, rows: &Self::Input) -> usize {
        rows.iter().map(Vec::len).fold(rows.len(), usize::max)
    }

    fn weight(&self, rows: &Self::Input) -> usize {
        1 + rows.len()
            + rows.iter().flatten().map(|element| self.elements.weight(element)).sum::<usize>()
    }

    fn print(&self, rows: &Self::Input) -> String {
        format!("[{}]", rows.iter().map(|row| format!("{row:?}")).collect::<Vec<_>>().join(",\n "))
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        let rows =
            literal::list(text, |text| literal::list(text, |text| self.elements.read(text)))?;
        let fits =
            |row: &Vec<G::Input>| self.widths.contains(&row.len()) && row.len() == rows[0].len();
        let is_drawn = self.heights.contains(&rows.len()) && rows.iter().all(fits);
        if is_drawn { Ok(rows) } else { Err(NOT_DRAWN.to_owned()) }
    }
}
