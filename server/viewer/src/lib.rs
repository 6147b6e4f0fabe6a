//! The replay viewer and the site's static files.
