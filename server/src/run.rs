//! Wiring the layers together, serving and shutting down.

use std::error::Error;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use crate::api::app::App;
use crate::api::http::{Port, listener};
use crate::api::limits::Limits;
use crate::api::limits::origin::Origin;
use crate::api::site::Site;
use crate::cluster::postgres::{Member, Node};
use crate::cluster::{Cluster, LEASE, Solo};
use crate::domain::room::TokenHash;
use crate::features::about::About;
use crate::features::admin::Admin;
use crate::features::archive::Archive;
use crate::features::backups::{self, Backups};
use crate::features::challenges::Challenges;
use crate::features::events::{self, Events};
use crate::features::expiry::Expiry;
use crate::features::failover::Failover;
use crate::features::https::{Https, Ports, Supply};
use crate::features::lobby::Lobby;
use crate::features::matchmaking::Matchmaker;
use crate::features::moderation::Moderation;
use crate::features::notices::Notices;
use crate::features::pictures::Pictures;
use crate::features::players::Players;
use crate::features::ratings::Ratings;
use crate::features::walls::Walls;
use crate::live::Live;
use crate::metrics::Metrics;
use crate::options::{Options, Task};
use crate::signals::stop_signal;
use crate::store::postgres::Postgres;
use crate::store::sqlite::Sqlite;
use crate::store::{HealthStore, Location, Store};
use crate::supervisor::Supervisor;
use crate::ws::Sockets;
use crate::{runtime, tasks};

/// Together they stay under the 10 s after which Docker and systemd units kill.
const TIME_TO_CLOSE_SOCKETS: Duration = Duration::from_secs(4);
const TIME_TO_CLOSE_STORE: Duration = Duration::from_secs(3);

/// An error is a sentence for the person at the terminal.
pub(crate) fn run(options: Options) -> Result<(), String> {
    let main = async {
        let done = match &options.task {
            Some(Task::Backup { file }) => tasks::back_up(options.store.as_deref(), file),
            Some(Task::Check) => tasks::check(options.store.as_deref()),
            Some(Task::Restore { copy }) => {
                tasks::restore(options.store.as_deref(), copy, options.backup_to())
            }
            Some(Task::Health { flags_of }) => tasks::health(&options, *flags_of).await,
            Some(Task::CopyStore { from, to }) => tasks::copy_store(from, to).await,
            Some(Task::Admin { url, order }) => {
                let url = url.clone().map_or_else(|| options.own_url(), Ok)?;
                tasks::administer(&url, options.admin_token()?, order).await
            }
            None => return serve(options).await,
        };
        done.map(|done| say(&done))
    };
    runtime::run(main).map_err(|error| format!("cannot start: {error}"))?
}

async fn serve(options: Options) -> Result<(), String> {
    let location = Location::parse(options.store.as_deref())?;
    let admin_token = options.admin_token()?.as_ref().map(TokenHash::of);
    let about = About::new(&options.about, &options.practices(&location))?;
    let supply = options.https.supply(!matches!(location, Location::Memory))?;
    let stop = stop_signal().map_err(|error| format!("cannot handle signals: {error}"))?;
    let (mut stop, supervisor) = (std::pin::pin!(stop), Supervisor::default());
    // Binding comes first, so that a taken port leaves no new store behind. Listening comes last.
    let port = Port::bind(options.listen, options.https.has_domain())?;
    let redirect = Port::listen_to_redirect(options.https.redirect()?, options.listen)?;
    let ports = Ports {
        main: port.address,
        redirect: redirect.as_ref().and_then(|it| it.local_addr().ok()),
    };
    if let Some(folder) = options.backup_to() {
        Backups::prepare(&location, folder)?;
    }
    let assembled = tokio::select! {
        assembled = assemble(options, admin_token, about, &location, ports, supply, &supervisor) => assembled,
        () = &mut stop => return Ok(()),
    };
    let (app, store) =
        assembled.map_err(|why| format!("cannot open the store {location}: {why}"))?;

    let accepting = listener::start(port.listen()?, redirect, &app);
    let accepting = accepting.map_err(|error| format!("cannot start: {error}"))?;
    app.live.clock.begin_serving();
    if let Some(address) = ports.redirect {
        tracing::info!(%address, "plain HTTP is redirected");
    }
    announce(&app.site, &location);
    let outcome = tokio::select! {
        () = stop => Ok(()),
        () = accepting => Err("the task that accepts connections has ended".into()),
        fault = supervisor.fault() => Err(fault),
    };
    shut_down(&app, &*store).await;
    outcome
}

/// Builds each layer on those below it, and starts their tasks.
async fn assemble(
    options: Options,
    admin_token: Option<TokenHash>,
    about: About,
    location: &Location,
    ports: Ports,
    supply: Option<Supply>,
    supervisor: &Supervisor,
) -> Result<(Arc<App>, Arc<dyn HealthStore>), Box<dyn Error>> {
    let open_files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(1024);
    let (metrics, sockets) = (Arc::new(Metrics::new()), Arc::new(Sockets::default()));
    let (store, cluster) = open(location, &options, ports.main, &metrics, supervisor).await?;
    let settings = options.settings();
    let live =
        Live::start(store.clone(), cluster.clone(), settings, metrics.clone(), supervisor).await?;

    let failover =
        Failover { nodes: cluster.clone(), live: live.clone(), sockets: sockets.clone() };
    failover.start(supervisor).await?;
    let expiry =
        Expiry { store: store.clone(), live: live.clone(), keep_games: options.keep_games() };
    expiry.start(supervisor).await;
    let matchmaker = Matchmaker::start(store.clone(), cluster.clone(), live.clone(), supervisor);
    let lobby = Lobby::start(cluster.clone(), live.clone(), supervisor);
    let players = Players::new(store.clone(), live.clone());
    let events = events::Parts {
        store: store.clone(),
        crowds: cluster.clone(),
        live: live.clone(),
        metrics: metrics.clone(),
        policy: settings.policy,
        most_entrants: options.limits.max_entrants,
        most_rooms: options.limits.max_rooms_for_events(),
        return_time: settings.return_time,
        keep: options.keep_games(),
    };
    let events = Events::start(events, supervisor);
    let challenges = Challenges::new(store.clone(), live.clone());
    let sending = (options.push_origins.clone(), metrics.clone());
    let notices = Notices::start(store.clone(), live.clone(), sending, supervisor).await?;
    let (generates_names, keep) = (settings.policy.generates_names, options.keep_games());
    let ratings = Ratings::start((store.clone(), live.clone()), generates_names, keep, supervisor);
    let store_file = if let Location::Sqlite(path) = location { Some(path.clone()) } else { None };
    let admin = Admin { store: store.clone(), live: live.clone(), store_file };
    let is_shared = matches!(location, Location::Postgres(_));
    let moderation =
        Moderation::start((store.clone(), live.clone()), is_shared, admin_token, supervisor).await;
    let archive = Archive { games: store.clone(), live: live.clone() };
    let backups = match (location, options.backup_to()) {
        (Location::Sqlite(file), Some(folder)) => {
            Some(Backups::new(file, folder, options.backups, metrics.backup_age.clone())?)
        }
        _ => None,
    };
    let (pictures, walls) = (Pictures::new(about.name()), Walls::start(supervisor));

    let patience = Duration::from_secs(options.limits.stall_timeout_s.into());
    supervisor.spawn("checks sockets", sockets.clone().keep_checking(patience));
    let open_files = open_files.try_into().unwrap_or(usize::MAX);
    let limits = Arc::new(Limits::new(options.limits, open_files, &metrics));
    supervisor.spawn("forgets idle addresses", limits.clone().keep_forgetting_idle_addresses());
    let https = match supply {
        Some(supply) => {
            Some(Https::start(supply, ports, store.clone(), &metrics, supervisor).await?)
        }
        None => None,
    };
    let domain = options.https.domain()?;
    // Visitors may reach another port as 443, so only their requests can say what to link to.
    let usual =
        domain.as_ref().filter(|_| ports.main.port() == 443).map(|it| Origin::secure(it, 443));
    let site = Site {
        listening_on: ports.main,
        is_secure: https.is_some(),
        domain,
        public_url: options.public_url.flatten().or(usual),
        other_origins: options.allow_origin.into_iter().flatten().collect(),
    };
    let nodes = cluster;
    let app = App {
        live,
        archive,
        backups,
        lobby,
        matchmaker,
        players,
        events,
        challenges,
        notices,
        ratings,
        admin,
        moderation,
        pictures,
        walls,
        nodes,
        limits,
        metrics,
        sockets,
        site,
        about,
        https,
        settings,
        admin_token,
    };
    if let Location::Sqlite(file) = location {
        backups::repeat_erasures(file, async |erased| app.repeat(erased).await).await?;
    }
    app.backups.iter().for_each(|backups| backups.start(supervisor));
    Ok((Arc::new(app), store))
}

/// The layers above see the same traits, whether the process is alone or one of several nodes.
async fn open(
    location: &Location,
    options: &Options,
    listening_on: SocketAddr,
    metrics: &Metrics,
    supervisor: &Supervisor,
) -> Result<(Arc<dyn Store>, Arc<dyn Cluster>), Box<dyn Error>> {
    let commits = metrics.commits.clone();
    let alone = |store| (Arc::new(store) as _, Arc::new(Solo::default()) as _);
    Ok(match location {
        Location::Memory => alone(Sqlite::in_memory(commits, supervisor)?),
        Location::Sqlite(path) => alone(Sqlite::open(path, options.sync, commits, supervisor)?),
        Location::Postgres(database) => {
            let store = Postgres::open(database, commits, supervisor).await?;
            let settings = options.settings();
            let member = Member {
                release: release(),
                address: options.advertise.unwrap_or(listening_on),
                remembers_absence_for: settings.policy.grace + settings.return_time + 2 * LEASE,
                return_time: settings.return_time,
                poll_interval: Duration::from_secs(options.poll_s.into()),
            };
            let node = Node::join(&store, member, supervisor).await?;
            (Arc::new(store), Arc::new(node))
        }
    })
}

/// A page's tag stands for all the files that it loads, since their paths hold their hash.
fn release() -> String {
    format!("{} {}", env!("CARGO_PKG_VERSION"), connect4_client::template::ROOM.etag)
}

fn announce(site: &Site, location: &Location) {
    let elsewhere =
        site.public_url.as_ref().map(ToString::to_string).or_else(|| site.url_on_the_network());
    say(&format!(
        "listening on {}://{}\n\n  On this machine:   {}\n  On other machines: {}\n  Games are kept in: {location}\n",
        site.scheme(),
        site.listening_on,
        site.url_on_this_machine(),
        elsewhere
            .as_deref()
            .unwrap_or("not reachable (that takes a network, and --listen 0.0.0.0:PORT)"),
    ));
}

/// Unlike `println!`, this survives a reader that has gone.
fn say(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}

async fn shut_down(app: &App, store: &dyn HealthStore) {
    tracing::info!("shutting down");
    app.live.clock.end_serving();
    app.backups.iter().for_each(|backups| backups.stop());
    let _ = timeout(TIME_TO_CLOSE_SOCKETS, app.sockets.close_all()).await;
    app.live.health.begin_closing();
    let close = async { app.nodes.retire().await.and(store.close().await) };
    match timeout(TIME_TO_CLOSE_STORE, close).await {
        Ok(Ok(())) => {}
        Ok(Err(error)) => tracing::warn!(%error, "the store did not close cleanly"),
        Err(_) => tracing::warn!("the store did not close in time"),
    }
}
