//! The erasures, merges and replacements of keys that are being worked on. A long one outlasts the
//! request that began it.

use std::time::Duration;

use connect4_protocol::ErrorReply;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::domain::player::PlayerId;
use crate::features::queue;
use crate::live::unavailable;

/// Longer than one step may take, so that a store which hangs is reported as such.
const LONGEST_WAIT: Duration = Duration::from_secs(7);
/// They outlast their connections, so the limit on those does not bound them.
const MOST_JOBS: usize = 1024;

#[derive(Default)]
pub(crate) struct UnderWay {
    jobs: Mutex<Vec<Job>>,
}

/// What becomes of all that is a player's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Erased,
    GivenTo(PlayerId),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Progress<T> {
    Done(T),
    GoingOn,
}

#[derive(Clone)]
struct Job {
    player: PlayerId,
    /// Absent for a player who stays, with a new key.
    fate: Option<Fate>,
    /// Nothing is sent on it. It closes as the job ends, in whichever way.
    running: watch::Receiver<()>,
}

impl UnderWay {
    /// Runs `work` as a task of its own, so that hanging up does not leave it half done, and waits
    /// for a while. However often this is repeated, one task at a time does the same work.
    pub(crate) async fn see_to<T: Send + 'static>(
        &self,
        player: PlayerId,
        fate: Option<Fate>,
        work: impl Future<Output = Result<T, ErrorReply>> + Send + 'static,
    ) -> Result<Progress<T>, ErrorReply> {
        if self.running().len() >= MOST_JOBS {
            return Err(queue::is_full("a change to their player"));
        }
        let finish = async {
            let (running, receiver) = watch::channel(());
            let job = Job { player, fate, running: receiver };
            let merges = loop {
                match self.add(&job) {
                    Ok(merges) => break merges,
                    // It may have passed over what the player has gained since it began.
                    Err(same) => same.end().await,
                }
            };
            let task = tokio::spawn(async move {
                let _running = running;
                for merge in merges {
                    merge.end().await;
                }
                work.await
            });
            task.await.map_err(|_| unavailable())?
        };
        timeout(LONGEST_WAIT, finish)
            .await
            .map_or(Ok(Progress::GoingOn), |it| it.map(Progress::Done))
    }

    /// Gives the merges that are still adding to the job's player, or refuses with the same job.
    fn add(&self, job: &Job) -> Result<Vec<Job>, Job> {
        let mut jobs = self.running();
        if let Some(same) = jobs.iter().find(|it| (it.player, it.fate) == (job.player, job.fate)) {
            return Err(same.clone());
        }
        let merges =
            jobs.iter().filter(|it| it.fate == Some(Fate::GivenTo(job.player))).cloned().collect();
        jobs.push(job.clone());
        Ok(merges)
    }

    fn running(&self) -> MutexGuard<'_, Vec<Job>> {
        let mut jobs = self.jobs.lock();
        jobs.retain(|it| it.running.has_changed().is_ok());
        jobs
    }
}

impl Job {
    async fn end(mut self) {
        let _ = self.running.changed().await;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::time::sleep;

    use super::*;

    const ADA: PlayerId = PlayerId([1; 16]);
    const BO: PlayerId = PlayerId([2; 16]);

    #[derive(Default)]
    struct Bench {
        under_way: UnderWay,
        finished: Arc<Mutex<Vec<&'static str>>>,
    }

    impl Bench {
        async fn ask(
            &self,
            name: &'static str,
            player: PlayerId,
            fate: Fate,
            seconds: u64,
        ) -> bool {
            let finished = Arc::clone(&self.finished);
            let work = async move {
                sleep(Duration::from_secs(seconds)).await;
                finished.lock().push(name);
                Ok(())
            };
            self.under_way.see_to(player, Some(fate), work).await.unwrap() == Progress::Done(())
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_repeat_waits_for_the_work_that_goes_on_and_then_looks_once_more() {
        let bench = Bench::default();
        assert!(!bench.ask("first", ADA, Fate::Erased, 17).await);
        assert!(bench.ask("another's", BO, Fate::Erased, 0).await);
        assert!(!bench.ask("second", ADA, Fate::Erased, 0).await);
        assert!(bench.ask("third", ADA, Fate::Erased, 0).await);
        assert_eq!(*bench.finished.lock(), ["another's", "first", "third"]);
    }

    #[tokio::test(start_paused = true)]
    async fn one_job_too_many_is_refused_until_another_has_ended() {
        let under_way = UnderWay::default();
        let ask = |number: usize| {
            let work = async {
                sleep(2 * LONGEST_WAIT).await;
                Ok(())
            };
            under_way.see_to(PlayerId((number as u128).to_be_bytes()), None, work)
        };
        let answers = futures_util::future::join_all((0..MOST_JOBS).map(ask)).await;
        assert!(answers.iter().all(|answer| *answer == Ok(Progress::GoingOn)));
        assert!(ask(MOST_JOBS).await.unwrap_err().to_string().contains("Too many requests"));
        sleep(2 * LONGEST_WAIT).await;
        assert_eq!(ask(MOST_JOBS).await, Ok(Progress::GoingOn));
    }

    #[tokio::test(start_paused = true)]
    async fn an_heir_is_erased_only_once_they_have_been_given_everything() {
        let bench = Bench::default();
        assert!(!bench.ask("merge", ADA, Fate::GivenTo(BO), 20).await);
        assert!(!bench.ask("erasure", BO, Fate::Erased, 0).await);
        sleep(Duration::from_secs(60)).await;
        assert_eq!(*bench.finished.lock(), ["merge", "erasure"]);
    }
}
