//! A package's drawing. Only what is listed here reaches a page, which draws it on a canvas.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stallmanite_cause::{Cause, cause};

use super::Package;
use super::manifest::is_colour;
use crate::error::quoted;

const MOST_SHAPES: usize = 5000;
const MOST_POINTS: usize = 2000;
const MOST_TEXT_CHARS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Rect,
    Circle,
    Line,
    Polygon,
    Text,
    Image,
}

impl Kind {
    fn needs(self) -> Cause {
        let fields = |first: &str, last: &str| {
            cause!("shape-fields", "it needs {first} and {last}", first, last)
        };
        match self {
            Kind::Rect => fields("x, y, width", "height"),
            Kind::Circle => fields("x, y", "radius"),
            Kind::Line => cause!("shape-line", "it needs two or more points, each [x, y]"),
            Kind::Polygon => cause!("shape-polygon", "it needs three or more points, each [x, y]"),
            Kind::Text => fields("x, y", "text"),
            Kind::Image => fields("x, y, width, height", "file"),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Align {
    Left,
    #[serde(alias = "centre")]
    Center,
    Right,
}

/// Declares a shape's fields, each of which may be left out.
macro_rules! shape {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Debug, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Shape {
            shape: Kind,
            $(#[serde(skip_serializing_if = "Option::is_none")] $field: Option<$type>,)*
        }
    };
}

shape! {
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    radius: f32,
    points: Vec<[f32; 2]>,
    text: Value,
    size: f32,
    align: Align,
    file: String,
    fill: String,
    stroke: String,
    stroke_width: f32,
    opacity: f32,
    angle: f32,
    tip: Value,
    id: Value,
}

/// What `draw` returned, or what is wrong with it.
pub fn read(drawing: Value, package: &Package) -> Result<Vec<Shape>, Cause> {
    let Value::Array(shapes) = drawing else {
        return Err(cause!(
            "shapes-list",
            "draw must return a list of shapes, not {given}",
            given = quoted(&drawing.to_string(), 80)
        ));
    };
    if shapes.len() > MOST_SHAPES {
        return Err(cause!(
            "shapes-many",
            "a frame has {count} shapes, and the limit is {most}",
            count = shapes.len(),
            most = MOST_SHAPES
        ));
    }
    let read = |given: &Value| {
        let shape = match given {
            Value::Object(_) => Shape::deserialize(given)
                .map_err(|error| Cause::said(quoted(&error.to_string(), 300))),
            _ => Err(cause!("shape-object", "it must be an object with a field called `shape`")),
        };
        shape.and_then(|shape| shape.checked(package)).map_err(|problem| {
            cause!(
                "shape-bad",
                "a bad shape, {shape}: {problem}",
                shape = quoted(&given.to_string(), 160),
                problem
            )
        })
    };
    shapes.iter().map(read).collect()
}

impl Shape {
    /// A line of text across the middle of the picture.
    pub fn notice(text: &str, package: &Package) -> Shape {
        let [width, height] = package.manifest().picture.map(f64::from);
        let (x, y, size) = (width / 2.0, height / 2.0, width / 60.0);
        let notice = json!({"shape": "text", "x": x, "y": y, "size": size, "align": "center", "text": text, "fill": "#f4655a"});
        Shape::deserialize(notice).expect("it is a shape")
    }

    fn checked(mut self, package: &Package) -> Result<Shape, Cause> {
        let points = self.points.as_ref().map_or(0, Vec::len);
        let (place, area) = (self.x.and(self.y).is_some(), self.width.and(self.height).is_some());
        let is_whole = match self.shape {
            Kind::Rect => place && area,
            Kind::Circle => place && self.radius.is_some(),
            Kind::Line => points >= 2,
            Kind::Polygon => points >= 3,
            Kind::Text => place && self.text.is_some(),
            Kind::Image => place && area && self.file.is_some(),
        };
        if !is_whole {
            return Err(self.shape.needs());
        }
        if points > MOST_POINTS {
            return Err(cause!("shape-points", "it may have {most} points", most = MOST_POINTS));
        }
        let sizes = [self.width, self.height, self.radius, self.size, self.stroke_width];
        let others = [self.x, self.y, self.angle, self.opacity].into_iter().chain(sizes).flatten();
        let mut numbers = others.chain(self.points.iter().flatten().flatten().copied());
        if sizes.iter().flatten().any(|&size| size < 0.0) || numbers.any(|n| n.abs() > 1e6) {
            return Err(cause!("shape-size", "a size is negative, or a number is over a million"));
        }
        if self.opacity.is_some_and(|opacity| !(0.0..=1.0).contains(&opacity)) {
            return Err(cause!("shape-opacity", "opacity must be from 0 to 1"));
        }
        let seats = package.manifest().seats.len();
        let is_known =
            |colour: &&String| is_colour(colour) || seat_of(colour).is_some_and(|n| n < seats);
        if ![&self.fill, &self.stroke].into_iter().flatten().all(|colour| is_known(&colour)) {
            return Err(cause!(
                "shape-colour",
                "a colour is #rrggbb, or seat:N with N from 0 to {last}",
                last = seats - 1
            ));
        }
        if self.file.as_ref().is_some_and(|file| package.image(file).is_none()) {
            return Err(cause!("shape-file", "there is no such file in images/"));
        }
        for words in [&mut self.text, &mut self.tip, &mut self.id].into_iter().flatten() {
            if words.is_number() {
                *words = words.to_string().into();
            }
            if words.as_str().is_none_or(|text| text.chars().count() > MOST_TEXT_CHARS) {
                return Err(cause!(
                    "shape-text",
                    "text, tip and id are numbers, or up to {most} characters",
                    most = MOST_TEXT_CHARS
                ));
            }
        }
        if self.shape == Kind::Text {
            self.size.get_or_insert(16.0);
        }
        Ok(self)
    }

    pub fn has_tip(&self) -> bool {
        self.tip.is_some()
    }

    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Moves a shape of a game for one to the tile of the `seat` that played it.
    pub fn move_to_tile(&mut self, seat: usize, [left, top]: [f32; 2]) {
        self.x = self.x.map(|x| x + left);
        self.y = self.y.map(|y| y + top);
        for [x, y] in self.points.iter_mut().flatten() {
            (*x, *y) = (*x + left, *y + top);
        }
        for colour in [&mut self.fill, &mut self.stroke].into_iter().flatten() {
            if seat_of(colour).is_some() {
                *colour = format!("seat:{seat}");
            }
        }
        self.id = self.id.take().map(|id| format!("{seat}/{id}").into());
    }
}

fn seat_of(colour: &str) -> Option<usize> {
    match colour.strip_prefix("seat:")?.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(usize::from(digit - b'0')),
        _ => None,
    }
}
