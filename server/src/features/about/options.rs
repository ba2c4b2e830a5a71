//! The flags that make a site the operator's own.

use std::path::Path;

use clap::Args;

/// Each may be blank, since Compose and systemd pass an unset variable on as an empty one.
#[derive(Args)]
pub(crate) struct AboutOptions {
    /// The site's name, in titles, headers and previews [default: Connect Four]
    #[arg(long, env = "CONNECT4_SITE_NAME", value_name = "TEXT", value_parser = line_of::<60>)]
    site_name: Option<String>,

    /// How to reach whoever runs the site, for the footer
    #[arg(long, env = "CONNECT4_CONTACT", value_name = "TEXT", value_parser = line_of::<200>)]
    contact: Option<String>,

    /// A folder of NAME.md files, each served as /about/NAME and linked in the footer
    #[arg(long, env = "CONNECT4_PAGES", value_name = "FOLDER")]
    pages: Option<String>,
}

impl AboutOptions {
    pub(super) fn site_name(&self) -> Option<&str> {
        unless_blank(&self.site_name)
    }

    pub(super) fn contact(&self) -> Option<&str> {
        unless_blank(&self.contact)
    }

    pub(super) fn pages(&self) -> Option<&Path> {
        unless_blank(&self.pages).map(Path::new)
    }
}

fn unless_blank(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|it| !it.is_empty())
}

fn line_of<const MOST: usize>(text: &str) -> Result<String, String> {
    let text = text.trim();
    if text.chars().count() > MOST || text.contains(char::is_control) {
        return Err(format!("expected one line of at most {MOST} characters"));
    }
    Ok(text.into())
}
