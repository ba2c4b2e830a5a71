//! The limit on an address's reports.

use std::time::Duration;

use connect4_protocol::ErrorReply;

use super::price::bytes;
use super::{Limits, Source, rate_limited};
use crate::domain::moderation::{Complaint, Participant};

impl Limits {
    pub(crate) fn check_may_report(&self, source: Source) -> Result<(), ErrorReply> {
        self.judge(source, |usage, now| usage.reports.check(self.options.report_rate, now))
            .map_err(refuse)
    }

    pub(crate) fn admit_report(
        &self,
        source: Source,
        complaint: &Complaint,
        kept: &[Participant],
    ) -> Result<(), ErrorReply> {
        let records = kept.iter().map(Participant::encode).chain([complaint.encode()]);
        self.store(source, bytes::RECORD + records.map(|it| bytes::line(it.len())).sum::<u32>())?;
        self.judge(source, |usage, now| usage.reports.take(self.options.report_rate, now))
            .map_err(refuse)
    }
}

fn refuse(wait: Duration) -> ErrorReply {
    rate_limited("Your address has sent as many reports as it may for now.", wait)
}
