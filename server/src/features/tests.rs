//! Full queues, which would take more sockets than a black-box test can open.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorCode, ErrorReply, Name, RoomCode};
use futures_util::FutureExt;

use super::events::{Events, Parts};
use super::matchmaking::Matchmaker;
use super::queue::LONGEST;
use crate::cluster::{Solo, Want};
use crate::domain::room::Policy;
use crate::live::tests::Service;
use crate::metrics::Metrics;
use crate::supervisor::Supervisor;

fn assert_is_full(refusal: Option<ErrorReply>) {
    let refusal = refusal.unwrap();
    assert_eq!(refusal.code, ErrorCode::Unavailable);
    assert!(refusal.to_string().contains("Too many requests are waiting"), "{refusal}");
}

#[tokio::test(start_paused = true)]
async fn a_full_queue_for_quick_match_refuses_at_once_and_then_serves_again() {
    let (service, cluster) = (Service::start().await, Arc::new(Solo::default()));
    let (store, live) = (service.store.clone(), service.live.clone());
    let matchmaker = Matchmaker::start(store, cluster, live, &Supervisor::default());
    let (mut client, want) = (
        service.client("seeker"),
        Want { rated_among: None, clock: None, rules: Default::default(), pool: None },
    );
    let mut ask = async || {
        let anyone = |_| std::future::ready(Ok(true));
        matchmaker.quick(&mut client.visitor, Name::default(), want, None, anyone, || Ok(())).await
    };
    // The matchmaker's task does not run until this one yields.
    for _ in 0..LONGEST {
        assert_eq!(ask().now_or_never(), None);
    }
    assert_is_full(ask().now_or_never().unwrap().err());
    tokio::time::sleep(Duration::from_millis(1)).await;
    assert_eq!(ask().await, Ok(()));
    assert_eq!(service.live.rooms.stored(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_full_queue_for_an_event_refuses_at_once_and_holds_up_no_other() {
    let service = Service::start().await;
    let grace = Duration::ZERO;
    let parts = Parts {
        store: service.store.clone(),
        crowds: Arc::new(Solo::default()),
        live: service.live.clone(),
        metrics: Arc::new(Metrics::new()),
        policy: Policy { grace, first_move: None, has_chat: true, generates_names: false },
        most_entrants: 2,
        most_rooms: 1,
        return_time: Duration::ZERO,
        keep: None,
    };
    let events = Events::start(parts, &Supervisor::default());
    let [busy, other] = [1, 2].map(RoomCode::from_random);
    for _ in 0..LONGEST {
        assert!(events.snapshot(busy).now_or_never().is_none());
    }
    assert_is_full(events.snapshot(busy).now_or_never().unwrap().err());
    for code in [other, busy] {
        assert_eq!(events.snapshot(code).await.err().unwrap().code, ErrorCode::NoEvent);
    }
}
