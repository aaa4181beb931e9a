//! The keys that cases and generators share, as they are written.

use schemars::JsonSchema;
use serde::Deserialize;

use super::forms::{AnyShape, CommandLine, Ordered, Text, TextOrMap, Words};
use super::raw_rules::{RawChance, RawCompare, RawLimits};

/// Defines a struct that has its own keys and the keys that cases inherit.
/// `serde(flatten)` would do it, but for letting unknown keys through.
macro_rules! with_settings {
    ($(#[$doc:meta])* pub struct $name:ident { $($own:tt)* }) => {
        #[derive(Default, Deserialize, JsonSchema)]
        $(#[$doc])*
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($own)*
            /// How outputs are compared.
            pub compare: Option<RawCompare>,
            /// What one run may use.
            pub limits: Option<RawLimits>,
            /// How random choices are allowed for.
            pub chance: Option<RawChance>,
            /// The program's arguments.
            pub args: Option<Words>,
            /// Variables for the program. Those at the top level are given to builds too.
            pub env: Option<Ordered<Text>>,
            /// Arguments for the reference alone, put before `args`.
            pub reference_args: Option<Words>,
            /// The command that runs the program, in place of the language's.
            pub run: Option<CommandLine>,
            /// Files in the program's folder when it starts.
            pub files: Option<RawFiles>,
            /// Files that the program must write: names, or name to expected content.
            pub outputs: Option<RawFiles>,
            /// Feedback shows nothing of the input or output.
            pub hidden: Option<bool>,
            /// Shown to a student who fails.
            pub hint: Option<Text>,
        }

        impl $crate::assignment::raw_settings::HasSettings for $name {
            fn take_settings(&mut self) -> RawSettings {
                RawSettings {
                    compare: self.compare.take(),
                    limits: self.limits.take(),
                    chance: self.chance.take(),
                    args: self.args.take(),
                    env: self.env.take(),
                    reference_args: self.reference_args.take(),
                    run: self.run.take(),
                    files: self.files.take(),
                    outputs: self.outputs.take(),
                    hidden: self.hidden.take(),
                    hint: self.hint.take(),
                }
            }
        }
    };
}

pub(super) use with_settings;

pub trait HasSettings {
    fn take_settings(&mut self) -> RawSettings;
}

with_settings! {
    /// The inherited keys alone.
    pub struct RawSettings {}
}

pub type RawFiles = AnyShape<String, Vec<String>, Ordered<TextOrMap<Text, RawContent>>>;

/// Content given by exactly one of `path` and `text`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Content")]
pub struct RawContent {
    /// Relative to the assignment's folder.
    pub path: Option<String>,
    /// The content itself, even if it looks like a path.
    pub text: Option<Text>,
    /// Keep the file's CRLF line endings and byte-order mark.
    #[serde(default)]
    pub verbatim: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct RawPlayer {
    /// A name that the reference knows.
    pub strategy: String,
    /// It presses keys on a screen instead of typing lines.
    #[serde(default)]
    pub keys: bool,
}
