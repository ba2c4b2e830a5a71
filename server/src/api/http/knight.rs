//! The route behind the knight board.

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;

use super::described::Access::Open;
use super::described::Routes;
use super::error::HttpError;
use crate::domain::knight::{Moves, Square};

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes.add(Open, "getKnightMoves", "A chess knight's moves").get("/knight/{*square}", moves);
}

async fn moves(name: Result<Path<String>, PathRejection>) -> Result<Json<Moves>, HttpError> {
    let square = name.ok().and_then(|name| Square::named(&name)).ok_or_else(|| {
        let message = "A square is a letter from A to H and a digit from 1 to 8, such as G1.";
        HttpError::new(StatusCode::BAD_REQUEST, "bad_square", message)
    })?;
    Ok(Json(square.knight_moves()))
}
