//! Cutting a Python program down to the statements that a fault needs.

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Where the lines indented under `lines[start]` end.
fn end_of_block(lines: &[String], start: usize) -> usize {
    (start + 1..lines.len())
        .find(|&index| indentation(&lines[index]) <= indentation(&lines[start]))
        .unwrap_or(lines.len())
}

/// Where the statement at `lines[start]` ends, with all its clauses.
fn end_of_statement(lines: &[String], start: usize) -> usize {
    let end = end_of_block(lines, start);
    let goes_on = lines.get(end).is_some_and(|next| {
        let is_clause = ["except", "else", "finally"].iter().any(|word| next.trim_start().starts_with(word));
        indentation(next) == indentation(&lines[start]) && (is_clause || lines[start].trim_start().starts_with('@'))
    });
    if goes_on { end_of_statement(lines, end) } else { end }
}

/// What could stand in place of the statement at `lines[start]`: nothing, its body, or the parts between semicolons.
fn smaller_forms(lines: &[String], start: usize) -> Vec<Vec<String>> {
    let (margin, statement) = lines[start].split_at(indentation(&lines[start]));
    let body = &lines[start + 1..end_of_block(lines, start)];
    let mut forms = vec![Vec::new()];
    if let Some(first) = body.first() {
        let dedent = |line: &String| format!("{margin}{}", &line[indentation(first).min(indentation(line))..]);
        forms.push(body.iter().map(dedent).collect());
    } else if let Some(body) = statement.strip_prefix("try: ") {
        forms.push(vec![format!("{margin}{body}")]);
    } else if let Some((first, rest)) = statement.split_once("; ") {
        forms.extend([first, rest].map(|part| vec![format!("{margin}{part}")]));
    }
    forms
}

/// A program from which no one statement can go while it stays `faulty`. A cut that breaks the syntax is undone like
/// any other that hides the fault.
pub fn shrink(program: &str, mut faulty: impl FnMut(&str) -> bool) -> String {
    let mut lines: Vec<String> = program.lines().map(String::from).collect();
    let text = |lines: &[String]| lines.iter().flat_map(|line| [line, "\n"]).collect::<String>();
    loop {
        let size = text(&lines).len();
        // Outer statements first, as each takes many lines with it; and later ones first, as they use earlier ones.
        for margin in (0..=lines.iter().map(|line| indentation(line)).max().unwrap_or(0)).step_by(4) {
            for start in (0..lines.len()).rev() {
                if start >= lines.len() || indentation(&lines[start]) != margin {
                    continue;
                }
                let (before, after) = (&lines[..start], &lines[end_of_statement(&lines, start)..]);
                let mut candidates =
                    smaller_forms(&lines, start).into_iter().map(|form| [before, &form, after].concat());
                if let Some(smaller) = candidates.find(|candidate| faulty(&text(candidate))) {
                    lines = smaller;
                }
            }
        }
        if text(&lines).len() == size {
            return text(&lines);
        }
    }
}
