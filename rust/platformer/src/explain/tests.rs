use std::sync::Arc;

use crate::geometry::Vec2;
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
