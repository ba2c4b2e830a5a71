//! The one way to add a route that is not a page. Clippy refuses axum's own anywhere else.
#![allow(clippy::disallowed_methods, reason = "this is where routes are added")]

use std::mem;
use std::sync::Arc;

use axum::Router;
use axum::handler::Handler;
use axum::http::Method;
use axum::http::header::{ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS};
use axum::response::IntoResponse;
use axum::routing::{self, MethodRouter};

use super::answers::{Answer, NoContent};
use super::document::{Document, Entry};
use super::inputs::Input;
use super::operation::{Access, Operation};
use crate::api::app::App;

const API: &str = "/api";

/// Routes under one prefix.
pub(in crate::api::http) struct Routes<'a> {
    document: &'a mut Document,
    prefix: &'static str,
    router: Router<Arc<App>>,
    with_preflight: Vec<&'static str>,
}

/// A description that awaits its route.
#[must_use]
pub(in crate::api::http) struct Draft<'a, 'b> {
    routes: &'a mut Routes<'b>,
    access: Access,
    name: &'static str,
    summary: &'static str,
}

/// A handler whose arguments and answer can all be described.
pub(in crate::api::http) trait Signature<Arguments> {
    fn describe(operation: &mut Operation<'_>);
}

macro_rules! signatures {
    ($(($($argument:ident),*))*) => {$(
        impl<F, Call, $($argument: Input),*> Signature<($($argument,)*)> for F
        where
            F: FnOnce($($argument),*) -> Call,
            Call: Future<Output: Answer>,
        {
            fn describe(operation: &mut Operation<'_>) {
                $($argument::describe(operation);)*
                Call::Output::describe(operation);
            }
        }
    )*};
}

signatures! { () (A) (A, B) (A, B, C) }

macro_rules! methods {
    ($($name:ident = $method:ident;)*) => {$(
        pub(in crate::api::http) fn $name<H, T: 'static, A>(self, path: &'static str, handler: H)
        where
            H: Handler<T, Arc<App>> + Signature<A>,
        {
            self.mount(Method::$method, path, routing::$name(handler), H::describe);
        }
    )*};
}

impl<'b> Routes<'b> {
    pub(in crate::api::http) fn at_root(document: &'b mut Document) -> Self {
        Self { document, prefix: "", router: Router::new(), with_preflight: Vec::new() }
    }

    /// Those that are nested under `/api`, which a page of any site may call.
    pub(in crate::api::http) fn of_api(document: &'b mut Document) -> Self {
        Self { prefix: API, ..Self::at_root(document) }
    }

    /// Generated clients call their function `name`, so a released one must stay.
    pub(in crate::api::http) fn add(
        &mut self,
        access: Access,
        name: &'static str,
        summary: &'static str,
    ) -> Draft<'_, 'b> {
        Draft { routes: self, access, name, summary }
    }

    pub(in crate::api::http) fn into_router(self) -> Router<Arc<App>> {
        self.router
    }

    fn route(&mut self, path: &str, handler: MethodRouter<Arc<App>>) {
        self.router = mem::take(&mut self.router).route(path, handler);
    }
}

impl Draft<'_, '_> {
    methods! { get = GET; post = POST; put = PUT; delete = DELETE; }

    fn mount(
        self,
        method: Method,
        path: &'static str,
        handler: MethodRouter<Arc<App>>,
        describe: fn(&mut Operation<'_>),
    ) {
        let Self { routes, access, name, summary } = self;
        // The rest of a path may be empty, and is then the handler's to refuse.
        if let Some((stem, _)) = path.split_once("{*") {
            routes.route(stem, handler.clone());
        }
        routes.route(path, handler);
        let is_simple = access == Access::Open && method == Method::GET;
        if routes.prefix == API && !is_simple && !routes.with_preflight.contains(&path) {
            routes.with_preflight.push(path);
            routes.route(path, routing::options(preflight));
        }
        let path = format!("{}{}", routes.prefix, path.replace('*', ""));
        routes.document.add(Entry { method, path, access, name, summary, describe });
    }
}

/// Lets a page of any site send a key that it has. A browser never adds one by itself.
async fn preflight() -> impl IntoResponse {
    let allowed = [
        (ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE"),
        (ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
    ];
    (allowed, NoContent)
}
