use std::sync::Arc;

use crate::hub::Hub;
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::site::Site;
use crate::socket::Sockets;

/// What every request and socket shares.
pub(crate) struct App {
    pub(crate) hub: Arc<Hub>,
    pub(crate) limits: Arc<Limits>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) sockets: Sockets,
    pub(crate) site: Site,
}
