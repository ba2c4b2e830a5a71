pub(crate) mod board;
pub(crate) mod column;
pub(crate) mod game;
pub(crate) mod grid;
mod openings;
pub(crate) mod seat;
pub(crate) mod size;
pub(crate) mod variant;
