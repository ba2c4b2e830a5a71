//! Who can enter an event whose games move ratings.

use super::{Applicant, Event, Refusal};

impl Event {
    /// The entrants whom it has already decide whether it is for people or for bots.
    pub(super) fn check_may_be_rated(&self, who: &Applicant) -> Result<(), Refusal> {
        let is_for_bots = self.entrants.iter().find(|it| !it.has_gone()).map(|it| it.is_bot);
        match is_for_bots {
            _ if !self.head.terms.is_rated => Ok(()),
            _ if who.player.is_none() => Err(Refusal::RatedNeedsKey),
            Some(false) if who.is_bot => Err(Refusal::RatedForPeople),
            Some(true) if !who.is_bot => Err(Refusal::RatedForBots),
            _ => Ok(()),
        }
    }
}
