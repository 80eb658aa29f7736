//! The pieces that text output is made of.

use comfy_table::{CellAlignment, Table, presets};
use dataset::wording::printable;
use learners::settings::Overrides;
use resample::Sampling;

/// The most rows of a table that are shown.
pub(crate) const SCREENFUL: usize = 40;

/// Joins paragraphs for a terminal.
pub(crate) fn page(mut paragraphs: Vec<String>) -> String {
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    printable(&paragraphs.join("\n\n")) + "\n"
}

/// Indented, aligned columns, or nothing if there are no rows. A heading that starts with `<` has its column
/// aligned left.
pub(crate) fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(
        headings
            .iter()
            .map(|heading| heading.trim_start_matches('<')),
    );
    table.add_rows(rows);
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((2, 0));
        if !heading.starts_with('<') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    if table.is_empty() {
        String::new()
    } else {
        table.trim_fmt()
    }
}

/// A [`table`] cut to a screenful, with a pointer to the CSV table `name` that holds the rest.
pub(crate) fn short_table(
    name: &str,
    headings: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>>,
) -> String {
    let hidden = rows.len().saturating_sub(SCREENFUL);
    let shown = table(headings, rows.take(SCREENFUL));
    match hidden {
        0 => shown,
        _ => format!("{shown}\n  … and {hidden} more; --format csv --table {name} lists all."),
    }
}

/// `20 subsamples of 50% of the rows`.
pub(crate) fn subsamples(sampling: Sampling, group: &Option<String>) -> String {
    let share = percent(sampling.fraction.unwrap_or_default());
    let units = group
        .as_ref()
        .map_or("rows".to_owned(), |group| format!("`{group}` groups"));
    let replacement = if sampling.replace == Some(true) {
        ", with replacement"
    } else {
        ""
    };
    let number = sampling.subsamples.unwrap_or_default();
    format!("{number} subsamples of {share} of the {units}{replacement}")
}

/// `62.5%`.
pub(crate) fn percent(share: f64) -> String {
    format!("{}%", (1000.0 * share).round() / 10.0)
}

/// At least four significant digits, with an exponent only for the very large and very small.
pub(crate) fn significant(x: f64) -> String {
    match x.abs() {
        size if (1e-4..1e7).contains(&size) => {
            let decimals = (3.0 - size.log10().floor()).max(0.0) as usize;
            format!("{x:.decimals$}")
        }
        0.0 => "0".to_owned(),
        _ => format!("{x:.3e}"),
    }
}

/// Four decimals, or `<0.0001`.
pub(crate) fn p_value(p: f64) -> String {
    match p {
        ..1e-4 => "<0.0001".to_owned(),
        _ => format!("{p:.4}"),
    }
}

/// `penalty 2, depth 3`. A number with many digits, as when the data set it, is rounded.
pub(crate) fn values(values: &Overrides) -> String {
    let values = values.iter().map(|(name, value)| {
        let text = value.to_string();
        match text.parse() {
            Ok(number) if text.len() > 12 => format!("{name} {}", significant(number)),
            _ => format!("{name} {text}"),
        }
    });
    values.collect::<Vec<_>>().join(", ")
}
