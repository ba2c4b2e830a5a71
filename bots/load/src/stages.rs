//! `--stages`: how many games there are to be at each moment.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use connect4_bots_common::arguments::duration;

pub(crate) const MOST_GAMES: u32 = 1_000_000;
const MOST_STAGES: usize = 100;
const LONGEST: Duration = Duration::from_secs(30 * 86_400);

/// They last for some time, and have a game at some moment.
#[derive(Clone)]
pub(crate) struct Stages(Arc<[Stage]>);

/// An even ramp from the games of the stage before. Times count from the start of the first stage.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    pub(crate) start: Duration,
    pub(crate) length: Duration,
    pub(crate) from: u32,
    pub(crate) to: u32,
}

impl Stages {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Stage> {
        self.0.iter().copied()
    }

    pub(crate) fn peak(&self) -> u32 {
        self.iter().map(|stage| stage.to).max().unwrap_or(0)
    }

    pub(crate) fn length(&self) -> Duration {
        self.iter().map(|stage| stage.length).sum()
    }

    /// When game number `table` starts and stops, in its first shift that is not over by `now`.
    /// It does not stop if it is still there at the end.
    pub(crate) fn shift(&self, table: u32, now: Duration) -> Option<(Duration, Option<Duration>)> {
        let mut changes = self.iter().filter_map(|stage| stage.change_of(table));
        let mut shifts = std::iter::from_fn(|| Some((changes.next()?, changes.next())));
        shifts.find(|(_, end)| end.is_none_or(|end| end > now))
    }

    /// The games at each moment of the first `seconds`, added up.
    pub(crate) fn game_seconds(&self, seconds: f64) -> f64 {
        let of_stage = |stage: Stage| {
            let (spent, from) = (stage.part_of(seconds), f64::from(stage.from));
            let gain = (f64::from(stage.to) - from) * spent / stage.length.as_secs_f64();
            spent * (from + gain / 2.0)
        };
        self.iter().filter(|stage| !stage.length.is_zero()).map(of_stage).sum()
    }
}

impl Stage {
    pub(crate) fn end(self) -> Duration {
        self.start + self.length
    }

    /// How many of the run's first `seconds` fall in this stage.
    pub(crate) fn part_of(self, seconds: f64) -> f64 {
        (seconds - self.start.as_secs_f64()).clamp(0.0, self.length.as_secs_f64())
    }

    /// When it starts or stops a game, if it does. The last to come is the first to go.
    fn change_of(self, table: u32) -> Option<Duration> {
        let Self { start, length, from, to } = self;
        let is_changed = (from.min(to)..from.max(to)).contains(&table);
        is_changed.then(|| start + length * from.abs_diff(table) / from.abs_diff(to))
    }
}

impl FromStr for Stages {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut stages: Vec<Stage> = Vec::new();
        for (place, part) in (1..).zip(text.split(',')) {
            let (length, to) = read_stage(part).map_err(|why| format!("stage {place}: {why}"))?;
            let (start, from) = stages.last().map_or((Duration::ZERO, 0), |it| (it.end(), it.to));
            stages.push(Stage { start, length, from, to });
        }
        let stages = Self(stages.into());
        if stages.0.len() > MOST_STAGES || stages.length() > LONGEST {
            return Err(format!("the most is {MOST_STAGES} stages, and 30 days in all"));
        }
        if stages.game_seconds(f64::INFINITY) == 0.0 {
            return Err("no game would be played for any time".into());
        }
        Ok(stages)
    }
}

fn read_stage(text: &str) -> Result<(Duration, u32), String> {
    let parts = text.split_once(':');
    let (length, games) = parts.ok_or("write a time and a number of games, such as 30s:100")?;
    let games = games.trim().parse().ok().filter(|&games| games <= MOST_GAMES);
    let games = games.ok_or(format!("the games must be a whole number up to {MOST_GAMES}"))?;
    Ok((duration(length.trim())?, games))
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = humantime::format_duration(self.length).to_string().replace(' ', "");
        write!(f, "{length}:{}", self.to)
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.iter().map(|stage| stage.to_string())).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_games_follow_the_ramps() {
        let stages: Stages = "10s:100, 10s:100, 20s:20, 0s:50, 10s:50".parse().unwrap();
        let games_at = |millis| {
            let now = Duration::from_millis(millis);
            (0..200).filter(|&it| stages.shift(it, now).is_some_and(|it| it.0 <= now)).count()
        };
        let games = [0, 4_950, 15_000, 30_000, 39_900, 45_000].map(games_at);
        assert_eq!(games, [1, 50, 100, 60, 21, 50]);
        assert_eq!([5.0, 20.0, 60.0].map(|it| stages.game_seconds(it)), [125.0, 1500.0, 3200.0]);
        assert_eq!(stages.to_string(), "10s:100,10s:100,20s:20,0s:50,10s:50");
    }
}
