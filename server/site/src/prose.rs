//! Organisers' Markdown as HTML that is safe to put in a page.

use std::fmt;

use askama::filters::HtmlSafe;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

pub struct Markdown(String);

impl Markdown {
    /// What was typed in a form, which keeps its lines.
    pub fn of(text: &str) -> Self {
        Self::render(text, |event| match event {
            Event::SoftBreak => Event::HardBreak,
            other => other,
        })
    }

    /// A file's. `image` gives the address of a picture that it names.
    pub fn of_file(text: &str, image: impl Fn(&str) -> String) -> Self {
        Self::render(text, |event| match event {
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                Event::Start(Tag::Image { link_type, dest_url: image(&dest_url).into(), title, id })
            }
            other => other,
        })
    }

    fn render<'a>(text: &'a str, adapt: impl Fn(Event<'a>) -> Event<'a>) -> Self {
        // The page has its own first heading.
        let lower = |level: HeadingLevel| (level as usize + 1).try_into().unwrap_or(level);
        let events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
        let events = events.map(adapt).map(|event| match event {
            // Plain text keeps its `vector<int>`.
            Event::Html(tag) | Event::InlineHtml(tag) => Event::Text(tag),
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                Event::Start(Tag::Heading { level: lower(level), id, classes, attrs })
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
            other => other,
        });
        let mut unsafe_html = String::new();
        html::push_html(&mut unsafe_html, events);
        Self(ammonia::clean(&unsafe_html))
    }
}

impl fmt::Display for Markdown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl HtmlSafe for Markdown {}

#[cfg(test)]
mod tests {
    use super::Markdown;

    #[test]
    fn markdown_is_rendered_and_nothing_in_it_runs() {
        let html = |text| Markdown::of(text).0;
        assert_eq!(html("# A\n**b**\nc"), "<h2>A</h2>\n<p><strong>b</strong><br>\nc</p>\n");
        assert_eq!(html("a <script>b</script>"), "<p>a &lt;script&gt;b&lt;/script&gt;</p>\n");
        assert!(!html("[a](javascript:alert(1)) ![b](javascript:c)").contains("javascript"));
        assert!(html("[a](https://example.edu)").contains("href=\"https://example.edu\""));
    }
}
