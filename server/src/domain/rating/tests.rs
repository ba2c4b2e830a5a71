use connect4_protocol::Size;

use super::*;

pub(super) fn day(number: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 + number * 86_400).unwrap()
}

pub(super) fn id(number: usize) -> Option<PlayerId> {
    Some(PlayerId((number as u128).to_le_bytes()))
}

fn settled(rating: f64, deviation: f64) -> Rating {
    let at_s = day(0).as_second();
    Rating { at_s, ..Rating::of(Glicko2Rating { rating, deviation, ..NEWCOMER }) }
}

#[test]
fn two_newcomers_end_at_1662_and_1338() {
    let new = Rating::default();
    let after = [Outcomes::WIN, Outcomes::LOSS].map(|it| new.after(it, (&new, id(1)), day(0)));
    let shown = after.map(|it| (it.rounded(), it.rounded_deviation(day(0)), it.games));
    assert_eq!(shown, [(1662, 290, 1), (1338, 290, 1)]);
}

/// From Mark Glickman's "Example of the Glicko-2 system".
#[test]
fn the_settings_give_glickmans_own_example() {
    let period =
        [(1400., 30., Outcomes::WIN), (1550., 100., Outcomes::LOSS), (1700., 300., Outcomes::LOSS)]
            .map(|(rating, deviation, outcome)| (settled(rating, deviation).on(day(0)), outcome));
    let after = glicko2_rating_period(&settled(1500., 200.).on(day(0)), &period, &CONFIG);
    assert!((after.rating - 1464.06).abs() < 0.05 && (after.deviation - 151.52).abs() < 0.05);
}

#[test]
fn idle_time_widens_a_deviation_until_it_is_provisional_and_at_most_to_350() {
    let rating = settled(1800., 60.);
    let deviations = [-900, 0, 365, 36_500].map(|it| rating.rounded_deviation(day(it)));
    assert_eq!(deviations, [60, 60, 110, 350]);
    assert_eq!([364, 366].map(|it| rating.is_provisional(day(it))), [false, true]);
    let gain = |idle| rating.after(Outcomes::WIN, (&rating, id(1)), day(idle)).points;
    assert!(gain(365) > gain(0));
}

#[test]
fn the_widest_upset_stays_within_bounds() {
    let (mut best, mut worst) = (settled(HIGHEST, 30.), settled(LOWEST, 30.));
    for game in 0..2000 {
        let [won, lost] = if game / 100 % 2 == 0 {
            [Outcomes::LOSS, Outcomes::WIN]
        } else {
            [Outcomes::WIN, Outcomes::LOSS]
        };
        (best, worst) =
            (best.after(won, (&worst, id(1)), day(0)), worst.after(lost, (&best, id(2)), day(0)));
        assert!((100..=4000).contains(&best.rounded()) && best.volatility <= 100_000_000);
        assert!((1..=350).contains(&best.rounded_deviation(day(0))));
    }
}

#[test]
fn a_rank_takes_five_different_opponents() {
    let (mut rating, opponent) = (settled(1500., 60.), settled(1500., 60.));
    for who in [id(1), id(2), id(3), id(4), id(1), None] {
        rating = rating.after(Outcomes::DRAW, (&opponent, who), day(0));
        assert_eq!(
            (rating.held_back(day(0)), rating.ranked_until()),
            (Some(HeldBack::FewOpponents), None)
        );
    }
    rating = rating.after(Outcomes::DRAW, (&opponent, id(5)), day(0));
    assert_eq!([0, 400].map(|it| rating.held_back(day(it))), [None, Some(HeldBack::Provisional)]);
}

#[test]
fn the_past_keeps_the_last_32_and_ever_fewer_before() {
    let mut past = Past::default();
    for games in 1..=100_000 {
        let rating = Rating { games, at_s: games.into(), ..Rating::default() };
        let displaced = rating.displaced_offset() as usize;
        if displaced < past.0.len() {
            past.0.drain(displaced..displaced + 8);
        }
        past = past.followed_by(Point::of(PlayerId([1; 16]), &rating));
    }
    let kept = (1..=100_000_u32).filter(|game| game + (32 << game.trailing_zeros()) > 100_000);
    assert!(past.newest_first().map(|it| it.at_s).eq(kept.rev()));
    assert_eq!(past.newest_first().count(), 216);
}

#[test]
fn a_ladder_is_read_back_from_its_number() {
    let ladder = Ladder { size: Size::new(9, 7).unwrap(), pop_out: true, kind: Kind::People };
    assert_eq!((ladder.number(), Ladder::numbered(9710)), (9710, Some(ladder)));
    assert_eq!(Ladder::numbered(7601).map(|it| it.kind), Some(Kind::Bots));
}
