//! The `text` of a Slack message, for messages that have no `rich_text` blocks.

use super::MENTION;

pub fn shown(text: &str) -> String {
    let resolved = resolve_tokens(text);
    let fences = resolved.matches("```").count();
    let parts = resolved.split("```").enumerate().map(|(index, part)| {
        if index % 2 == 1 && index < fences {
            format!("\n```\n{part}\n```\n")
        } else {
            part.split_inclusive('\n').map(without_styles).collect()
        }
    });
    parts.collect::<String>().replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// Replaces each `<target|label>` with what Slack shows for it.
fn resolve_tokens(text: &str) -> String {
    let mut parts = text.split('<');
    let mut resolved = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let Some((token, after)) = part.split_once('>') else {
            resolved.extend(["<", part]);
            continue;
        };
        let (target, label) = token.split_once('|').unwrap_or((token, ""));
        match target.chars().next() {
            Some('@' | '!') if !target.starts_with("!date") => resolved.push(MENTION),
            Some('#') => resolved.extend(["#", if label.is_empty() { "channel" } else { label }]),
            _ => resolved.push_str(if label.is_empty() { target } else { label }),
        }
        resolved.push_str(after);
    }
    resolved
}

/// Drops `~struck~` text and the marks of `*bold*` and `_italic_`.
fn without_styles(line: &str) -> String {
    ['~', '*', '_'].into_iter().fold(line.to_owned(), |line, mark| without_style(&line, mark))
}

fn without_style(line: &str, mark: char) -> String {
    let mut plain = String::new();
    let (mut copied, mut opening, mut in_code) = (0, None, false);
    for (offset, found) in line.match_indices([mark, '`']) {
        in_code ^= found == "`";
        if in_code || found == "`" {
            continue;
        }
        let (before, after) = (&line[..offset], &line[offset + 1..]);
        let can_close = !before.ends_with(char::is_whitespace)
            && (mark == '~' || !after.starts_with(char::is_alphabetic));
        match opening {
            Some(start) if can_close && offset > start + 1 => {
                plain.extend([
                    &line[copied..start],
                    if mark == '~' { "" } else { &line[start + 1..offset] },
                ]);
                (copied, opening) = (offset + 1, None);
            }
            _ if !before.ends_with(char::is_alphanumeric)
                && !after.starts_with(char::is_whitespace) =>
            {
                opening = Some(offset)
            }
            _ => {}
        }
    }
    plain + &line[copied..]
}
