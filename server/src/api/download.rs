pub(super) use stallmanite_site::{Download, JsonChunks};
use utoipa::ToSchema;

/// A file's bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub(super) struct File(pub Vec<u8>);
