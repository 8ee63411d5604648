//! Files, directories and URLs for kmanifest.
