//! Typed arrays, which cross the boundary beside the JSON and not inside it.

use bytemuck::{Pod, allocation::try_cast_vec};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::cell::{Cell, RefCell};

thread_local! {
    static INCOMING: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
    static OUTGOING: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// Runs `work` with these buffers to read from, and returns the buffers that it wrote.
pub fn exchanging<T>(buffers: Vec<Vec<u8>>, work: impl FnOnce() -> T) -> (T, Vec<Vec<u8>>) {
    INCOMING.set(buffers);
    let result = work();
    INCOMING.take();
    (result, OUTGOING.take())
}

pub trait Element: Pod {
    const ARRAY: &str;
}

impl Element for u8 {
    const ARRAY: &str = "Uint8Array";
}

impl Element for u32 {
    const ARRAY: &str = "Uint32Array";
}

impl Element for f32 {
    const ARRAY: &str = "Float32Array";
}

impl Element for f64 {
    const ARRAY: &str = "Float64Array";
}

/// Serialising empties it, so that large results are never held twice.
pub struct Buffer<T>(Cell<Vec<T>>);

impl<T> Buffer<T> {
    pub fn into_vec(self) -> Vec<T> {
        self.0.into_inner()
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        Self(Cell::new(values))
    }
}

impl<T> FromIterator<T> for Buffer<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

#[derive(Serialize, Deserialize)]
struct Reference<'a> {
    #[serde(rename = "$buffer")]
    index: usize,
    array: &'a str,
}

fn recast<A: Pod, B: Pod>(values: Vec<A>) -> Vec<B> {
    try_cast_vec(values).unwrap_or_else(|(_, values)| bytemuck::pod_collect_to_vec(&values))
}

impl<T: Element> Serialize for Buffer<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let index = OUTGOING.with_borrow_mut(|buffers| {
            buffers.push(recast(self.0.take()));
            buffers.len() - 1
        });
        Reference { index, array: T::ARRAY }.serialize(serializer)
    }
}

impl<'de, T: Element> Deserialize<'de> for Buffer<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Reference { index, array } = Reference::deserialize(deserializer)?;
        if array != T::ARRAY {
            return Err(D::Error::custom(format!("expected a {}, not a {array}", T::ARRAY)));
        }
        let bytes = INCOMING.with_borrow_mut(|buffers| buffers.get_mut(index).map(std::mem::take));
        Ok(recast(bytes.ok_or_else(|| D::Error::custom("a buffer is missing"))?).into())
    }
}
