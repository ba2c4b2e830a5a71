//! What a socket asks of an event: to enter, to follow, to pause and to withdraw.

use std::sync::Arc;

use connect4_protocol::{ErrorReply, Name, RoomCode, Token};

use super::{Allowance, Events, Parts, Ticket};
use crate::domain::event::{Applicant, Entrant, Event, Head, Proof, Refusal};
use crate::domain::player::Identity;
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;
use crate::store::Series as _;
use crate::ws::Outbox;

/// A socket that asks to enter.
pub(crate) struct Entry {
    pub(crate) token: Token,
    /// Whether the token is said to be an entrant's already.
    pub(crate) is_returning: bool,
    pub(crate) typed_name: Option<Name>,
    pub(crate) generated_name: Name,
    pub(crate) identity: Option<Identity>,
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) allowance: Option<Arc<dyn Allowance>>,
}

impl Events {
    /// Lets an entrant back in.
    pub(crate) async fn welcome_back(
        &self,
        code: RoomCode,
        entry: &Entry,
    ) -> Result<Ticket, ErrorReply> {
        let name = entry.typed_name.clone().filter(|_| !self.parts.policy.generates_names);
        self.admit(code, entry, move |event, who, _| {
            let (index, proof) = event.welcome_back(who)?;
            name.iter().for_each(|name| event.retype_name(index, name));
            Ok((index, proof))
        })
        .await
    }

    /// The head of an event, unless it has no room for one more from whoever made `earlier` entrant.
    pub(crate) async fn check_entry(
        &self,
        code: RoomCode,
        earlier: Option<usize>,
    ) -> Result<Head, ErrorReply> {
        let most = self.parts.most_entrants;
        let check = move |event: &mut Event, now| {
            earlier.map_or(Ok(()), |index| event.check_may_enter_again(index))?;
            event.check_has_room(most, now).map(|()| event.head().clone())
        };
        self.runners.ask(code, check, |head, _| head).await
    }

    /// Makes a new entrant. A member of its series keeps their number, and their name unless they give one.
    pub(crate) async fn enter(
        &self,
        (code, head): (RoomCode, &Head),
        entry: &Entry,
    ) -> Result<Ticket, ErrorReply> {
        let Parts { most_entrants, policy, .. } = *self.parts;
        let (member, last_name) = self.as_member(head, entry).await?.unzip();
        let name = match policy.generates_names || head.terms.generates_names {
            true => entry.generated_name.clone(),
            false => entry.typed_name.clone().or(last_name).unwrap_or_default(),
        };
        self.admit(code, entry, move |event, who, now| {
            event.enter(who, (&name, member), most_entrants, now)
        })
        .await
    }

    /// Makes a socket's entrant its player's, if it has said hello since it entered.
    pub(crate) async fn identify(
        &self,
        ticket: &mut Ticket,
        Identity { key, is_bot }: Identity,
    ) -> Result<(), ErrorReply> {
        let Some((_, token)) = ticket.entrant.as_ref().filter(|_| !ticket.is_identified) else {
            return Ok(());
        };
        let player = Some((key.player(), TokenHash::of(&key.token_for(ticket.event))));
        let applicant =
            Applicant { token: TokenHash::of(token), is_returning: true, player, is_bot };
        self.runners
            .ask(ticket.event, move |event, _| event.welcome_back(&applicant), |_, _| ())
            .await?;
        ticket.is_identified = true;
        Ok(())
    }

    pub(crate) async fn follow(
        &self,
        code: RoomCode,
        outbox: Arc<Outbox>,
    ) -> Result<Ticket, ErrorReply> {
        self.runners
            .ask(code, |_, _| Ok(()), |(), publisher| publisher.admit(outbox, None, None))
            .await
    }

    /// Makes a change for the entrant whose ticket this is.
    pub(crate) async fn as_entrant(
        &self,
        ticket: Option<&Ticket>,
        change: impl Fn(&mut Event, usize, ServiceTime) -> Result<(), Refusal> + Send + 'static,
    ) -> Result<(), ErrorReply> {
        let (code, entrant, token) = ticket.and_then(Ticket::entrant).ok_or(Refusal::NotEntered)?;
        let checked = move |event: &mut Event, now| {
            // If the store has lost the entry, its number may be someone else's.
            let is_theirs = event.entrants().get(entrant).is_some_and(|it| it.has_token(token));
            if is_theirs { change(event, entrant, now) } else { Err(Refusal::NotEntered) }
        };
        self.runners.ask(code, checked, |(), _| ()).await
    }

    /// Gives the socket a ticket as the entrant whom `find` finds or makes.
    async fn admit(
        &self,
        code: RoomCode,
        entry: &Entry,
        find: impl Fn(&mut Event, &Applicant, ServiceTime) -> Result<(usize, Proof), Refusal>
        + Send
        + 'static,
    ) -> Result<Ticket, ErrorReply> {
        let from_key = entry.identity.map(|it| (it.key.player(), it.key.token_for(code)));
        let applicant = Applicant {
            token: TokenHash::of(&entry.token),
            is_returning: entry.is_returning,
            player: from_key.as_ref().map(|(player, token)| (*player, TokenHash::of(token))),
            is_bot: entry.identity.is_some_and(|identity| identity.is_bot),
        };
        let is_identified = entry.identity.is_some();
        let (token, outbox) = (entry.token.clone(), Arc::clone(&entry.outbox));
        let allowance = entry.allowance.clone();
        let find = move |event: &mut Event, now| find(event, &applicant, now);
        self.runners
            .ask(code, find, move |(entrant, proof), publisher| {
                let from_key = from_key.filter(|_| proof == Proof::Key).map(|(_, token)| token);
                let entrant = Some((entrant, from_key.unwrap_or(token)));
                let mut ticket = publisher.admit(outbox, entrant, allowance);
                ticket.is_identified = is_identified;
                ticket
            })
            .await
    }

    /// The number and the name that the socket's player has had in the event's series.
    async fn as_member(
        &self,
        head: &Head,
        entry: &Entry,
    ) -> Result<Option<(u32, Name)>, ErrorReply> {
        let Some((place, identity)) = head.place().zip(entry.identity) else { return Ok(None) };
        let store = &self.parts.store;
        let found =
            self.parts.live.ask(store.latest_entrant(place.first, identity.key.player())).await?;
        // A damaged record must not keep them out. The table knows them by their player all the same.
        let found = found.and_then(|(index, record)| Some((index, Entrant::decode(&record).ok()?)));
        Ok(found.map(|(index, entrant)| (entrant.member(index), entrant.name)))
    }
}
