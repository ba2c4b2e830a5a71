//! A table for people, in the terminal or on the page.

pub(super) struct Sheet {
    pub(super) title: &'static str,
    pub(super) summary: String,
    pub(super) head: [String; 5],
    /// Each with whether it shows a failure.
    pub(super) rows: Vec<([String; 5], bool)>,
}
