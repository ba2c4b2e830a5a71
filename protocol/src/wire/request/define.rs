//! The macro that makes a message's type, its JSON, its schema and its reader from one definition.

/// Takes `"type" => Name { required { … } optional { … } }` for each message.
macro_rules! messages {
    ($(
        $(#[$doc:meta])*
        $tag:literal => $message:ident {
            $(required { $($(#[$required_doc:meta])* $required:ident: $Required:ty,)* })?
            $(optional { $($(#[$optional_doc:meta])* $optional:ident: $Optional:ty,)* })?
        }
    )*) => {
        /// What a client can ask for.
        #[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
        #[serde(tag = "type")]
        pub enum Message {
            $($(#[$doc])* #[serde(rename = $tag)] $message($message),)*
        }

        impl Message {
            fn read(fields: &Fields<'_>) -> Result<Self, String> {
                Ok(match &*fields.required::<Text<'_>>("type")?.0 {
                    $($tag => Self::$message($message {
                        $($($required: fields.required(stringify!($required))?,)*)?
                        $($($optional: fields.optional(stringify!($optional))?,)*)?
                    }),)*
                    _ => return Err(format!("`type` must be one of {}.", [$($tag),*].join(", "))),
                })
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
            #[schemars(inline)]
            pub struct $message {
                $($($(#[$required_doc])* pub $required: $Required,)*)?
                $($(
                    $(#[$optional_doc])*
                    #[serde(skip_serializing_if = "Option::is_none")]
                    pub $optional: Option<$Optional>,
                )*)?
            }

            #[allow(clippy::new_without_default, reason = "every message is made the same way")]
            impl $message {
                /// The message with none of its optional fields.
                pub fn new($($($required: $Required),*)?) -> Self {
                    Self { $($($required,)*)? $($($optional: None,)*)? }
                }
            }

            impl From<$message> for Frame {
                fn from(message: $message) -> Self {
                    Self { message: Message::$message(message), id: None, in_room: None }
                }
            }
        )*
    };
}

pub(super) use messages;
