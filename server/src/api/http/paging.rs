//! The `limit` and `before` of a route that gives a list a page at a time.

use std::str::FromStr;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use schemars::JsonSchema;
use serde::Deserialize;

use super::error::HttpError;

const USUAL_GAMES: usize = 50;
const MOST_GAMES: usize = 200;

pub(super) type Paging = Result<Query<Page>, QueryRejection>;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Page {
    /// How many to give at most. Each route has a default, and a bound to which more is cut.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    /// The `next` of the page before.
    before: Option<String>,
}

/// The length of a page of whole games.
pub(super) fn most_games(limit: Option<usize>) -> u32 {
    limit.unwrap_or(USUAL_GAMES).min(MOST_GAMES) as u32
}

/// Gives the limit, which is never 0, and where the page before ended.
pub(super) fn read<Mark: FromStr>(
    paging: Paging,
) -> Result<(Option<usize>, Option<Mark>), HttpError> {
    let page = paging.ok().filter(|page| page.limit != Some(0));
    let Query(Page { limit, before }) =
        page.ok_or_else(|| HttpError::bad_request("`limit` must be a whole number from 1."))?;
    let before = before.filter(|it| !it.is_empty()).map(|it| it.parse()).transpose();
    Ok((limit, before.map_err(|_| HttpError::bad_request("`before` must be a page's `next`."))?))
}
