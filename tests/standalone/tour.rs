//! Every command in the tour, docs/study.md and the README prints what it shows. `UPDATE_TOUR=1` rewrites them instead.

use crate::*;

/// Hides what differs between runs and builds: addresses, raw pointers, string hashes, and lines of our source.
fn masked(text: &str) -> Vec<String> {
    let mask = |word: &str| {
        let is_raw_word = word.len() == 16 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        match word.split_once(".rs:") {
            Some((file, _)) => file.to_owned(),
            None if is_raw_word || (word.starts_with("0x") && word.len() > 10) => "…".to_owned(),
            None => word.to_owned(),
        }
    };
    text.lines().map(|line| line.split_whitespace().map(mask).collect::<Vec<_>>().join(" ")).collect()
}

/// The lesson with each `console` block's output made anew. A `python` block that starts `# NAME.py` is that file.
fn replayed(lesson: &str) -> String {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(ferropy(), sandbox.0.join("ferropy")).unwrap();
    let replay = |block: &str| {
        if let Some((name, _)) = block.strip_prefix("python\n# ").and_then(|rest| rest.split_once('\n')) {
            sandbox.write(name, &block["python\n".len()..]);
        }
        let Some(session) = block.strip_prefix("console\n") else { return block.to_owned() };
        session.lines().filter_map(|line| line.strip_prefix("$ ")).fold("console\n".to_owned(), |done, command| {
            let script = format!("{command} 2>&1");
            let printed = sandbox.command("/bin/sh", &["-c", &script]).env("PYTHONHASHSEED", "0").outcome().stdout;
            format!("{done}$ {command}\n{printed}")
        })
    };
    lesson.split("```").map(replay).collect::<Vec<_>>().join("```")
}

#[test]
fn lessons_show_real_output() {
    let lessons: Vec<_> = fs::read_dir(project_path("docs/tour")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(lessons.len() > 10);
    for path in lessons.into_iter().chain(["README.md", "docs/study.md"].map(project_path)) {
        let lesson = fs::read_to_string(&path).unwrap();
        let current = replayed(&lesson);
        let (shown, real) = (masked(&lesson), masked(&current));
        if shown != real && std::env::var_os("UPDATE_TOUR").is_some() {
            fs::write(&path, current).unwrap();
        } else if let Some(line) = (0..shown.len().max(real.len())).find(|&line| shown.get(line) != real.get(line)) {
            let (shown, real) = (shown.get(line), real.get(line));
            panic!(
                "{}:{} shows {shown:?}, but the output is {real:?}; run with UPDATE_TOUR=1",
                path.display(),
                line + 1
            );
        }
    }
}
