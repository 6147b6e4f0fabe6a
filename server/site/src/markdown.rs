//! The manual's Markdown as HTML. It is our own text, never a user's.

use pulldown_cmark::{Alignment, CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

/// The headings that make a table's column one language's, and the fences that make code so.
const LANGUAGES: [(&str, &[&str]); 4] = [
    ("python", &["Python", "python"]),
    ("javascript", &["JavaScript", "js", "javascript"]),
    ("cpp", &["C++", "2005", "C++ (2005)", "cpp"]),
    ("rust", &["Rust", "rust"]),
];

pub struct Rendered {
    pub title: String,
    /// The id and text of each heading of the second level.
    pub sections: Vec<(String, String)>,
    /// All but the title. What is about one language has the attribute `data-language`.
    pub html: String,
}

pub fn render(source: &str) -> Rendered {
    let events: Vec<Event> = Parser::new_ext(source, Options::ENABLE_TABLES).collect();
    let (mut title, mut sections, mut out) = (String::new(), Vec::new(), Vec::new());
    let (mut columns, mut column, mut in_head, mut in_link) = (Vec::new(), 0, false, true);
    let raw = |html: String| Event::Html(html.into());
    for (at, event) in events.iter().cloned().enumerate() {
        let cell = if in_head { "th" } else { "td" };
        let event = match event {
            Event::End(TagEnd::Heading(HeadingLevel::H1)) => {
                title = text_from(&events[1..]);
                out.clear();
                continue;
            }
            Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                let text = text_from(&events[at + 1..]);
                let id = anchor(&text);
                if level == HeadingLevel::H2 {
                    sections.push((id.clone(), text));
                }
                Event::Start(Tag::Heading { level, id: Some(id.into()), classes, attrs })
            }
            // Alignment would be an inline style, which the content security policy forbids.
            Event::Start(Tag::Table(alignments)) => {
                columns.clear();
                out.push(raw("<div class=\"wide\" tabindex=\"0\">".into()));
                Event::Start(Tag::Table(vec![Alignment::None; alignments.len()]))
            }
            Event::End(TagEnd::Table) => raw("</tbody></table></div>".into()),
            Event::Start(tag @ (Tag::TableHead | Tag::TableRow)) => {
                (column, in_head) = (0, tag == Tag::TableHead);
                Event::Start(tag)
            }
            Event::Start(Tag::TableCell) => {
                if in_head {
                    columns.push(language_mark(&text_from(&events[at + 1..])));
                }
                column += 1;
                raw(format!("<{cell}{}>", columns[column - 1]))
            }
            Event::End(TagEnd::TableCell) => raw(format!("</{cell}>")),
            Event::Start(Tag::CodeBlock(pulldown_cmark::CodeBlockKind::Fenced(fence))) => {
                raw(format!("<pre{}><code>", language_mark(&fence)))
            }
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                let address = on_site(&dest_url);
                in_link = address.is_some();
                let Some(dest_url) = address else { continue };
                Event::Start(Tag::Link { link_type, dest_url, title, id })
            }
            Event::End(TagEnd::Link) if !in_link => continue,
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                let dest_url = on_site(&dest_url).unwrap_or(dest_url);
                Event::Start(Tag::Image { link_type, dest_url, title, id })
            }
            other => other,
        };
        out.push(event);
    }
    let mut html = String::new();
    html::push_html(&mut html, out.into_iter());
    Rendered { title, sections, html }
}

/// The words up to the end of the heading or cell.
fn text_from(events: &[Event]) -> String {
    let is_inside =
        |event: &&Event| !matches!(event, Event::End(TagEnd::Heading(_) | TagEnd::TableCell));
    let words = events.iter().take_while(is_inside).filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(&**text),
        _ => None,
    });
    words.collect()
}

/// A heading's id as GitHub makes it, so that one link serves in both places.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn language_mark(word: &str) -> String {
    let language = LANGUAGES.iter().find(|(_, words)| words.contains(&word));
    language.map(|(name, _)| format!(" data-language=\"{name}\"")).unwrap_or_default()
}

/// `None` for a link to the source code, which the site does not have.
fn on_site(link: &str) -> Option<CowStr<'static>> {
    match link {
        _ if link.starts_with("../") => None,
        _ if link.starts_with('#') || link.contains("://") => Some(link.to_owned().into()),
        _ => Some(format!("/docs/{}", link.replacen(".md", "", 1)).into()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn links_headings_and_columns_are_made_for_the_site() {
        let source =
            "# A `b`\n## C++, too\n[x](api.md#y) [z](../cli)\n\n| Rust | |\n|--:|---|\n| 1 | 2 |";
        let page = super::render(source);
        assert_eq!((&*page.title, &page.sections[0].0[..]), ("A b", "c-too"));
        assert!(page.html.contains("<a href=\"/docs/api#y\">x</a> z</p>"), "{}", page.html);
        assert!(page.html.contains("<td data-language=\"rust\">1</td><td>2</td>"), "{}", page.html);
        assert!(!page.html.contains("<h1") && !page.html.contains("style="));
    }
}
