//! Draws the lines around a place in the source.

use super::Lines;

const LINES_BEFORE: u32 = 2;
const LINES_AFTER: u32 = 1;
/// In characters.
const WINDOW_WIDTH: usize = 120;

pub fn frame(source: &str, lines: &Lines, offset: usize) -> String {
    let marked = lines.locate(source, offset).line;
    let (start, text) = lines.line(source, marked).unwrap_or_default();
    let caret = text[..text.floor_char_boundary(offset.saturating_sub(start))].chars().count();
    let scrolled = if caret < WINDOW_WIDTH { 0 } else { caret - WINDOW_WIDTH / 2 };

    let numbers = marked.saturating_sub(LINES_BEFORE).max(1)..=marked + LINES_AFTER;
    let shown: Vec<_> = numbers.filter_map(|number| Some((number, lines.line(source, number)?.1))).collect();
    let width = shown.last().map_or(1, |(number, _)| number.ilog10() as usize + 1);

    let mut rows = Vec::new();
    for (number, text) in shown {
        let visible = window(text, scrolled);
        let marker = if number == marked { '>' } else { ' ' };
        rows.push(format!("{marker} {number:>width$} | {visible}").trim_end().to_owned());
        if number == marked {
            // Tabs stay tabs, so that the caret lines up however wide they are drawn.
            let before_caret = visible.chars().take(caret - scrolled + usize::from(scrolled > 0));
            let padding: String = before_caret.map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
            rows.push(format!("  {:width$} | {padding}^", ""));
        }
    }
    rows.join("\n")
}

/// Control characters are replaced, since frames end up in terminals and logs.
fn window(line: &str, scrolled: usize) -> String {
    let printable = |character: char| if character.is_control() && character != '\t' { '\u{fffd}' } else { character };
    let mut rest = line.chars().skip(scrolled);
    let mut visible = String::from(if scrolled > 0 && !line.is_empty() { "…" } else { "" });
    visible.extend(rest.by_ref().take(WINDOW_WIDTH).map(printable));
    if rest.next().is_some() {
        visible.push('…');
    }
    visible
}
