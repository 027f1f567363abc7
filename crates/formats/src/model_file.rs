//! Saved models: safetensors files of 64-bit floats, with a JSON description in their metadata.

use crate::BadFile;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

const METADATA_KEY: &str = "latentkit";

#[derive(Debug, PartialEq)]
pub struct Tensor {
    pub name: String,
    pub shape: Vec<usize>,
    pub values: Vec<f64>,
}

pub fn write(description: String, tensors: &[Tensor]) -> Vec<u8> {
    let views = tensors.iter().map(|Tensor { name, shape, values }| {
        let view = TensorView::new(Dtype::F64, shape.clone(), bytemuck::cast_slice(values));
        (name, view.expect("the shape fits the values"))
    });
    let metadata = [(METADATA_KEY.to_owned(), description)].into_iter().collect();
    safetensors::serialize(views, Some(metadata)).expect("the tensors are valid")
}

pub fn read(bytes: &[u8]) -> Result<(String, Vec<Tensor>), BadFile> {
    try_read(bytes).ok_or_else(|| {
        BadFile::new("This is not a latentkit model, or it is damaged. Give the model.safetensors of a result folder.")
    })
}

fn try_read(bytes: &[u8]) -> Option<(String, Vec<Tensor>)> {
    let description =
        SafeTensors::read_metadata(bytes).ok()?.1.metadata().as_ref()?.get(METADATA_KEY)?.clone();
    let tensors =
        SafeTensors::deserialize(bytes).ok()?.tensors().into_iter().map(|(name, view)| {
            let values = || bytemuck::pod_collect_to_vec(view.data());
            (view.dtype() == Dtype::F64).then(|| Tensor {
                name,
                shape: view.shape().to_vec(),
                values: values(),
            })
        });
    Some((description, tensors.collect::<Option<_>>()?))
}
