//! A judge's whole input: a fixed number of cases, which for some puzzles is ten.

use super::picture::{Mark, picture};
use super::text::Format;
use super::{Board, Boards, Case};
use crate::shrink::adopt;
use crate::{Draw, Fails, Family, Generator, OutOfTime};

#[derive(Clone)]
pub struct Batches {
    pub(crate) boards: Boards,
    pub(crate) format: Format,
    pub count: usize,
}

impl Batches {
    /// The two fillers that stand in for boards that do not matter: the lowest answer and the highest.
    fn fillers(&self) -> [Case; 2] {
        let side = *self.boards.sides.start();
        let flat = Board::from_fn(side, side, |_, _| self.boards.alphabet[0]);
        let length = self.boards.longest_length.min(4);
        [self.boards.calm((side, side)), flat].map(|board| Case::with_length(board, length))
    }

    /// Inputs that keep only the board at `failing`, or that and some before it. The first keeps
    /// only the cells that the board's `answer` needs, which takes no run of a slow program to find.
    pub fn isolating(
        &self,
        cases: &[Case],
        failing: usize,
        answer: impl Fn(&Case) -> usize,
    ) -> Vec<Vec<Case>> {
        let (mut bare, right) = (cases[failing].clone(), answer(&cases[failing]));
        let _ = self.boards.shrink(&mut bare, &mut |simpler| Ok(answer(simpler) == right));
        // The usual filler may fail too, if it has the same answer.
        let filler = &self.fillers()[usize::from(answer(&self.usual_filler()) == right)];
        let alone = vec![cases[failing].clone()];
        let pairs =
            (0..failing).rev().map(|earlier| vec![cases[earlier].clone(), cases[failing].clone()]);
        let mut inputs: Vec<_> = [vec![bare], alone]
            .into_iter()
            .chain(pairs)
            .chain([cases[..=failing].to_vec()])
            .collect();
        inputs.iter_mut().for_each(|input| input.resize(self.count, filler.clone()));
        inputs.dedup();
        inputs
    }

    pub fn usual_filler(&self) -> Case {
        let [calm, _] = self.fillers();
        calm
    }

    pub fn is_filler(&self, case: &Case) -> bool {
        self.fillers().contains(case)
    }

    /// The part of a large board that differs from the usual filler, if it is a small part.
    pub fn remarkable_part(&self, case: &Case) -> Option<String> {
        let (board, calm) = (&case.board, self.usual_filler().board);
        let differs =
            |&(row, column): &(usize, usize)| board.get(row, column) != calm.get(row, column);
        let all = (0..board.cells().len()).map(|at| (at / board.width(), at % board.width()));
        let marked: Vec<_> = all.filter(differs).collect();
        let mark = |row, column| if differs(&(row, column)) { Mark::Main } else { Mark::None };
        (1..board.cells().len() / 20).contains(&marked.len()).then(|| picture(board, &marked, mark))
    }

    /// Cuts a family of cases into whole inputs, wrapping round to fill the last.
    fn batched(&self, family: Family<Case>) -> Family<Vec<Case>> {
        let (per_input, cases) = (self.count as u64, family.count);
        let member = family.member;
        Family {
            name: family.name,
            when: family.when,
            count: cases.div_ceil(per_input),
            member: Box::new(move |input, draw| {
                (0..per_input).map(|at| member((input * per_input + at) % cases, draw)).collect()
            }),
        }
    }
}

impl Generator for Batches {
    type Input = Vec<Case>;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Vec<Case>> {
        (0..self.count).map(|_| self.boards.draw(draw)).collect()
    }

    fn shrink(
        &self,
        cases: &mut Vec<Case>,
        fails: &mut Fails<'_, Vec<Case>>,
    ) -> Result<(), OutOfTime> {
        let matters = |case: &Case| self.count == 1 || !self.is_filler(case);
        for at in (0..self.count).rev().filter(|_| self.count > 1) {
            // Drop the board, so that later ones move up; failing that, calm it where it is.
            let (mut dropped, mut calmed) = (cases.clone(), cases.clone());
            dropped[at..].rotate_left(1);
            dropped[self.count - 1] = self.usual_filler();
            calmed[at] = self.usual_filler();
            let is_gone = cases[at + 1..].iter().any(matters) && adopt(cases, dropped, fails)?;
            if !is_gone && matters(&cases[at]) {
                adopt(cases, calmed, fails)?;
            }
        }
        for at in (0..self.count).rev() {
            if matters(&cases[at]) {
                self.boards.shrink(&mut cases[at].clone(), &mut |simpler| {
                    let mut candidate = cases.clone();
                    candidate[at] = simpler.clone();
                    adopt(cases, candidate, fails)
                })?;
            }
        }
        Ok(())
    }

    fn families(&self) -> Vec<Family<Vec<Case>>> {
        self.boards.families().into_iter().map(|family| self.batched(family)).collect()
    }

    fn largest(&self) -> usize {
        self.boards.largest()
    }

    fn size(&self, cases: &Vec<Case>) -> usize {
        cases.iter().map(|case| self.boards.size(case)).max().unwrap_or(0)
    }

    /// Inputs of a fixed size cannot get lighter, so a second search has nothing to look for.
    fn weight(&self, cases: &Vec<Case>) -> usize {
        match self.boards.has_fixed_size() {
            true => 1,
            false => cases.iter().map(|case| self.boards.weight(case)).sum(),
        }
    }

    fn print(&self, cases: &Vec<Case>) -> String {
        self.format.print(cases)
    }
}
