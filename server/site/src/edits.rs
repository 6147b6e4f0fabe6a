//! Forms that edit what someone else may have changed since the page was opened.
//!
//! Beside each field `NAME`, such a form carries `was.NAME`, the value that it was opened with.

use std::str::FromStr;

use stallmanite_arena::Error;
use stallmanite_cause::cause;

use crate::failure::label;
use crate::form::Form;
use crate::language::Language;

/// Whether two fields say the same, however the browser has written them.
fn same((one, a): (&Form, &str), (other, b): (&Form, &str)) -> bool {
    // A box that is not ticked is not sent.
    let text = |form: &Form, name| form.text(name).filter(|text| text != "false");
    match (one.time(a), other.time(b)) {
        (Ok(Some(one)), Ok(Some(other))) => one.timestamp() == other.timestamp(),
        _ => text(one, a) == text(other, b),
    }
}

impl Form {
    /// Fills in the stored values, and notes them for [`Self::catch_up`].
    pub fn open_on(&mut self, stored: &Form) {
        for (name, value) in stored.family("") {
            self.suggest(name, value);
            self.suggest(&format!("was.{name}"), value);
        }
    }

    /// Whether the visitor changed a field. One with no `was.NAME` counts as changed.
    pub fn changed(&self, name: &str) -> bool {
        let was = format!("was.{name}");
        !self.has(&was) || !same((self, name), (self, &was))
    }

    /// A number, if the visitor changed it. One that has a stored value cannot be emptied.
    pub fn changed_number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Error> {
        if !self.changed(name) {
            return Ok(None);
        }
        match self.number(name)? {
            None if self.has(&format!("was.{name}")) => {
                Err(Error::invalid(name, cause!("emptied", "needs a number, and cannot be empty")))
            }
            number => Ok(number),
        }
    }

    /// Gives the fields that the visitor left alone their present values. It refuses if someone
    /// else has changed one that the visitor has too; the form can then be sent again to insist.
    pub fn catch_up(&mut self, stored: &Form, language: Language) -> Result<(), Error> {
        let mut conflicts = Vec::new();
        for (name, present) in stored.family("") {
            let was = format!("was.{name}");
            if !self.has(&was) {
                continue;
            }
            if !self.changed(name) {
                self.set(name, present);
            } else if !same((self, &was), (stored, name)) && !same((self, name), (stored, name)) {
                conflicts.push(format!("{} ({present})", label(name, language)));
            }
            self.set(&was, present);
        }
        if conflicts.is_empty() {
            return Ok(());
        }
        Err(Error::Conflict(cause!(
            "changed-meanwhile",
            "since you opened this page, someone else has changed: {fields}. Nothing was saved; \
             save again to put your values in place of theirs",
            fields = conflicts.join(", ")
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_visitor_changed_is_kept_and_a_clash_is_refused_once() {
        let stored = Form::parse(b"name=Theirs&code=new&at=2031-05-04T10:30:00.5Z&box=true&n=3");
        let mut sent = Form::parse(
            b"name=Mine&was.name=Old&code=&was.code=&was.box=false&n=4&was.n=3\
              &at=2031-05-04T12:30:00%2B02:00&was.at=2031-05-04T10:30:00.5Z",
        );
        let clash = sent.catch_up(&stored, Language::English).unwrap_err().to_string();
        assert!(clash.contains("changed: Name (Theirs)."), "{clash}");
        sent.catch_up(&stored, Language::English).unwrap();
        let fields = ["name", "code", "at", "box", "n"];
        let values = ["Mine", "new", "2031-05-04T10:30:00.5Z", "true", "4"];
        assert_eq!(fields.map(|name| sent.value(name)), values);
        assert_eq!(fields.map(|name| sent.changed(name)), [true, false, false, false, true]);
    }
}
