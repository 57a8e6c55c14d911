use super::*;
use crate::Color;
use crate::canvas::Layer;

const CENTRE: Vec2 = vec2(300.0, 300.0);

fn blob(seed: u32) -> Harness<Probe> {
    drawing(Material::Felt, move |kit| kit.blob(CENTRE, vec2(100.0, 100.0), MOSS, seed))
}

#[test]
fn a_blob_follows_its_formula_in_32_steps() {
    let outline = blob(4).frame(0.0).paths(Op::Fill).pop().unwrap();
    assert_eq!(outline.len(), 33);
    for (step, radius) in [(0, 98.93), (5, 103.34), (16, 101.07), (27, 104.49), (32, 98.93)] {
        let angle = step as f32 * std::f32::consts::PI / 16.0;
        assert_near(outline[step].x, CENTRE.x + radius * angle.cos(), 0.08);
        assert_near(outline[step].y, CENTRE.y + radius * angle.sin(), 0.08);
    }
}

#[test]
fn outlines_never_change_and_differ_by_seed() {
    let mut play = blob(4);
    let other = blob(5).frame(0.0).paths(Op::Fill);
    play.frame(0.0);
    let first = play.frame(0.0);
    assert!((0..60).all(|_| play.frame(FRAME) == first));
    assert_ne!(first.paths(Op::Fill), other);
}

#[test]
fn thickness_is_white_above_clear_at_45_percent_and_shade_below() {
    let mut play = Harness::<Probe>::new(Material::Felt);
    let stops: Vec<_> = play.frame(0.0).all(Op::Stop).into_iter().filter(|stop| stop[0] == 0).collect();
    let shade = play.kit().paint(Color::SHADE) & 0xff_ffff;
    let expected = [(0, 0xff_ffff, 0.22), (45, 0xff_ffff, 0.0), (45, shade, 0.0), (100, shade, 0.2)];
    assert_eq!(stops.len(), expected.len());
    for ([_, offset, paint, _], (expected_offset, rgb, opacity)) in stops.into_iter().zip(expected) {
        assert_eq!((offset, paint & 0xff_ffff), (expected_offset, rgb));
        assert_near(alpha(paint), opacity, 0.008);
    }
}

#[test]
fn light_comes_from_above_however_a_limb_is_turned_or_mirrored() {
    for (angle, mirror) in [(0.3, 1.0), (2.0, -1.0), (4.4, -1.0)] {
        let picture = drawing(Material::Felt, move |kit| {
            kit.place(CENTRE, 1.0);
            kit.stretch(vec2(mirror, mirror));
            kit.limb(Vec2::ZERO, Vec2::from_angle(angle) * 80.0, 12.0, MOSS, 1);
        })
        .frame(0.0);
        let heights = || picture.paths(Op::Fill).pop().unwrap().into_iter().map(|point| point.y);
        let (top, base) = (heights().fold(f32::MAX, f32::min), heights().fold(0.0, f32::max));
        let thickness = picture.0.windows(2).find(|pair| pair[1].op == Op::Shade && pair[1].operands[0] == 0).unwrap();
        let [_, sideways_y, downwards_x, downwards_y] = thickness[0].operands;
        assert_eq!((sideways_y, downwards_x), (0, 0));
        assert_near(thickness[1].operands[2] as f32, top, 0.6);
        assert_near(downwards_y as f32, base - top, 0.6);
    }
}

#[test]
fn a_contact_shadow_is_a_squashed_ellipse_at_11_percent() {
    let picture = drawing(Material::Felt, |kit| kit.shadow(CENTRE, 50.0)).frame(0.0);
    assert_near(alpha(picture.all(Op::Fill)[0][0]), 0.11, 0.005);
    let ellipse = picture.paths(Op::Fill).remove(0);
    assert!((ellipse[0] - CENTRE).length() > 3.0 * (ellipse[8] - CENTRE).length());
}

#[test]
fn the_fibre_is_laid_once_and_last_and_its_tile_outlives_a_resize() {
    let mut play = blob(1);
    let picture = play.frame(FRAME);
    assert_eq!((picture.all(Op::Overlay).len(), picture.0.last().unwrap().op), (1, Op::Overlay));
    play.view = vec2(400.0, 400.0);
    let picture = play.frame(FRAME);
    assert_eq!(picture.all(Op::Target), [[Layer::SHEET.0, 400, 400, 0], [Layer::SCREEN.0, 0, 0, 0]]);
    let copies = picture.all(Op::Copy);
    assert_eq!(copies[1][1] - copies[0][1], 200);
}

#[test]
fn stitches_are_separate_and_no_two_are_alike() {
    let seam = |kit: &mut Kit| kit.path(&[vec2(0.0, 50.0), vec2(400.0, 50.0)], 1).stitch(2.0, Color::STITCH);
    let holes = drawing(Material::Felt, seam).frame(0.0).paths(Op::Stroke).pop().unwrap();
    let lengths: Vec<_> = holes.chunks_exact(2).map(|stitch| (stitch[1] - stitch[0]).length()).collect();
    assert!((28..33).contains(&lengths.len()) && lengths.iter().all(|length| (6.0..8.6).contains(length)));
    assert!(lengths.windows(2).all(|pair| pair[0] != pair[1]));
}
