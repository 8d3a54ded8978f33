//! The part of a picture that is on screen, as an SVG view box. Sizes on screen are `[width, height]` in pixels.

use grantmap_engine::picture::{Frame, Picture};

const ZOOMS: [f64; 2] = [0.03, 3.0];
/// Below this, text cannot be read on a projector.
const LEGIBLE: f64 = 0.62;
/// A small picture is not blown up beyond what a screen of this size would show.
const SMALLEST_VIEW: [f64; 2] = [960.0, 480.0];

#[derive(Clone, Copy, PartialEq)]
pub struct Camera(pub Frame);

impl Camera {
    pub fn fitting(picture: &Picture) -> Self {
        let size = [picture.width.max(SMALLEST_VIEW[0]), picture.height.max(SMALLEST_VIEW[1])];
        Self::around([picture.width / 2.0, picture.height / 2.0], size)
    }

    /// All of the picture if that can be read, and otherwise what is near its centre card.
    pub fn opening(picture: &Picture, screen: [f64; 2]) -> Self {
        let whole = Self::fitting(picture);
        let Some(card) = picture.cards.iter().find(|card| card.is_centre).filter(|_| !whole.is_legible(screen)) else {
            return whole;
        };
        let size = screen.map(|pixels| pixels / LEGIBLE);
        let place = |wanted: f64, view: f64, all: f64| {
            if view >= all { all / 2.0 } else { wanted.clamp(view / 2.0, all - view / 2.0) }
        };
        let [x, y] = Self(card.frame).middle();
        Self::around([place(x, size[0], picture.width), place(y, size[1], picture.height)], size)
    }

    fn around([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self(Frame { x: x - width / 2.0, y: y - height / 2.0, width, height })
    }

    fn middle(self) -> [f64; 2] {
        [self.0.x + self.0.width / 2.0, self.0.y + self.0.height / 2.0]
    }

    pub fn zoom(self, screen: [f64; 2]) -> f64 {
        (screen[0] / self.0.width).min(screen[1] / self.0.height)
    }

    pub fn is_legible(self, screen: [f64; 2]) -> bool {
        self.zoom(screen) >= LEGIBLE
    }

    /// The same view with `point` in the middle, and with the screen's proportions.
    pub fn centred(self, point: [f64; 2], screen: [f64; 2]) -> Self {
        Self::around(point, screen.map(|pixels| pixels / self.zoom(screen)))
    }

    pub fn shifted(self, [right, down]: [f64; 2], screen: [f64; 2]) -> Self {
        let [x, y] = self.middle();
        self.centred([x + right, y + down], screen)
    }

    pub fn panned(self, pixels: [f64; 2], screen: [f64; 2]) -> Self {
        self.shifted(pixels.map(|pixels| pixels / self.zoom(screen)), screen)
    }

    /// What is `offset` pixels from the screen's middle stays there.
    pub fn zoomed(self, factor: f64, offset: [f64; 2], screen: [f64; 2]) -> Self {
        let old = self.zoom(screen);
        let new = (old * factor).clamp(ZOOMS[0].min(old), ZOOMS[1]);
        let slide = offset.map(|pixels| pixels / old - pixels / new);
        Self::around(self.middle(), screen.map(|pixels| pixels / new)).shifted(slide, screen)
    }

    /// Moves as little as brings `frame` into view.
    pub fn revealing(self, frame: Frame, screen: [f64; 2]) -> Self {
        let view = self.centred(self.middle(), screen).0;
        let shift =
            |start: f64, size: f64, from: f64, room: f64| (start + size - from - room).max(0.0).min(start - from);
        let by = [shift(frame.x, frame.width, view.x, view.width), shift(frame.y, frame.height, view.y, view.height)];
        if by == [0.0; 2] { self } else { self.shifted(by, screen) }
    }

    pub fn view_box(self) -> String {
        format!("{:.1} {:.1} {:.1} {:.1}", self.0.x, self.0.y, self.0.width, self.0.height)
    }
}
