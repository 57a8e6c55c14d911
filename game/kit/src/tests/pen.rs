use super::*;
use crate::Color;
use crate::canvas::Layer;
use crate::pen::jitter;

fn line(length: f32) -> Harness<Probe> {
    drawing(Material::Pen, move |kit| kit.line(vec2(100.0, 100.0), vec2(100.0 + length, 100.0), 2.0, Color::INK, 3))
}

#[test]
fn jitter_follows_its_formula() {
    for (seed, boil, x, y, width) in [
        (0.0, 0, 0.0000, 1.5000, 1.0000),
        (1.0, 0, -0.3548, -1.1317, 1.1183),
        (3.0, 5, -0.6368, -1.4862, 1.2123),
        (42.0, 7, -1.1498, 1.3851, 1.3833),
    ] {
        let (offset, factor) = jitter(seed, boil);
        assert_near(offset.x, x, 0.002);
        assert_near(offset.y, y, 0.002);
        assert_near(factor, width, 0.002);
    }
}

#[test]
fn lines_boil_12_times_a_second_through_8_drawings() {
    let mut play = line(200.0);
    let mut frames: Vec<_> = (0..=120).map(|frame| play.frame(if frame == 0 { 0.0 } else { FRAME })).collect();
    assert_eq!(frames[..=60].windows(2).filter(|pair| pair[0] != pair[1]).count(), 12);
    frames.dedup();
    for (index, frame) in frames.iter().enumerate() {
        assert_eq!(frames.iter().position(|other| other == frame), Some(index % 8));
    }
}

#[test]
fn reduced_motion_stops_the_boil() {
    let mut play = line(200.0);
    play.reduced_motion = true;
    let first = play.frame(0.0);
    assert!((0..40).all(|_| play.frame(FRAME) == first));
}

#[test]
fn a_stroke_is_two_different_passes_of_20_pixel_pieces() {
    for (length, pieces) in [(20.0, 1), (21.0, 2), (200.0, 10)] {
        let paths = line(length).frame(0.0).paths(Op::Stroke);
        let [first, second, _bead] = &paths[..] else { panic!("{} strokes", paths.len()) };
        assert_eq!([first.len(), second.len()], [pieces + 1; 2]);
        assert_ne!(first, second);
        for (index, point) in first.iter().enumerate() {
            assert_near(point.x, 100.0 + length * index as f32 / pieces as f32, 1.6);
            assert_near(point.y, 100.0, 1.6);
        }
    }
}

#[test]
fn the_passes_are_105_and_85_percent_of_the_jittered_width() {
    let strokes = line(200.0).frame(0.0).all(Op::Stroke);
    let unjittered = |pass: usize, seed| strokes[pass][1] as f32 / jitter(seed, 0).1;
    assert_near(unjittered(1, 3.31) / unjittered(0, 3.0), 0.85 / 1.05, 0.04);
}

#[test]
fn short_strokes_hardly_tremble() {
    let stray = |length| {
        let mut play = line(length);
        let points = (0..40).flat_map(|_| play.frame(FRAME).paths(Op::Stroke).swap_remove(0));
        points.map(|point| (point.y - 100.0).abs()).fold(0.0, f32::max)
    };
    assert!(stray(6.0) < 0.4 && stray(200.0) > 1.4);
}

#[test]
fn the_page_is_ruled_every_32_pixels_with_a_margin_at_80() {
    let mut play = drawing(Material::Pen, |kit| kit.backdrop(Vec2::ZERO));
    play.view = vec2(800.0, 600.0);
    let paths = play.frame(0.0).paths(Op::Stroke);
    let [rules, margin] = &paths[..] else { panic!("{} strokes", paths.len()) };
    assert_eq!(margin, &[vec2(80.0, 0.0), vec2(80.0, 600.0)]);
    assert_eq!(rules.len(), 27 * 3);
    for (index, rule) in rules.chunks(3).enumerate() {
        let y = 16.0 + 32.0 * index as f32;
        assert_eq!(rule[0].y, y);
        assert_near(rule[1].y - y, 0.4 * (0.1 * y).sin(), 0.07);
    }
}

#[test]
fn scrolling_moves_the_kept_page_by_a_remainder() {
    let picture = drawing(Material::Pen, |kit| kit.backdrop(vec2(1000.0, -10.0))).frame(0.0);
    assert_eq!(picture.all(Op::Copy), [[Layer::SHEET.0, -232, -246, 0]]);
    assert!(picture.all(Op::Target).is_empty());
}

#[test]
fn hatching_stays_out_of_a_notch() {
    let corners = [(0, 0), (100, 0), (100, 200), (200, 200), (200, 0), (300, 0), (300, 300), (0, 300)];
    let corners = corners.map(|(x, y)| vec2(x as f32, y as f32));
    let paths =
        drawing(Material::Pen, move |kit| kit.polygon(&corners, 1).solid(Color::INK)).frame(0.0).paths(Op::Stroke);
    let hatching = paths.last().unwrap();
    assert!(hatching.len() > 300);
    assert!(!hatching.iter().any(|point| (106.0..194.0).contains(&point.x) && point.y < 194.0));
}
