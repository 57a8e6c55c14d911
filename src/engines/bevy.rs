//! Bevy, whose module wasm-bindgen hosts. This has what makes its games large.

use super::engine::{EngineKind, Feature};

pub const KIND: EngineKind = EngineKind {
    crates: &["bevy"],
    features: |crates| if crates.contains(&"bevy_ecs") { &FEATURES } else { &[] },
    ..EngineKind::NOTHING
};

const FEATURES: [Feature; 10] = [
    Feature {
        name: "Bevy's 3D rendering",
        crates: &["bevy_pbr", "bevy_light", "bevy_anti_alias", "bevy_mikktspace"],
        remedy: "for a 2D game, give bevy `default-features = false` and list features without `3d` and `bevy_pbr`",
    },
    Feature {
        name: "glTF and scenes",
        crates: &["bevy_gltf", "gltf", "bevy_scene"],
        remedy: "if the game loads neither, leave out the features `bevy_gltf` and `bevy_scene`",
    },
    Feature {
        name: "Bevy's UI",
        crates: &["bevy_ui", "taffy"],
        remedy: "if the game has no `Node`, leave out the features `ui` and `bevy_ui`",
    },
    Feature {
        name: "text layout",
        crates: &[
            "bevy_text",
            "cosmic_text",
            "parley",
            "harfrust",
            "rustybuzz",
            "swash",
            "skrifa",
            "read_fonts",
            "ttf_parser",
        ],
        remedy: "draw words as sprites, and leave out the features `bevy_text`, `bevy_ui` and `default_font`",
    },
    Feature {
        name: "Bevy's animation",
        crates: &["bevy_animation"],
        remedy: "if the game has no `AnimationPlayer`, leave out the feature `bevy_animation`",
    },
    Feature {
        name: "picking",
        crates: &["bevy_picking"],
        remedy: "if the game observes no `Pointer` event, leave out the features with `picking` in their names",
    },
    Feature {
        name: "gizmos and post-processing",
        crates: &["bevy_gizmos", "bevy_post_process"],
        remedy: "if the game uses neither, leave out the features `bevy_gizmos` and `bevy_post_process`",
    },
    Feature {
        name: "sound decoders",
        crates: &["symphonia", "lewton", "claxon", "hound"],
        remedy: "keep to one format, and turn on only its feature, such as `vorbis`",
    },
    Feature {
        name: "image decoders",
        crates: &["image", "png", "zune_", "ktx2", "ruzstd", "exr", "tiff"],
        remedy: "keep only the formats that the game loads; `tonemapping_luts` brings `ktx2`, zstd, and its tables as data",
    },
    Feature {
        name: "logging",
        crates: &["bevy_log", "tracing"],
        remedy: "depend on `tracing` and `log` with the feature `release_max_level_off`, or leave out `bevy_log`",
    },
];
