//! The command line's options (Modules/main.c, Python/getopt.c).

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use crate::python::*;

pub const HELP: &str = include_str!("help.txt");

pub enum Request {
    Run(Program),
    Help,
    Version { in_detail: bool },
    InstallLibrary,
}

/// The flags that count how often their letter is given.
fn counted_flags(letter: u8) -> Vec<*mut c_int> {
    match letter {
        b'b' => vec![&raw mut Py_BytesWarningFlag],
        b'B' => vec![&raw mut Py_DontWriteBytecodeFlag],
        b'd' => vec![&raw mut Py_DebugFlag],
        b'E' => vec![&raw mut Py_IgnoreEnvironmentFlag],
        b'i' => vec![&raw mut Py_InspectFlag, &raw mut Py_InteractiveFlag],
        b'I' => vec![&raw mut Py_IsolatedFlag],
        b'O' => vec![&raw mut Py_OptimizeFlag],
        b'q' => vec![&raw mut Py_QuietFlag],
        b's' => vec![&raw mut Py_NoUserSiteDirectory],
        b'S' => vec![&raw mut Py_NoSiteFlag],
        b'u' => vec![&raw mut Py_UnbufferedStdioFlag],
        b'v' => vec![&raw mut Py_VerboseFlag],
        _ => vec![],
    }
}

fn hash_check_mode(value: Option<OsString>) -> Result<&'static str, String> {
    let value = value.ok_or("Argument expected for the --check-hash-based-pycs options")?;
    let mode = ["default", "always", "never"].into_iter().find(|mode| value == *mode);
    mode.ok_or("--check-hash-based-pycs must be one of 'default', 'always', or 'never'".into())
}

/// Sets the global flags and [`CONFIG`] from the arguments after the program's name.
pub unsafe fn parse(arguments: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let mut arguments = arguments.peekable();
    let (mut wants_help, mut version_count, mut skip_first_line) = (false, 0, false);
    let mut program = None;
    while program.is_none()
        && let Some(argument) = arguments.next_if(|next| matches!(next.as_bytes(), [b'-', _, ..]))
    {
        let mut letters = match &argument.as_bytes()[1..] {
            b"-" => break,
            b"-help" => b"h",
            b"-version" => b"V",
            b"-install-stdlib" => return Ok(Request::InstallLibrary),
            b"-check-hash-based-pycs" => {
                CONFIG.check_hash_based_pycs = hash_check_mode(arguments.next())?;
                continue;
            }
            [b'-', ..] => return Err(format!("unknown option {}", argument.display())),
            letters => letters,
        };
        while let Some(&letter) = letters.split_off_first() {
            let mut value = || match std::mem::take(&mut letters) {
                [] => arguments.next().ok_or(format!("Argument expected for the -{} option", letter as char)),
                attached => Ok(OsStr::from_bytes(attached).to_owned()),
            };
            match letter {
                b'c' => program = Some(("-c", Program::Command(value()?))),
                b'm' => program = Some(("-m", Program::Module(value()?))),
                b'W' => CONFIG.warn_options.push(value()?),
                b'X' => CONFIG.x_options.push(value()?),
                b'h' | b'?' => wants_help = true,
                b'V' => version_count += 1,
                b'x' => skip_first_line = true,
                b'R' => CONFIG.force_random_hash = true,
                // Accepted for the sake of old scripts.
                b't' => {}
                b'J' => return Err("-J is reserved for Jython".into()),
                _ if counted_flags(letter).is_empty() => return Err(format!("Unknown option: -{}", letter as char)),
                _ => counted_flags(letter).into_iter().for_each(|flag| *flag += 1),
            }
        }
    }
    let (first, program) = match program {
        Some((option, program)) => (option.into(), program),
        None => match arguments.next() {
            Some(path) if path != "-" => (path.clone(), Program::Script { path, skip_first_line }),
            dash => (dash.unwrap_or_default(), Program::StandardInput),
        },
    };
    CONFIG.argv = std::iter::once(first).chain(arguments).collect();
    Ok(match version_count {
        _ if wants_help => Request::Help,
        0 => Request::Run(program),
        count => Request::Version { in_detail: count > 1 },
    })
}
