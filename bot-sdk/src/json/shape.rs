use serde::Serialize;
use serde_json::{Value, json};

/// Part of a game's picture, in which x goes right and y down. A colour is `#rrggbb` or `seat:N`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[must_use]
pub struct Shape(Value);

impl Shape {
    /// A rectangle, from its top left corner.
    pub fn rect(x: f64, y: f64, width: f64, height: f64) -> Shape {
        Shape(json!({"shape": "rect", "x": x, "y": y, "width": width, "height": height}))
    }

    /// A circle, from its centre.
    pub fn circle(x: f64, y: f64, radius: f64) -> Shape {
        Shape(json!({"shape": "circle", "x": x, "y": y, "radius": radius}))
    }

    /// A line through two or more points.
    pub fn line(points: &[[f64; 2]]) -> Shape {
        Shape(json!({"shape": "line", "points": points}))
    }

    /// A closed figure with three or more corners.
    pub fn polygon(points: &[[f64; 2]]) -> Shape {
        Shape(json!({"shape": "polygon", "points": points}))
    }

    /// A line of text, from its centre.
    pub fn text(x: f64, y: f64, text: impl Into<String>, size: f64) -> Shape {
        Shape(json!({"shape": "text", "x": x, "y": y, "text": text.into(), "size": size}))
    }

    /// A file of the package's `images/`, from its top left corner.
    pub fn image(x: f64, y: f64, width: f64, height: f64, file: &str) -> Shape {
        Shape::rect(x, y, width, height).with("shape", "image").with("file", file)
    }

    /// The colour inside.
    pub fn fill(self, colour: impl Into<String>) -> Shape {
        self.with("fill", colour.into())
    }

    /// The colour and width of its outline.
    pub fn stroke(self, colour: impl Into<String>, width: f64) -> Shape {
        self.with("stroke", colour.into()).with("stroke_width", width)
    }

    /// What is shown on pointing at it.
    pub fn tip(self, text: impl Into<String>) -> Shape {
        self.with("tip", text.into())
    }

    /// A shape that keeps its id from turn to turn glides.
    pub fn id(self, id: impl Into<String>) -> Shape {
        self.with("id", id.into())
    }

    /// Any other field: `radius` for a rectangle's corners, `opacity`, `angle` or `align`.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Shape {
        self.0[field] = value.into();
        self
    }
}
