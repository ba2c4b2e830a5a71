//! Engines between their games. Starting one can cost more than a game, and keeping all of them
//! more memory than there is.

use std::collections::VecDeque;

use tokio::task::JoinSet;

use crate::engines::Engine;

pub(super) struct Pool {
    /// With their entries' places, the longest idle first.
    idle: VecDeque<(usize, Engine)>,
    most_idle: usize,
    leaving: JoinSet<()>,
}

impl Pool {
    pub(super) fn new(most_idle: usize) -> Self {
        Self { idle: VecDeque::new(), most_idle, leaving: JoinSet::new() }
    }

    pub(super) fn take(&mut self, entry: usize) -> Option<Engine> {
        let place = self.idle.iter().rposition(|(own, _)| *own == entry)?;
        self.idle.remove(place).map(|(_, engine)| engine)
    }

    pub(super) fn put_back(&mut self, entry: usize, engine: Engine) {
        self.idle.push_back((entry, engine));
        self.keep(self.most_idle);
    }

    pub(super) async fn dismiss(mut self) {
        self.keep(0);
        while self.leaving.join_next().await.is_some() {}
    }

    fn keep(&mut self, count: usize) {
        while self.leaving.try_join_next().is_some() {}
        for (_, engine) in self.idle.drain(..self.idle.len().saturating_sub(count)) {
            self.leaving.spawn(engine.dismiss());
        }
    }
}
