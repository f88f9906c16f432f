//! Running other programs.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// Runs a program with its output on the terminal.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a program quietly and returns its standard output. A failure carries all that it printed.
pub fn capture(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    ensure!(
        output.status.success(),
        "{} failed ({})\n{stdout}{}",
        name(command),
        output.status,
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(stdout.into_owned())
}

/// A running program. Iterating yields the lines of both its streams, in the order written,
/// until it ends or its time is up. Dropping it kills the program.
pub struct Watched {
    child: Child,
    lines: Receiver<String>,
    deadline: Option<Instant>,
    timed_out: bool,
}

impl Watched {
    pub fn spawn(mut command: Command) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let child = command.spawn().with_context(|| cannot_start(&command))?;
        // The command holds the pipe's writing end, which would keep the reader from finishing.
        drop(command);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| {
                sender.send(String::from_utf8_lossy(&line).trim_end().to_owned())
            })
        });
        Ok(Self {
            child,
            lines,
            deadline: None,
            timed_out: false,
        })
    }

    /// Gives the program this much more wall time, counted from now.
    pub fn allow(&mut self, limit: Duration) {
        self.deadline = Instant::now().checked_add(limit);
    }

    /// Call once the lines have run out. Fails if that was because of the time limit.
    pub fn finish(mut self) -> Result<ExitStatus> {
        ensure!(!self.timed_out, "killed after it ran past its time limit");
        Ok(self.child.wait()?)
    }
}

impl Iterator for Watched {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let line = match self
            .deadline
            .map(|at| at.checked_duration_since(Instant::now()))
        {
            None => return self.lines.recv().ok(),
            Some(Some(left)) => self.lines.recv_timeout(left),
            // A program that prints without end has to be stopped too.
            Some(None) => Err(RecvTimeoutError::Timeout),
        };
        self.timed_out = line == Err(RecvTimeoutError::Timeout);
        line.ok()
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // Neither call can fail in a way that leaves anything to do.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn name(command: &Command) -> String {
    format!("`{}`", command.get_program().display())
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}; check that it is installed", name(command))
}
