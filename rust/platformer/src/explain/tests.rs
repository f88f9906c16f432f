use std::sync::Arc;

use crate::geometry::Vec2;
use crate::terrain::ZoneRules;
use crate::testing::{self, feet};
use crate::{NavigationLayers, Profile, Workers};

use super::{Explanation, Question};

fn question(rows: &[&str], profile: Profile, from: Vec2, to: Vec2) -> Question {
    Question {
        graph: testing::bake(&testing::drawn(rows), testing::spec(profile)),
        links: Arc::default(),
        platforms: Arc::default(),
        layers: NavigationLayers::default(),
        from,
        to,
    }
}

fn answer(question: &Question) -> Option<Explanation> {
    question.explain(&Workers::default(), &|| false)
}

/// Checks that the smallest change has all of `words`, and that the way ends within a cell or two of `place`.
#[track_caller]
fn assert_smallest(question: &Question, words: &[&str], place: Vec2) -> String {
    let explanation = answer(question).unwrap();
    assert!(
        words.iter().all(|it| explanation.lines[1].contains(it)),
        "{explanation}"
    );
    assert!(
        explanation.place.distance(place) < 2.0 * testing::CELL,
        "{explanation}"
    );
    explanation.to_string()
}

/// A floor in row `height`, and from column 10 a cliff that high.
fn cliff(height: usize) -> Vec<&'static str> {
    let mut rows = vec!["          #####"; height];
    rows.push("###############");
    rows
}

#[test]
fn there_is_nothing_to_say_of_a_path() {
    assert_eq!(
        answer(&question(
            &cliff(3),
            Profile::DEFAULT,
            feet(1, 2),
            feet(12, -1)
        )),
        None
    );
}

#[test]
fn a_cliff_takes_a_higher_jump_up_and_a_longer_fall_down() {
    let up = question(&cliff(4), Profile::DEFAULT, feet(1, 3), feet(12, -1));
    assert_smallest(&up, &["jump_height 4.25 instead of 3.25"], feet(8, 3));
    let down = question(&cliff(14), Profile::DEFAULT, feet(12, -1), feet(1, 13));
    assert_smallest(&down, &["a longer fall: max_fall_height 1"], feet(10, -1));
}

#[test]
fn a_tunnel_takes_a_smaller_body() {
    let rows = [
        "####################",
        "#         ###      #",
        "#                  #",
        "####################",
    ];
    let tall = Profile {
        height: 1.25,
        ..Profile::DEFAULT
    };
    let question = question(&rows, tall, feet(2, 2), feet(16, 2));
    assert_smallest(&question, &["15 px high instead of 20"], feet(9, 2));
}

#[test]
fn a_hazard_a_ladder_and_a_link_are_named() {
    let rows = ["", "          ~~~~~~", "####################"];
    let mut spikes = question(&rows, Profile::DEFAULT, feet(2, 1), feet(18, 1));
    assert_smallest(&spikes, &["hazard at (160, 32)"], feet(9, 1));

    let mut link = testing::link(feet(5, 1), feet(17, 1));
    link.settings.enabled = false;
    spikes.links = [link].into();
    let text = assert_smallest(&spikes, &["NavLink2D at (88, 32)"], feet(5, 1));
    assert!(text.contains("Another is removing the hazard"), "{text}");

    let mut rows = vec!["         H#####"; 8];
    rows.push("###############");
    let no_ladders = Profile {
        can_climb_ladders: false,
        ..Profile::DEFAULT
    };
    let question = question(&rows, no_ladders, feet(1, 7), feet(12, -1));
    assert_smallest(&question, &["can_climb_ladders on"], feet(9, 7));
}

#[test]
fn two_changes_are_named_where_one_is_not_enough() {
    let roof = "##############################";
    let mut rows = vec![
        roof,
        "#                   ###      #",
        "#                            #",
    ];
    rows.extend(["#         ####################"; 4]);
    rows.push(roof);
    let tall = Profile {
        height: 1.25,
        ..Profile::DEFAULT
    };
    let question = question(&rows, tall, feet(2, 6), feet(26, 2));
    assert_smallest(
        &question,
        &["jump_height", "together with", "15 px high"],
        feet(8, 6),
    );
}

#[test]
fn a_goal_that_no_change_helps_with_says_why() {
    let mut rows = vec!["          #####", "          #   #"];
    rows.extend(["###############"; 7]);
    for (to, reason) in [
        (feet(12, 1), "walled off"),
        (feet(7, 5), "inside the terrain"),
        (feet(30, 1), "no floor below"),
    ] {
        let text = answer(&question(&rows, Profile::DEFAULT, feet(1, 1), to))
            .unwrap()
            .to_string();
        assert!(text.contains(reason), "{text}");
    }
}

#[test]
fn each_move_is_named_where_it_is_what_lacks() {
    let text = |rows: &[&str], profile, from, to| {
        answer(&question(rows, profile, from, to))
            .unwrap()
            .to_string()
    };
    let low_cliff = text(&cliff(4), Profile::DEFAULT, feet(1, 3), feet(12, -1));
    assert!(low_cliff.contains("ledge_grab on"), "{low_cliff}");

    let high_cliff = question(&cliff(6), Profile::DEFAULT, feet(1, 5), feet(12, -1));
    assert_smallest(&high_cliff, &["air_jumps 1 instead of 0"], feet(8, 5));

    let mut rows = vec!["      #   #####"; 30];
    rows.extend(["          #####", "          #####", "###############"]);
    let shaft = question(&rows, Profile::DEFAULT, feet(1, 31), feet(12, -1));
    assert_smallest(&shaft, &["wall_jump_height 3.25 instead of 0"], feet(8, 31));

    let rows = [
        "####################",
        "#                  #",
        "#####      #########",
    ];
    let low_gap = question(&rows, Profile::DEFAULT, feet(1, 1), feet(15, 1));
    assert_smallest(&low_gap, &["a dash: dash_distance"], feet(4, 1));

    let rows = [
        "####################",
        "#         ###      #",
        "#                  #",
        "####################",
    ];
    let tall = Profile {
        height: 1.8,
        ..Profile::DEFAULT
    };
    let tunnel = text(&rows, tall, feet(2, 2), feet(16, 2));
    assert!(
        tunnel.contains("crouch_height 0.95 instead of 0"),
        "{tunnel}"
    );
}

#[test]
fn a_closed_zone_is_named_and_one_that_is_open_is_not() {
    let mut level = testing::drawn(&["", "####################"]);
    level.zones = vec![testing::zone(4, -9, 1, 10), testing::zone(10, -9, 1, 10)];
    level.zones[1].rules.set(ZoneRules {
        cost_scale: 1.0,
        layers: 2,
    });
    let mut question = question(&[], Profile::DEFAULT, feet(1, 0), feet(18, 0));
    question.graph = testing::bake(&level, testing::spec(Profile::DEFAULT));
    assert_smallest(&question, &["NavZone2D at (15"], feet(9, 0));
    question.layers = NavigationLayers(3);
    assert_eq!(answer(&question), None);
}

#[test]
fn changes_are_not_tried_together_on_a_large_level() {
    let (rock, pockets) = ("#".repeat(93), "# ".repeat(46) + "#");
    let mut rows = [rock.as_str(), pockets.as_str()].repeat(44);
    rows.push(&rock);
    let question = question(&rows, Profile::DEFAULT, feet(1, 1), feet(3, 1));
    let text = answer(&question).unwrap().to_string();
    assert!(text.contains("too large to try several"), "{text}");
}
