//! Layered layout. Cards are put into columns here; dagre orders each column and finds a lane for each long wire.

use std::{collections::BTreeMap, fmt::Write};

use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir, Ranker};
use petgraph::{
    Direction::{Incoming, Outgoing},
    graphmap::DiGraphMap,
    visit::DfsPostOrder,
};

use super::{Card, End, Font, Frame, HEAD, MARGINS, Picture, ROW, Side, sketch::Band};

const WIDEST_CARD: f64 = 290.0;
/// A subtitle alone widens its card only this far.
const WIDEST_SUBTITLE: f64 = 150.0;
/// Between columns. It grows with the steepest wire, which would otherwise run along its neighbours.
const GAPS: [f64; 2] = [42.0, 170.0];
/// The same, where wires join columns of tables. Those run side by side, and need a gentler slope.
const COLUMN_GAPS: [f64; 2] = [110.0, 300.0];
const BORDER: f64 = 28.0;
const ARROW: f64 = 8.0;

/// The heights at which the wires between two cards cross each column in between, from left to right.
type Lanes = BTreeMap<(usize, usize), Vec<f64>>;

/// Gives each card its frame, each wire its path, and the picture its size.
pub(super) fn lay_out(picture: &mut Picture, bands: &[Band]) {
    let columns = columns(picture, bands);
    let mut widths = vec![0.0_f64; columns.iter().max().map_or(0, |last| last + 1)];
    for (card, &column) in picture.cards.iter_mut().zip(&columns) {
        widths[column] = widths[column].max(natural_width(card));
        let has_more = !card.rows.is_empty() && card.handle(Side::More).is_some();
        card.frame.height = card.row_top(card.rows.len() + usize::from(has_more));
    }
    let lanes = stack(picture, &columns);
    let mut courses: Vec<_> =
        picture.wires.iter().map(|wire| course(picture, &columns, &lanes, wire.from, wire.to)).collect();

    spread_ports(picture, &mut courses);

    let mut gaps = vec![GAPS[0]; widths.len()];
    for (wire, course) in picture.wires.iter().zip(&courses) {
        let ([least, most], slope) =
            if wire.from.row.or(wire.to.row).is_some() { (COLUMN_GAPS, 0.9) } else { (GAPS, 0.28) };
        for step in course.windows(2) {
            let gap = &mut gaps[step[0].0.min(step[1].0)];
            *gap = gap.max(((step[0].1 - step[1].1).abs() * slope).clamp(least, most).round());
        }
    }
    let mut spans = Vec::new();
    let mut left = BORDER;
    for (width, gap) in widths.iter().zip(gaps) {
        spans.push([left, left + width]);
        left += width + gap;
    }
    for (card, &column) in picture.cards.iter_mut().zip(&columns) {
        card.frame = Frame { x: spans[column][0], width: widths[column], ..card.frame };
    }
    for (wire, course) in picture.wires.iter_mut().zip(courses) {
        (wire.path, wire.head) = match wire.from.card == wire.to.card {
            true => loop_over(picture.cards[wire.from.card].frame),
            false => curve(&course, &spans),
        };
    }
    let bottoms = picture.cards.iter().map(|card| card.frame.y + card.frame.height);
    picture.height = bottoms.chain(lanes.into_values().flatten()).fold(0.0, f64::max) + BORDER;
    picture.width = spans.last().map_or(0.0, |[_, right]| right + BORDER);
}

fn natural_width(card: &Card) -> f64 {
    let chevron = if card.handle(Side::Inside).is_some() { 20.0 } else { 0.0 };
    let small = card
        .notes
        .iter()
        .map(|note| Font::SMALL.width(&note.text) + 4.0)
        .chain([Font::SMALL.width(&card.subtitle).min(WIDEST_SUBTITLE)]);
    let rows = card.rows.iter().map(|row| Font::ROW.width(&row.name) + Font::SMALL.width(&row.remark.text) + 12.0);
    let text = small.chain(rows).fold(Font::TITLE.width(&card.title) + chevron, f64::max);
    (text + MARGINS[0] + MARGINS[1]).min(WIDEST_CARD)
}

/// Each card's column. Cards that a wire joins never share one, even on a cycle.
fn columns(picture: &Picture, bands: &[Band]) -> Vec<usize> {
    let mut graph = DiGraphMap::<usize, ()>::new();
    graph.extend(picture.wires.iter().map(|wire| (wire.from.card, wire.to.card)));
    let mut order = Vec::new();
    let mut search = DfsPostOrder::empty(&graph);
    for card in 0..bands.len() {
        search.move_to(graph.add_node(card));
        order.extend(std::iter::from_fn(|| search.next(&graph)));
    }
    order.reverse();
    order.sort_by_key(|&card| bands[card]);

    let neighbours = |card| {
        [Incoming, Outgoing].into_iter().flat_map({
            let graph = &graph;
            move |way| graph.neighbors_directed(card, way)
        })
    };
    let mut placed: Vec<Option<usize>> = vec![None; bands.len()];
    for band in order.chunk_by(|&one, &other| bands[one] == bands[other]) {
        let first = placed.iter().flatten().max().map_or(0, |last| last + 1);
        for &card in band {
            placed[card] = neighbours(card).filter_map(|other| Some(placed[other]? + 1)).chain([first]).max();
        }
    }
    // A card with more wires to its right than to its left moves up to its neighbours there.
    let mut columns: Vec<usize> = placed.into_iter().flatten().collect();
    for &card in order.iter().rev().filter(|&&card| matches!(bands[card], Band::Principals | Band::Leaves)) {
        let others = neighbours(card).filter(|&other| other != card).map(|other| columns[other]);
        let (right, left): (Vec<_>, Vec<_>) = others.partition(|&other| other > columns[card]);
        if let Some(nearest) = right.iter().min().filter(|_| right.len() > left.len()) {
            columns[card] = nearest - 1;
        }
    }
    columns
}

/// Sets each card's height on the page.
fn stack(picture: &mut Picture, columns: &[usize]) -> Lanes {
    let mut graph = dagre::graph::Graph::<NodeLabel, EdgeLabel>::new();
    for (at, card) in picture.cards.iter().enumerate() {
        graph.set_node(
            at.to_string(),
            Some(NodeLabel { width: 100.0, height: card.frame.height, ..Default::default() }),
        );
    }
    let pairs = picture.wires.iter().filter(|wire| wire.from.card != wire.to.card);
    let mut lanes: Lanes =
        pairs.map(|wire| (leftward_first(columns, wire.from.card, wire.to.card), Vec::new())).collect();
    for &(left, right) in lanes.keys() {
        let minlen = (columns[right] - columns[left]) as i32;
        graph.set_edge(left.to_string(), right.to_string(), Some(EdgeLabel { minlen, ..Default::default() }), None);
    }
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        ranker: Ranker::TightTree,
        nodesep: 16.0,
        edgesep: 12.0,
        marginy: BORDER,
        tie_keep_first: true,
        ..Default::default()
    };
    dagre::layout(&mut graph, Some(options));

    for (at, card) in picture.cards.iter_mut().enumerate() {
        let middle = graph.node(&at.to_string()).and_then(|node| node.y).unwrap_or_default();
        card.frame.y = (middle - card.frame.height / 2.0).round();
    }
    for (&(left, right), lane) in &mut lanes {
        // After its start, dagre's line has a point in each gap and in each column by turns.
        let points = graph.edge(&left.to_string(), &right.to_string(), None).into_iter().flat_map(|edge| &edge.points);
        lane.extend(points.skip(2).step_by(2).take(columns[right] - columns[left] - 1).map(|point| point.y.round()));
    }
    lanes
}

fn leftward_first(columns: &[usize], one: usize, other: usize) -> (usize, usize) {
    if columns[one] < columns[other] { (one, other) } else { (other, one) }
}

/// The columns that a wire touches, each with its height there.
fn course(picture: &Picture, columns: &[usize], lanes: &Lanes, from: End, to: End) -> Vec<(usize, f64)> {
    let pair = leftward_first(columns, from.card, to.card);
    let runs_back = pair.0 != from.card;
    // A wire that closes a cycle keeps clear of the one that it answers.
    let shift = if runs_back { 5.0 } else { 0.0 };
    let port = |end: End| {
        let card = &picture.cards[end.card];
        let whole = if card.rows.is_empty() { card.frame.height / 2.0 } else { HEAD / 2.0 };
        (columns[end.card], card.frame.y + shift + end.row.map_or(whole, |row| card.row_top(row) + ROW / 2.0))
    };
    let lane = lanes.get(&pair).into_iter().flatten().map(|height| height + shift);
    let mut between: Vec<_> = (columns[pair.0] + 1..).zip(lane).collect();
    if runs_back {
        between.reverse();
    }
    [port(from)].into_iter().chain(between).chain([port(to)]).collect()
}

/// Wires that meet one side of a card do so one above the other, in the order that keeps them from crossing.
fn spread_ports(picture: &Picture, courses: &mut [Vec<(usize, f64)>]) {
    let mut sides: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (at, (wire, course)) in picture.wires.iter().zip(&*courses).enumerate() {
        for (end, port, next) in [(wire.from, 0, 1), (wire.to, course.len() - 1, course.len() - 2)] {
            if end.row.is_none() && wire.from.card != wire.to.card {
                let is_right = course[next].0 > course[port].0;
                sides.entry((end.card, is_right)).or_default().push((course[next].1 as i32, at, port));
            }
        }
    }
    for ((card, _), mut ports) in sides {
        ports.sort_unstable();
        let card = &picture.cards[card];
        let (room, steps) =
            (if card.rows.is_empty() { card.frame.height } else { HEAD } - 26.0, (ports.len() - 1) as f64);
        let step = (room / steps.max(1.0)).min(12.0);
        for (place, (_, at, port)) in (0..).zip(ports) {
            courses[at][port].1 += ((f64::from(place) - steps / 2.0) * step).round();
        }
    }
}

/// Level through each column and curved between them, so that no wire passes behind a card.
fn curve(course: &[(usize, f64)], spans: &[[f64; 2]]) -> (String, String) {
    let (mut path, mut head) = (String::new(), String::new());
    for (at, &[(from, start), (to, end)]) in course.array_windows().enumerate() {
        let (leaves, mut arrives, way) =
            if from < to { (spans[from][1], spans[to][0], ARROW) } else { (spans[from][0], spans[to][1], -ARROW) };
        if at + 2 == course.len() {
            head = format!("M{arrives} {end}l{} -4.5v9z", -way);
            arrives -= way;
        }
        let (middle, verb) = ((leaves + arrives) / 2.0, if at == 0 { 'M' } else { 'L' });
        let _ = write!(path, "{verb}{leaves} {start}C{middle} {start} {middle} {end} {arrives} {end}");
    }
    (path, head)
}

/// From a card to itself, around its top right corner.
fn loop_over(frame: Frame) -> (String, String) {
    let (right, top) = (frame.x + frame.width, frame.y);
    (format!("M{} {top}c0 -16 46 -18 46 0q0 8 -14 8", right - 24.0), format!("M{right} {}l{ARROW} -4.5v9z", top + 8.0))
}
