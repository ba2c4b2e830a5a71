//! Proves that the side to move can never force a win, however long the game may go on.
//!
//! The proof is a refuge: a set of positions, all with the attacker to move, in which every move
//! has an answer that ends the attack or leads back into the set. A pass walks out from the start,
//! and takes each answer on trust. A position with an unanswerable move is struck out for good, and
//! then another pass is needed. A pass that strikes nothing out has walked a refuge.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::search::{Search, WIN_NOW};
use crate::bits::Word;
use crate::exact::{Cancelled, Stop};
use crate::position::Position;
use crate::shape::Shape;

/// An answer is not trusted if it loses within three moves.
const QUICK_WIN: i32 = WIN_NOW - 2;
/// Looking at one position costs about as much as searching this many.
const NODES_PER_VISIT: u64 = 6;
/// A mark is one of these, or between them the number of the last pass that trusted a position.
const WINS: u32 = 0;
const NEVER_WINS: u32 = u32::MAX;

pub(super) struct Refuge<W> {
    marks: HashMap<W, u32, BuildHasherDefault<Mixer>>,
    most_marks: usize,
    /// The key of the position that the passes start from.
    start: Option<W>,
    pass: u32,
    /// The mover's discs and the other's, for each position that this pass has trusted.
    walk: Vec<[W; 2]>,
    /// How many visits this pass has made.
    visits: usize,
    /// How long the walk was when it turned back, which it does if it has struck something out.
    turned_at: Option<usize>,
    has_struck: bool,
}

impl<W: Word> Refuge<W> {
    pub(super) fn new(most_marks: usize) -> Self {
        Self {
            marks: HashMap::default(),
            most_marks,
            start: None,
            pass: 0,
            walk: Vec::new(),
            visits: 0,
            turned_at: None,
            has_struck: false,
        }
    }

    pub(super) fn forget(&mut self, keeps_refuges: bool) {
        self.marks.retain(|_, mark| keeps_refuges && *mark == NEVER_WINS);
        (self.start, self.pass) = (None, 0);
    }

    /// Whether the side to move can force a win of any length. `None` if that is still open when
    /// the search has counted `until` nodes, or if the proof would not fit. The next call resumes.
    pub(super) fn can_win<S: Shape<Word = W>>(
        &mut self,
        search: &mut Search<S>,
        position: &Position<W>,
        until: u64,
        stop: Stop,
    ) -> Result<Option<bool>, Cancelled> {
        let key = search.key(position);
        loop {
            match self.mark(search, position) {
                Some(WINS) => return Ok(Some(true)),
                Some(NEVER_WINS) => return Ok(Some(false)),
                _ if search.nodes >= until => return Ok(None),
                _ if self.start != Some(key) => {
                    if self.marks.len() >= self.most_marks {
                        self.forget(false);
                    }
                    self.start = Some(key);
                    self.begin_pass(key, position);
                }
                _ if self.marks.len() >= self.most_marks => return Ok(None),
                _ => self.step(search, position),
            }
            search.pace(NODES_PER_VISIT, stop)?;
        }
    }

    fn begin_pass(&mut self, key: W, start: &Position<W>) {
        self.walk.clear();
        (self.pass, self.visits, self.turned_at, self.has_struck) = (self.pass + 1, 0, None, false);
        self.trust(key, start);
    }

    fn trust(&mut self, key: W, position: &Position<W>) {
        self.marks.insert(key, self.pass);
        self.walk.push([position.mine, position.theirs]);
    }

    /// Visits the next position of the walk. The way back carries a loss many moves towards the
    /// start, where the way out would carry it only one.
    fn step<S: Shape<Word = W>>(&mut self, search: &mut Search<S>, start: &Position<W>) {
        if self.visits == self.walk.len() && self.turned_at.is_none() {
            if !self.has_struck {
                let proved = self.marks.values_mut().filter(|mark| **mark == self.pass);
                return proved.for_each(|mark| *mark = NEVER_WINS);
            }
            self.turned_at = Some(self.visits);
        }
        let index = match self.turned_at {
            Some(len) if self.visits == 2 * len => {
                return self.begin_pass(search.key(start), start);
            }
            Some(len) => 2 * len - 1 - self.visits,
            None => self.visits,
        };
        self.visits += 1;
        let [mine, theirs] = self.walk[index];
        let position = Position::new(&search.shape, mine, theirs);
        let attacks = search.moves(&position);
        if !attacks.each().all(|cell| self.answer(search, &position.play(&search.shape, cell))) {
            self.marks.insert(search.key(&position), WINS);
            self.has_struck = true;
        }
    }

    /// Whether the defender, who is to move, has an answer. The surest is taken, and then the one
    /// that was trusted last, which keeps the refuge small.
    fn answer<S: Shape<Word = W>>(
        &mut self,
        search: &mut Search<S>,
        position: &Position<W>,
    ) -> bool {
        if search.at_a_glance(position).lower >= 0 {
            return true;
        }
        loop {
            let mut best = None;
            for cell in search.moves(position).each() {
                let next = position.play(&search.shape, cell);
                let rank = match self.mark(search, &next) {
                    Some(WINS) => continue,
                    Some(mark) if mark >= self.pass => return true,
                    Some(mark) => (mark, 0),
                    None => (0, position.promise(&search.shape, cell, &next)),
                };
                if best.is_none_or(|(other, _)| rank > other) {
                    best = Some((rank, next));
                }
            }
            let Some(((mark, _), next)) = best else { return false };
            let wins = |bound| bound >= QUICK_WIN;
            if mark == 0
                && (search.known(&next).lower > 0
                    || search.bound(&next, QUICK_WIN, &mut || false).is_ok_and(wins))
            {
                self.marks.insert(search.key(&next), WINS);
            } else {
                self.trust(search.key(&next), &next);
                return true;
            }
        }
    }

    fn mark<S: Shape<Word = W>>(&self, search: &Search<S>, position: &Position<W>) -> Option<u32> {
        match search.at_a_glance(position) {
            bounds if bounds.lower > 0 => Some(WINS),
            bounds if bounds.upper <= 0 => Some(NEVER_WINS),
            _ => self.marks.get(&search.key(position)).copied(),
        }
    }
}

/// Keys are ours and not an adversary's, so a multiplication is hash enough.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        for &chunk in bytes.as_chunks().0 {
            let mixed = (self.0 ^ u64::from_ne_bytes(chunk)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.0 = mixed ^ mixed >> 32;
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
