//! What ratings make of players of known strength, and of someone who plays their own keys.
//! `--nocapture` shows the figures that `docs/internals/performance.md` gives.

use fastrand::Rng;

use super::tests::{day, id};
use super::*;

const PLAYERS: usize = 1000;

struct Population {
    /// On Elo's scale, around 1500 with a standard deviation of 250.
    strengths: Vec<f64>,
    ratings: Vec<Rating>,
    rng: Rng,
}

impl Population {
    fn new() -> Self {
        let mut rng = Rng::with_seed(7);
        let mut normal = || (0..12).map(|_| rng.f64()).sum::<f64>() - 6.;
        let strengths = (0..PLAYERS).map(|_| 1500. + 250. * normal()).collect();
        Self { strengths, ratings: vec![Rating::default(); PLAYERS], rng }
    }

    /// Everyone meets someone at random in each round.
    fn play(&mut self, rounds: usize) {
        let mut order = Vec::from_iter(0..PLAYERS);
        for _ in 0..rounds {
            self.rng.shuffle(&mut order);
            for &[a, b] in order.as_chunks().0 {
                let a_wins = self.wins(self.strengths[a], b);
                let Ok([one, other]) = self.ratings.get_disjoint_mut([a, b]) else { continue };
                meet((one, a), (other, b), a_wins);
            }
        }
    }

    fn wins(&mut self, strength: f64, against: usize) -> bool {
        self.rng.f64() < 1. / (1. + 10_f64.powf((self.strengths[against] - strength) / 400.))
    }

    /// Best first.
    fn leaderboard(&self) -> Vec<usize> {
        let mut ranked = Vec::from_iter((0..PLAYERS).filter(|&it| is_ranked(&self.ratings[it])));
        ranked.sort_by_key(|&it| -self.ratings[it].points);
        ranked
    }

    /// The lowest rating among the best 100.
    fn cut(&self) -> i32 {
        self.ratings[self.leaderboard()[99]].rounded()
    }
}

fn meet((one, a): (&mut Rating, usize), (other, b): (&mut Rating, usize), one_wins: bool) {
    let outcome = |wins| if wins { Outcomes::WIN } else { Outcomes::LOSS };
    let next = one.after(outcome(one_wins), (other, id(b)), day(0));
    *other = other.after(outcome(!one_wins), (one, id(a)), day(0));
    *one = next;
}

fn is_ranked(rating: &Rating) -> bool {
    rating.held_back(day(0)).is_none()
}

/// Each rating that someone passes through in 1,000 games, if they use each new key `uses` times
/// and throw every `throws`th game.
fn farm(uses: usize, throws: usize) -> Vec<Rating> {
    let (mut farmer, mut key) = Default::default();
    let play = |game: usize| {
        if game.is_multiple_of(uses) {
            key = Rating::default();
        }
        let wins = !(game + 1).is_multiple_of(throws);
        meet((&mut farmer, PLAYERS), (&mut key, PLAYERS + 1 + game / uses), wins);
        farmer.clone()
    };
    (0..1000).map(play).collect()
}

#[test]
fn ratings_find_the_strengths_of_a_population() {
    let (mut population, mut games) = (Population::new(), 0);
    for (rounds, most_error, least_ranked, least_found) in [(30, 95., 850, 45), (70, 75., 990, 70)]
    {
        population.play(rounds);
        games += rounds;
        let Population { strengths, ratings, .. } = &population;
        let squares = (0..PLAYERS).map(|it| (whole(ratings[it].points) - strengths[it]).powi(2));
        let error = (squares.sum::<f64>() / PLAYERS as f64).sqrt();
        let is_strong =
            |&&it: &&usize| strengths.iter().filter(|&&x| x > strengths[it]).count() < 100;
        let board = population.leaderboard();
        let (ranked, found) = (board.len(), board[..100].iter().filter(is_strong).count());
        let unproven = ratings.iter().filter(|it| it.held_back(day(0)) == Some(HeldBack::Unproven));
        println!(
            "{games} games each: error {error:.0}, {ranked} ranked, {} unproven, {found} of the \
             strongest 100 on the board, which begins at {}",
            unproven.count(),
            population.cut()
        );
        assert!(error < most_error && ranked >= least_ranked && found >= least_found);
    }
}

#[test]
fn new_keys_lead_nobody_up_a_leaderboard() {
    let mut population = Population::new();
    population.play(100);
    assert!(farm(1, usize::MAX).iter().all(|it| it.is_provisional(day(0))));

    let plans = [1, 2, 5, 10].into_iter().flat_map(|uses| (2..=30).map(move |it| (uses, it)));
    let passed = Vec::from_iter(plans.flat_map(|(uses, throws)| farm(uses, throws)));
    let best = |suits: fn(&Rating) -> bool| {
        passed.iter().filter(|it| suits(it)).max_by_key(|it| it.points)
    };
    let established = best(|it| !it.is_provisional(day(0))).unwrap();
    let (ranked, cut) = (best(is_ranked).unwrap().rounded(), population.cut());
    println!(
        "fed: {} established, {ranked} ranked; the board begins at {cut}",
        established.rounded()
    );
    assert!(established.rounded() > cut && ranked <= 1700 && ranked < cut);

    // An average player who takes that rating to real opponents has lost most of it before it counts.
    let (mut farmer, mut games) = (established.clone(), 0);
    while !is_ranked(&farmer) {
        let opponent = population.rng.usize(..PLAYERS);
        let wins = population.wins(1500., opponent);
        meet((&mut farmer, PLAYERS), (&mut population.ratings[opponent], opponent), wins);
        games += 1;
    }
    println!("ranked after {games} real games, at {}", farmer.rounded());
    assert!(farmer.rounded() < cut);
}
