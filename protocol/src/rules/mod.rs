pub(crate) mod board;
pub(crate) mod column;
pub(crate) mod game;
pub(crate) mod seat;
