//! Those who do not play: they read the lobby or, in an arena, follow the standings.

use std::sync::Arc;
use std::time::Instant;

use connect4_bots_common::fault::Fault;
use connect4_protocol::request::Follow;
use fastrand::Rng;

use super::lobby;
use crate::habits::Habits;
use crate::link::Link;
use crate::options::GAMES_PER_VISITOR;
use crate::shared::Shared;
use crate::shift::Shift;

/// One visitor after another, for as long as the first of the games that they stand for is played.
pub(crate) async fn keep_visiting(shared: Arc<Shared>, index: u32, rng: Rng) {
    let (options, mut habits) = (&shared.options, Habits::new(&shared.options, rng));
    tokio::time::sleep(options.ramp_up * index / options.visitors()).await;
    while let Some(shift) = Shift::next(&shared, index * GAMES_PER_VISITOR).await {
        let visited = if options.has_event() {
            follow(&shared, index, shift).await
        } else {
            let now = Instant::now();
            let length = shift.cut(&shared, now + habits.visit()) - now;
            lobby::visit(&shared, index, length).await.map(drop)
        };
        if let Err(fault) = visited {
            shared.fail_and_rest(fault).await;
        }
    }
}

/// The socket checks each list as it reads it.
async fn follow(shared: &Arc<Shared>, node: u32, shift: Shift) -> Result<(), Fault> {
    let reading = async {
        let event = shared.arena.wait().await.code.to_string();
        let (mut link, _) = Link::open(shared, node, Follow::new(event).into()).await?;
        loop {
            link.next().await?;
        }
    };
    tokio::select! {
        failed = reading => failed,
        () = shift.sit_out(shared) => Ok(()),
    }
}
