//! The bytes that are stored.

use super::*;
use crate::domain::seal::seal;

/// Each record is spelt out in plain values, so a change in the order of a stored type shows here.
#[test]
fn rows_have_their_released_layouts() {
    let (token, player) = ([1_u8; 16], Some([2_u8; 16]));
    let terms = (Some(600_u32), (60_u32, 1_u32), 5_u32, true, false);
    let stored = ("Cup", token, terms, 2_usize, 7_i64, vec![0_usize], 3_u32);
    let head = Head::decode(&seal(2, &(&stored, player))).unwrap();
    let of_format_3 = (&stored, player, (7_u8, 6_u8, false, 0_usize));
    assert_eq!(Head::decode(&seal(3, &of_format_3)).as_ref(), Ok(&head));
    let (none, no_tokens) = (None::<()>, Vec::<()>::new());
    let course = (true, none, none, (0_u64, 0_u32), none);
    let additions = (false, none, course, (none, none, none, no_tokens));
    assert_eq!(head.encode(), seal(4, &(of_format_3, additions)));
    assert_eq!((head.phase, head.round), (Phase::Finishing, 3));
    assert_eq!(head.terms.system, System::Arena { duration_s: 600 });
    assert!(head.terms.has_chat && !head.terms.generates_names);
    assert_eq!(Head::decode(&seal(1, &stored)), Ok(Head { player: None, ..head }));

    let stored = ("Ada", token, player, None::<[u8; 16]>, true, false, 7_i64, 2_usize);
    let entrant = Entrant::decode(&seal(1, &stored)).unwrap();
    assert!(entrant.player.is_some() && entrant.is_bot && entrant.is_removed());
    assert_eq!(entrant.encode(), seal(2, &(stored, (none, none, false, false, false, false))));

    let reasons = ["four", "full", "resign", "agreed", "time", "abandoned"];
    for (place, reason) in reasons.into_iter().enumerate() {
        let verdict = Some(("44", Some(2_u8), place));
        let stored = ("abcdefgh", [0_usize, 1], Some(1_u32), Some(7_i64), verdict);
        let pairing = Pairing::decode(&seal(1, &stored)).unwrap();
        assert_eq!(serde_json::json!(pairing.verdict().unwrap().reason), reason);
        assert_eq!(Pairing::decode(&seal(2, &(stored, 0_u32, none))).as_ref(), Ok(&pairing));
        assert_eq!(pairing.encode(), seal(3, &(stored, 0_u32, none, none, none)));
    }
}

#[test]
fn what_the_latest_formats_add_has_its_layout() {
    let (token, none) = ([1_u8; 16], None::<()>);
    let terms = (2_usize, 5_u32, (60_u32, 1_u32), 5_u32, true, false);
    let older = (
        "Cup",
        token,
        terms,
        1_usize,
        7_i64,
        [0_u8; 0].as_slice(),
        3_u32,
        none,
        (7_u8, 6_u8, false, 0_usize),
    );
    let course = (false, Some(8_i64), Some(9_i64), (10_u64, 0_u32), Some(1_usize));
    let links =
        (Some(("abcdefgh", 2_u32, 40_u32)), Some(11_u32), Some("bcdefghj"), vec![[3_u8; 16]]);
    let head = Head::decode(&seal(4, &(older, true, Some(6000_i64), course, links))).unwrap();
    let Head { terms, course, links, .. } = &head;
    assert_eq!((terms.system, terms.is_rated), (System::Swiss { rounds: 5 }, true));
    assert_eq!((terms.starts_at.map(|it| it.as_second()), course.started_on), (Some(6), Some(8)));
    assert_eq!((course.held_for.as_secs(), course.stop), (10, Some(Stop::NoPairing)));
    assert_eq!(links.place.map(|it| (it.number, it.members_before)), Some((2, 40)));
    assert_eq!((links.most_rows, links.further_tokens.len()), (Some(11), 1));

    let older = ("Ada", token, none, none, false, false, 7_i64, 5_usize);
    let entrant =
        Entrant::decode(&seal(2, &(older, Some(4_u32), Some(2_u32), true, true, false, true)))
            .unwrap();
    assert_eq!(
        (entrant.standing, entrant.member(0), entrant.career.bye),
        (Standing::Twin, 4, Some(2))
    );
    assert!(
        entrant.has_chosen_to_leave() && !entrant.career.is_annulled && entrant.career.was_there
    );

    let older = ("abcdefgh", [0_usize, 1], Some(1_u32), Some(7_i64), none, 0_u32, none);
    let rulings = |points: [u8; 2]| seal(3, &(older, Some((1_usize, true, false)), Some(points)));
    let pairing = Pairing::decode(&rulings([1, 2])).unwrap();
    assert_eq!(pairing.points(), Some([1, 2]));
    assert_eq!(
        pairing.ending.unwrap().forfeit,
        Some(Forfeit::Left { by_host: true, was_removed: false })
    );
    assert!(Pairing::decode(&rulings([3, 0])).is_err());
}
