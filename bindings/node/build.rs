//! Leaves Node's symbols for the loader to resolve.

fn main() {
    napi_build::setup();
}
