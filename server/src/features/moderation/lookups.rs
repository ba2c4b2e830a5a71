//! Answering many lookups of restrictions with one read, so that a rush of players costs few.

use std::sync::Arc;

use crate::domain::moderation::Subject;
use crate::store::batch::Answers;
use crate::store::{RestrictionRow, Restrictions, Store};

pub(super) async fn answer(
    store: Arc<dyn Store>,
    asked: Vec<Vec<Subject>>,
) -> Answers<Vec<RestrictionRow>> {
    let rows = store.restrictions_of(asked.concat()).await?;
    let own = |subjects: &Vec<Subject>| {
        Ok(rows.iter().filter(|row| subjects.contains(&row.subject)).copied().collect())
    };
    Ok(asked.iter().map(own).collect())
}
