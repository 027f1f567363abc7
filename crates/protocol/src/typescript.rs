//! Writes the TypeScript declarations of the operations, and checks that the committed ones agree.

use crate::Reply;
use crate::buffer::{Buffer, Element};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ts/engine/generated/protocol.ts");

impl<T: Element> TS for Buffer<T> {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(_: &Config) -> String {
        T::ARRAY.to_owned()
    }

    fn inline(config: &Config) -> String {
        Self::name(config)
    }
}

#[derive(Default)]
pub struct Declarations {
    config: Config,
    types: BTreeMap<String, String>,
    operations: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let text =
                format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.types.insert(T::ident(&self.config), text);
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

impl Declarations {
    pub fn operation<I: TS + 'static, O: TS + 'static>(
        &mut self,
        name: &str,
        _: fn(I) -> Reply<O>,
    ) {
        self.visit::<I>();
        self.visit::<O>();
        let (input, output) = (I::name(&self.config), O::name(&self.config));
        self.operations += &format!("  \"{name}\": {{ input: {input}; output: {output} }};\n");
    }
}

#[test]
fn committed_declarations_are_current() {
    let mut declarations = Declarations::default();
    declarations.visit::<crate::Failure>();
    crate::describe(&mut declarations);
    let types = Vec::from_iter(declarations.types.into_values()).join("\n");
    let text = format!(
        "// Generated from crates/protocol by `UPDATE_PROTOCOL=1 cargo test`. Do not edit.\n\n\
         {types}\nexport interface Operations {{\n{}}}\n",
        declarations.operations
    );
    if std::env::var_os("UPDATE_PROTOCOL").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    let committed = std::fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    assert!(
        committed == text,
        "the declarations are out of date: run UPDATE_PROTOCOL=1 cargo test"
    );
}
