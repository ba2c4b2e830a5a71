//! How a live state takes over what the store has.

use connect4_protocol::{ChatLog, ServerMessage};

use super::LiveState;
use crate::cluster::Change;
use crate::domain::conversation::Conversation;
use crate::domain::room::Person;
use crate::live::context::{Loaded, RoomContext};

impl LiveState {
    pub(in crate::live) fn is_in_doubt(&self) -> bool {
        self.in_doubt
    }

    /// `news` is what other nodes must hear once the doubt has ended, if it is over a write.
    pub(in crate::live) fn doubt(&mut self, news: Option<Change>) {
        self.in_doubt = true;
        self.unsent_news = match (self.unsent_news, news) {
            (Some(_), Some(_)) => Some(Change::Any),
            (old, new) => old.or(new),
        };
    }

    pub(in crate::live) fn adopt(&mut self, loaded: Loaded, context: &RoomContext) {
        if let Some((mover, began)) = loaded.room.turn_begun_since(&self.room) {
            let now = context.clock.now();
            if self.members.deliver_turn(mover, began, now) {
                // The alarm stores the time that is owed, where the other nodes can see it.
                context.alarms.set(now, self.code);
            }
        }
        (self.room, self.expires_at, self.in_doubt) = (loaded.room, loaded.expires_at, false);
        if let Some(conversation) = loaded.conversation {
            self.adopt_conversation(conversation, context);
        }
    }

    /// Sends the lines that are new or, after an erasure, all that are left.
    pub(in crate::live) fn adopt_conversation(
        &mut self,
        conversation: Conversation,
        context: &RoomContext,
    ) {
        let heard = std::mem::replace(&mut self.conversation, conversation).said();
        self.in_doubt = false;
        if !context.settings.policy.has_chat {
            return;
        }
        for reader in Person::BOTH {
            let lines_after = |heard| self.conversation.lines_for(reader, heard, &self.room);
            if self.conversation.has_lost_lines_since(heard) {
                self.tell_player(
                    reader,
                    &ServerMessage::ChatLog(ChatLog { lines: lines_after(0) }),
                );
                continue;
            }
            for line in lines_after(heard) {
                self.tell_player(reader, &ServerMessage::Chat(line));
            }
        }
    }

    /// For a room that the store no longer has.
    pub(in crate::live) fn adopt_absence(&mut self) {
        (self.room, self.in_doubt) = (self.room.closed(), false);
        self.conversation = Conversation::forgotten(self.conversation.said());
    }
}
