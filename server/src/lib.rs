//! The REST interface, and the server that runs it beside the pages and workers.
