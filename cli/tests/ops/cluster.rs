//! The topology of docker-compose.yml and deploy/kubernetes, as processes.

use stallmanite_postgres::TestDatabase;

use crate::cup::{self, Held};
use crate::server::{Caller, Server, eventually};
use crate::sql::Sql;
use crate::{serve, work};

/// The tournament games that a process has played, by its own metrics.
fn games_played(process: &Caller) -> usize {
    let metrics = process.page("/metrics").text();
    let is_count =
        |line: &&str| line.starts_with("stallmanite_games_total") && line.contains("tournament");
    metrics
        .lines()
        .find(is_count)
        .map_or(0, |line| line.rsplit(' ').next().unwrap().parse().unwrap())
}

#[test]
fn two_servers_and_three_workers_give_the_results_of_one() {
    let alone = Server::start();
    cup::open(&alone.admin());
    let expected = cup::results(&alone.admin(), &cup::start(&alone.admin()));

    // All five start at once, on an empty database.
    let database = TestDatabase::create();
    let url = database.url();
    let (servers, workers) = std::thread::scope(|all| {
        let servers = [(); 2].map(|()| all.spawn(|| serve(url, 0)));
        let workers = [(); 3].map(|()| all.spawn(|| work(url)));
        (servers.map(|each| each.join().unwrap()), workers.map(|each| each.join().unwrap()))
    });
    let [first, second] = servers.each_ref().map(Server::admin);
    let players = workers.each_ref().map(|(_, address)| first.at(address));
    for process in players.iter().chain([&first, &second]) {
        process.page("/healthz").is(200);
    }
    let passwords = servers.iter().filter(|server| server.process.stdout().contains("password:"));
    assert_eq!(passwords.count(), 1);
    servers[0].sign_up("jdoe").at(&servers[1].url).get("/me").is(200);

    // One worker is stuck at the first game until another has played, so the work is shared.
    cup::open(&first);
    let held = Held::after(0, &second, Sql::connect(url));
    eventually("another worker", || {
        players.iter().any(|each| games_played(each) > 0).then_some(())
    });
    let id = held.release();
    assert_eq!(cup::results(&first, &id), expected);
    assert_eq!(cup::results(&second, &id), expected);

    let games = expected["games"].as_array().unwrap().len();
    let shares = eventually("each game to be counted once", || {
        Some(players.each_ref().map(games_played)).filter(|all| all.iter().sum::<usize>() >= games)
    });
    assert_eq!(shares.iter().sum::<usize>(), games);
    assert!(shares.iter().filter(|&&share| share > 0).count() > 1, "{shares:?}");

    let [expected, first, second] = [&alone.admin(), &first, &second].map(|admin| {
        eventually("the ratings", || {
            (admin.get("/contests/cup").is(200)["ranked_games"] == games).then_some(())
        });
        admin.get("/contests/cup/leaderboard.csv").text()
    });
    assert_eq!([&first, &second], [&expected; 2]);
}
