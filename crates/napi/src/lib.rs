use napi::bindgen_prelude::{Uint8Array, Uint8ArraySlice};
use napi_derive::napi;

#[napi(object)]
pub struct Reply {
    pub json: String,
    pub buffers: Vec<Uint8Array>,
}

#[napi]
pub fn call(json: String, buffers: Vec<Uint8ArraySlice>) -> Reply {
    // A panic comes back as an error, so it should not also print.
    static SILENCE: std::sync::Once = std::sync::Once::new();
    SILENCE.call_once(|| std::panic::set_hook(Box::new(|_| {})));

    let buffers = buffers.iter().map(|buffer| buffer.to_vec()).collect();
    let (json, buffers) = latentkit_protocol::call(&json, buffers);
    Reply { json, buffers: buffers.into_iter().map(Uint8Array::new).collect() }
}
