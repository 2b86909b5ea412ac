//! Driving the prompt through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::ptr::{null, null_mut};

use super::*;

const PATIENCE_MILLISECONDS: i32 = 60_000;
const MOST_BYTES_BEFORE_A_REPLY: usize = 1 << 20;

pub struct Terminal {
    keyboard: File,
    child: Child,
}

impl Terminal {
    pub fn start(mut command: Command) -> Self {
        let (mut master, mut slave) = (0, 0);
        let size = libc::winsize { ws_row: 24, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        assert_eq!(unsafe { libc::openpty(&mut master, &mut slave, null_mut(), null(), &size) }, 0);
        let (keyboard, slave) = unsafe { (File::from_raw_fd(master), File::from_raw_fd(slave)) };
        let attach = move || {
            // A shell starts background jobs with Ctrl-C ignored, and Python keeps that.
            unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
            if unsafe { libc::login_tty(slave.as_raw_fd()) } == 0 {
                Ok(())
            } else {
                Err(std::io::Error::last_os_error())
            }
        };
        let child = unsafe { command.env("TERM", "xterm").pre_exec(attach) }.spawn().unwrap();
        let mut terminal = Terminal { keyboard, child };
        terminal.wait_for(">>> ");
        terminal
    }

    #[track_caller]
    fn wait_for(&mut self, expected: &str) {
        let mut seen = Vec::new();
        while !seen.ends_with(expected.as_bytes()) {
            let mut ready = libc::pollfd { fd: self.keyboard.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            let mut byte = [0];
            let got_more = unsafe { libc::poll(&mut ready, 1, PATIENCE_MILLISECONDS) } == 1
                && seen.len() < MOST_BYTES_BEFORE_A_REPLY
                && self.keyboard.read_exact(&mut byte).is_ok();
            assert!(got_more, "wanted {expected:?} but saw {:?}", String::from_utf8_lossy(&seen));
            seen.extend(byte);
        }
    }

    /// Types `keys`, and waits for each of `replies` in turn.
    #[track_caller]
    pub fn types(&mut self, keys: &str, replies: &[&str]) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        replies.iter().for_each(|reply| self.wait_for(reply));
        self
    }

    /// The library's `readline` notices Ctrl-C only if it comes during the wait for a key.
    fn awaits_a_key(&mut self) -> &mut Self {
        let status = format!("/proc/{}/status", self.child.id());
        let is_asleep = |_| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            std::fs::read_to_string(&status).unwrap().contains("State:\tS")
        };
        assert!((0..PATIENCE_MILLISECONDS).any(is_asleep), "the prompt never waits for a key");
        self
    }

    pub fn status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Statements, blocks, editing, history, completion and Ctrl-C, with whichever line editor is in use.
pub fn exercise_prompt(start: impl Fn() -> Terminal) {
    let mut terminal = start();
    terminal.types("6 * 7\r", &["42\r\n", ">>> "]).types("_ + 1\r", &["43\r\n", ">>> "]);
    terminal
        .types("def doubled(n):\r", &["\n", "... "])
        .types("  return n + n\r", &["\n", "... "])
        .types("\r", &[">>> "]);
    terminal.types("1 +\r", &["SyntaxError", ">>> "]);
    terminal.types("11\x1b[D0\x01-\r", &["-101\r\n", ">>> "]);
    terminal.types("'ab'.upper()\r", &["'AB'", ">>> "]).types("\x1b[A\r", &["'AB'", ">>> "]);
    terminal.types("doubl\t", &["ed"]).awaits_a_key().types("\x03", &["KeyboardInterrupt", ">>> "]);
    terminal.types("while print(7 * 11) or 1: pass\r", &["\n", "... "]).types("\r", &["77"]);
    terminal.types("\x03", &["KeyboardInterrupt", ">>> "]);
    terminal.types("input('na' + 'me? ') * 2\r", &["name? "]).types("x\r", &["'xx'", ">>> "]);
    terminal.types("111 * 5\r", &["555", ">>> "]);
    assert_eq!(terminal.types("\x04", &["\n"]).status(), Some(0));

    let mut terminal = start();
    terminal.types("\x1b[A\r", &["555", ">>> "]);
    assert_eq!(terminal.types("exit(3)\r", &["\n"]).status(), Some(3));
}
