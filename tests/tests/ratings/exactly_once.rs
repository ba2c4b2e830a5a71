use futures_util::future::join_all;

use super::*;

on_both_stores! {
    results_that_come_at_once_follow_one_another_through_a_crash [],
}

const GAMES: usize = 24;

/// Checks that each of the player's games began from the rating that another left, and counts them.
async fn audit(server: &Server, name: &str) -> usize {
    let games = me(server, &key(name), "/games?limit=200").await["games"].take();
    let own = games.as_array().unwrap().iter().map(|game| {
        let own = &game["ratings"][game["seat"].as_u64().unwrap() as usize - 1];
        let after = own["rating"].as_i64().unwrap();
        (after - own["change"].as_i64().unwrap(), after)
    });
    let career = career_of(server, name).await;
    let history = career["history"].as_array().into_iter().flatten();
    let line =
        Vec::from_iter([1500].into_iter().chain(history.map(|it| it["rating"].as_i64().unwrap())));
    let mut steps = [Vec::from_iter(own), line.windows(2).map(|it| (it[0], it[1])).collect()];
    steps.iter_mut().for_each(|it| it.sort_unstable());
    assert_eq!(steps[0], steps[1], "{name}");
    assert_eq!(career["games"].as_u64().unwrap_or(0), steps[0].len() as u64);
    steps[0].len()
}

async fn results_that_come_at_once_follow_one_another_through_a_crash(mut rig: Rig) {
    let (names, mut tables) = (["ada", "bo", "cy"], Vec::new());
    for number in 0..2 * GAMES {
        let [here, there] = rig.nodes();
        let nodes = if number % 2 == 0 { [here, there] } else { [there, here] };
        tables.push(rated_game(nodes, [names[number % 3], names[(number + 1) % 3]]).await);
    }
    let (first, second) = tables.split_at_mut(GAMES);
    join_all(first.iter_mut().map(async |table| {
        table.guest.send(kind("resign")).await;
        result_on(&mut table.guest).await
    }))
    .await;
    for name in names {
        assert_eq!(audit(rig.nodes()[1], name).await, 2 * GAMES / 3);
    }

    join_all(second.iter_mut().map(|table| table.guest.send(kind("resign")))).await;
    let seen = result_on(&mut second[0].guest).await["ratings"].take();
    rig.kill_and_restart();
    let [here, there] = rig.nodes();
    assert_eq!(here.get(&format!("/api/rooms/{}", second[0].room)).await.json()["ratings"], seen);
    for table in second {
        let mut guest = there.resume(&table.guest.joined).await;
        guest.send(kind("resign")).await;
        result_on(&mut guest).await;
    }
    for name in names {
        assert_eq!(audit(here, name).await, 4 * GAMES / 3);
    }
}

/// The trigger holds each commit until the other has begun, so neither can see that it comes second.
#[cfg(feature = "postgres-tests")]
#[tokio::test]
async fn two_nodes_that_move_one_rating_together_take_turns() {
    let rig = Rig::cluster(&[]);
    let [here, there] = rig.nodes();
    rig.run(
        "CREATE SEQUENCE arrivals;
        CREATE FUNCTION meet() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            PERFORM nextval('connect4.arrivals');
            WHILE (SELECT last_value FROM connect4.arrivals) < 2 LOOP PERFORM pg_sleep(0.01); END LOOP;
            RETURN new;
        END $$;
        CREATE TRIGGER meet BEFORE INSERT ON games FOR EACH ROW EXECUTE FUNCTION meet()",
    );
    // The first time, they race to add the row.
    for (guests, games) in [(["bo", "cy"], 2), (["dee", "eve"], 4)] {
        let mut tables = [
            rated_game([there, here], ["ada", guests[0]]).await,
            rated_game([here, there], ["ada", guests[1]]).await,
        ];
        join_all(tables.iter_mut().map(async |table| {
            table.guest.send(kind("resign")).await;
            result_on(&mut table.guest).await
        }))
        .await;
        assert_eq!(audit(here, "ada").await, games);
        rig.run("ALTER SEQUENCE arrivals RESTART");
    }
}
