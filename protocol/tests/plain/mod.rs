//! The rules again, as plainly as they can be written.

use std::collections::BTreeSet;

use connect4_protocol::Cell;

/// Columns of seat numbers, bottom first.
type Columns = Vec<Vec<u8>>;

pub(crate) struct Plain {
    rows: usize,
    pop_out: bool,
    /// Every position so far.
    history: Vec<Columns>,
}

pub(crate) fn all_lines(columns: usize, rows: usize) -> Vec<[Cell; 4]> {
    let (columns, rows, mut lines) = (columns as i8, rows as i8, Vec::new());
    for column in 1..=columns {
        for row in 1..=rows {
            for (across, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                if column + 3 * across <= columns && (1..=rows).contains(&(row + 3 * up)) {
                    let cell = |n: i8| Cell((column + n * across) as u8, (row + n * up) as u8);
                    lines.push([0, 1, 2, 3].map(cell));
                }
            }
        }
    }
    lines
}

impl Plain {
    pub(crate) fn new(columns: usize, rows: usize, pop_out: bool) -> Self {
        Self { rows, pop_out, history: vec![vec![Vec::new(); columns]] }
    }

    /// Says whether the move was legal.
    pub(crate) fn play(&mut self, index: usize, is_pop: bool) -> bool {
        let mut next = self.now().clone();
        match next.get_mut(index).filter(|_| self.ending().is_none()) {
            Some(column) if !is_pop && column.len() < self.rows => column.push(self.mover()),
            Some(column) if is_pop && self.can_pop(column) => _ = column.remove(0),
            _ => return false,
        }
        self.history.push(next);
        true
    }

    /// The winner, or 0, and the reason as the wire has it.
    pub(crate) fn ending(&self) -> Option<(u8, &'static str)> {
        let winner =
            [3 - self.mover(), self.mover()].into_iter().find(|&it| !self.lines_of(it).is_empty());
        let is_stuck = self.now().iter().all(|it| it.len() == self.rows && !self.can_pop(it));
        let seen = self.history.iter().rev().step_by(2).filter(|it| *it == self.now()).count();
        match winner {
            Some(seat) => Some((seat, "four")),
            None if is_stuck => Some((0, "full")),
            None if seen == 3 => Some((0, "repetition")),
            None => (self.history.len() == 401).then_some((0, "length")),
        }
    }

    pub(crate) fn lines_of(&self, seat: u8) -> Vec<Cell> {
        let lines = all_lines(self.now().len(), self.rows).into_iter();
        let won = lines.filter(|line| line.iter().all(|&cell| self.at(cell) == Some(seat)));
        Vec::from_iter(BTreeSet::from_iter(won.flatten()))
    }

    pub(crate) fn rows(&self) -> Vec<String> {
        let mark = |cell| self.at(cell).map_or('.', |seat| char::from(b'0' + seat));
        let row =
            |row| (1..=self.now().len() as u8).map(|column| mark(Cell(column, row))).collect();
        (1..=self.rows as u8).rev().map(row).collect()
    }

    fn now(&self) -> &Columns {
        &self.history[self.history.len() - 1]
    }

    fn mover(&self) -> u8 {
        2 - (self.history.len() % 2) as u8
    }

    fn can_pop(&self, column: &[u8]) -> bool {
        self.pop_out && column.first() == Some(&self.mover())
    }

    fn at(&self, Cell(column, row): Cell) -> Option<u8> {
        self.now()[usize::from(column) - 1].get(usize::from(row) - 1).copied()
    }
}
