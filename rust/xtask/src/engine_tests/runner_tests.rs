//! Shows, in the real engine, that each kind of fault fails a run.

use super::*;

const HEADER: &str = "extends \"res://tests/runner/test_case.gd\"\n";

struct Outcome {
    tally: Tally,
    output: String,
}

impl Outcome {
    /// The test's line, and what is printed under it.
    fn report(&self, start: &str) -> String {
        let mut lines = self
            .output
            .lines()
            .skip_while(|line| !line.starts_with(start));
        let head = lines
            .next()
            .unwrap_or_else(|| panic!("no `{start}` in:\n{}", self.output));
        lines
            .take_while(|line| line.starts_with(' '))
            .fold(head.into(), |all, line| all + line)
    }

    fn assert_fails(&self, start: &str, reason: &str) {
        let report = self.report(&format!("FAIL {start}"));
        assert!(report.contains(reason), "no `{reason}` in: {report}");
    }
}

/// Runs these files as the only cases, or else those in tests/runner/fixtures.
fn run_cases(cases: Option<&[(&str, &str)]>, filter: &str) -> Result<Outcome> {
    let workspace = Workspace::locate()?;
    let scratch = tempfile::tempdir()?;
    let project = Project::lock(scratch.path())?;
    let mut files = Files::default();
    files.add_folder(&workspace.path("tests/runner"), "tests/runner")?;
    if cases.is_none() {
        files.add_folder(
            &workspace.path("tests/runner/fixtures"),
            "tests/cases/nested",
        )?;
    }
    stage(&project, &files)?;
    for (name, source) in cases.unwrap_or_default() {
        let folder = scratch.path().join("tests/cases");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name), source)?;
    }
    let (mut tally, mut output) = (Tally::default(), String::new());
    let ending = play(&project, &Godot::get()?, filter, 3, &mut tally, |line| {
        output += &format!("{line}\n")
    });
    if let Err(error) = ending {
        tally.failed += 1;
        output += &format!("FAIL run: {error:#}\n");
    }
    Ok(Outcome { tally, output })
}

fn run_body(body: &str) -> Result<Outcome> {
    let source = format!("{HEADER}func test_it():\n\tcheck(true)\n\t{body}\n");
    run_cases(Some(&[("a_test.gd", &source)]), "")
}

#[test]
fn each_fault_fails_its_own_test_and_no_other() -> Result<()> {
    let faults = [
        ("false_check", "faults_test.gd:6: on purpose"),
        ("unequal", "expected \"1\", got 1"),
        ("far", "within 4.9"),
        ("nan", "got nan"),
        ("no_check", "made no check"),
        ("script_error", "script error: "),
        ("engine_error", "out of bounds"),
        ("warning", "unexpected message: stray warning"),
        ("error_on_a_thread", "from a thread"),
        ("error_in_teardown", "while leaving"),
        ("panic", "Rust panic: "),
        ("missing_message", "1 messages with \"absent\", got 0"),
        ("repeated_message", "1 messages with \"again\", got 2"),
        ("orphan", "leaked node: <Node2D"),
        ("node_left_in_the_tree", "<Node3D"),
    ];
    let outcome = run_cases(None, "")?;
    for (name, reason) in faults {
        outcome.assert_fails(&format!("nested/faults_test.gd::test_{name} "), reason);
    }
    assert_eq!(
        outcome.tally,
        Tally {
            passed: 4,
            failed: faults.len()
        },
        "{}",
        outcome.output
    );
    assert!(
        outcome
            .report("PASS nested/sound_test.gd::test_checks")
            .contains("a figure")
    );
    Ok(())
}

#[test]
fn a_file_that_is_no_test_case_fails_unless_the_filter_leaves_it_out() -> Result<()> {
    let good = format!("{HEADER}func test_wanted():\n\tcheck(true)\nfunc test_other():\n\tpass\n");
    let cases = [
        ("broken_test.gd", "func test_it(:\n"),
        ("empty_test.gd", HEADER),
        ("foreign_test.gd", "extends Node\nfunc test_it():\n\tpass\n"),
        ("good_test.gd", &good),
    ];
    let outcome = run_cases(Some(&cases), "")?;
    outcome.assert_fails("broken_test.gd", "does not parse");
    outcome.assert_fails("empty_test.gd", "no test_* method");
    outcome.assert_fails("foreign_test.gd", "must extend");
    assert_eq!(
        run_cases(Some(&cases), "wanted")?.tally,
        Tally {
            passed: 1,
            failed: 0
        }
    );
    Ok(())
}

#[test]
fn a_run_of_no_tests_fails() -> Result<()> {
    run_cases(Some(&[]), "")?.assert_fails("discovery", "no test");
    run_cases(None, "misspelt")?.assert_fails("discovery", "matches \"misspelt\"");
    Ok(())
}

#[test]
fn a_leak_reported_at_exit_fails() -> Result<()> {
    run_body("Object.new()")?.assert_fails("run", "leaked at exit");
    Ok(())
}

#[test]
fn a_panic_that_bypasses_the_logger_fails() -> Result<()> {
    run_body("printerr(\"thread 'bake' panicked at src/lib.rs:1:1:\")")?
        .assert_fails("a_test.gd", "test_it");
    Ok(())
}

#[test]
fn an_engine_that_dies_or_quits_early_fails() -> Result<()> {
    for body in ["OS.kill(OS.get_process_id())", "get_tree().quit()"] {
        run_body(body)?.assert_fails("run", "stopped in a_test.gd::test_it");
    }
    Ok(())
}

#[test]
fn a_test_that_waits_for_ever_fails_and_the_next_one_runs() -> Result<()> {
    let outcome = run_body("await world.renamed\nfunc test_next():\n\tcheck(true)")?;
    outcome.assert_fails("a_test.gd::test_it", "ran past the limit");
    assert_eq!(outcome.tally.passed, 1);
    Ok(())
}

#[test]
fn a_hung_engine_is_killed() -> Result<()> {
    run_body("OS.delay_msec(100_000)")?.assert_fails("run", "hung in a_test.gd::test_it");
    Ok(())
}
