//! Starting up, serving and shutting down.

use std::error::Error;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use crate::app::App;
use crate::http::{Port, listener};
use crate::hub::{Hub, Settings};
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::options::{Options, Task};
use crate::site::Site;
use crate::socket::{Patience, Sockets};
use crate::store::postgres::{Cluster, Postgres};
use crate::store::sqlite::Sqlite;
use crate::store::{Location, Memory, Store};
use crate::tasks;

/// Together they stay under the 10 s after which Docker and systemd units kill.
const TIME_TO_CLOSE_SOCKETS: Duration = Duration::from_secs(4);
const TIME_TO_CLOSE_STORE: Duration = Duration::from_secs(3);

/// An error is a sentence for the person at the terminal.
pub(crate) fn run(options: Options) -> Result<(), String> {
    let runtime = runtime().map_err(|error| format!("cannot start: {error}"))?;
    let outcome = match &options.task {
        Some(Task::Backup { file }) => {
            tasks::back_up(options.store.as_deref(), file).map(|done| say(&done))
        }
        Some(Task::CopyStore { from, to }) => {
            runtime.block_on(tasks::copy_store(from, to)).map(|done| say(&done))
        }
        None => runtime.block_on(serve(options)),
    };
    runtime.shutdown_background();
    outcome
}

fn runtime() -> io::Result<Runtime> {
    // On one core the work-stealing scheduler is only overhead.
    let one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    let mut builder =
        if one_core { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    builder.enable_all().build()
}

async fn serve(options: Options) -> Result<(), String> {
    let location = Location::parse(options.store.as_deref())?;
    let stop = stop_signal().map_err(|error| format!("cannot handle signals: {error}"))?;
    let open_files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(1024);
    let metrics = Arc::new(Metrics::new());
    // Binding comes first, so that a taken port leaves no new store behind. Listening comes last.
    let port = Port::bind(options.listen)?;

    let mut stop = std::pin::pin!(stop);
    let hub = tokio::select! {
        hub = start_hub(&location, &options, &metrics) => hub,
        () = &mut stop => return Ok(()),
    };
    let hub = hub.map_err(|cause| format!("cannot open the store {location}: {cause}"))?;

    let (listening_on, listener) = (port.address, port.listen()?);
    let site = Site {
        listening_on,
        public_url: options.public_url.flatten(),
        other_origins: options.allow_origin.into_iter().flatten().collect(),
    };
    announce(&site, &location);
    let drop_after = Duration::from_secs(options.limits.stall_timeout_s.into());
    let patience = Patience { ping_after: drop_after * 20 / 45, drop_after };
    let open_files = open_files.try_into().unwrap_or(usize::MAX);
    let limits = Arc::new(Limits::new(options.limits, open_files, Arc::clone(&metrics)));
    let app = Arc::new(App { hub, limits, metrics, sockets: Sockets::default(), site });

    let checked = Arc::clone(&app);
    tokio::spawn(async move {
        let App { sockets, limits, .. } = &*checked;
        tokio::join!(sockets.keep_checking(patience), limits.keep_forgetting_idle_addresses())
    });
    let accepting = listener::start(listener, Arc::clone(&app));
    let accepting = tokio::spawn(accepting.map_err(|error| format!("cannot start: {error}"))?);
    stop.await;
    accepting.abort();
    shut_down(&app).await;
    Ok(())
}

async fn start_hub(
    location: &Location,
    options: &Options,
    metrics: &Arc<Metrics>,
) -> Result<Arc<Hub>, Box<dyn Error>> {
    let settings = Settings {
        grace: Duration::from_secs(options.grace_s.into()),
        keep_games: (options.keep_games_days > 0)
            .then(|| Duration::from_secs(u64::from(options.keep_games_days) * 24 * 60 * 60)),
    };
    let commits = metrics.commits.clone();
    let (store, cluster): (Arc<dyn Store>, _) = match location {
        Location::Memory => (Arc::new(Memory::default()), None),
        Location::Sqlite(path) => (Arc::new(Sqlite::open(path, options.sync, commits)?), None),
        Location::Postgres(database) => {
            let store = Postgres::open(database, commits).await?;
            let cluster = Cluster::join(&store, settings.grace);
            (Arc::new(store), Some(cluster))
        }
    };
    Ok(Hub::start(store, cluster, settings, Arc::clone(metrics)).await?)
}

fn announce(site: &Site, location: &Location) {
    let elsewhere =
        site.public_url.as_ref().map(ToString::to_string).or_else(|| site.url_on_the_network());
    say(&format!(
        "listening on http://{}\n\n  On this machine:   {}\n  On other machines: {}\n  Games are kept in: {location}\n",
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

async fn shut_down(app: &App) {
    tracing::info!("shutting down");
    app.hub.stop_clocks();
    let _ = timeout(TIME_TO_CLOSE_SOCKETS, app.sockets.close_all()).await;
    match timeout(TIME_TO_CLOSE_STORE, app.hub.close()).await {
        Ok(Ok(())) => {}
        Ok(Err(error)) => tracing::warn!(%error, "the store did not close cleanly"),
        Err(_) => tracing::warn!("the store did not close in time"),
    }
}

/// Takes over SIGTERM and Ctrl-C at once, and resolves when either comes.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // Handled, a file-size limit fails the write as a full disk does, instead of ending the process.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
