//! Buffers go through a queue rather than a JavaScript array, because arrays need reference types,
//! which the translation to pure JavaScript does not have.

use std::cell::RefCell;
use std::collections::VecDeque;
use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    static BUFFERS: RefCell<VecDeque<Vec<u8>>> = const { RefCell::new(VecDeque::new()) };
}

/// Adds a buffer for the next call.
#[wasm_bindgen]
pub fn give(buffer: Vec<u8>) {
    BUFFERS.with_borrow_mut(|buffers| buffers.push_back(buffer));
}

#[wasm_bindgen]
pub fn call(json: &str) -> String {
    let (reply, buffers) = latentkit_protocol::call(json, BUFFERS.take().into());
    BUFFERS.set(buffers.into());
    reply
}

/// The next buffer of the last reply.
#[wasm_bindgen]
pub fn take() -> Option<Vec<u8>> {
    BUFFERS.with_borrow_mut(VecDeque::pop_front)
}
