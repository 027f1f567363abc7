//! The one table of operations. Every back end exports [`call`] and nothing else.

/// Declares types that cross the boundary as JSON, and that TypeScript gets declarations for.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

mod buffer;
mod classes;
mod disk;
mod expansion;
mod files;
mod handles;
mod jobs;
mod pairs;
mod text;
mod topics;
#[cfg(test)]
mod typescript;
mod vectors;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

macro_rules! operations {
    ($($name:literal => $function:path,)*) => {
        fn dispatch(operation: &str, input: &RawValue) -> Result<Box<RawValue>, Failure> {
            match operation {
                $($name => run($function, input),)*
                _ => Err(Failure::internal(format!("unknown operation {operation}"))),
            }
        }

        #[cfg(test)]
        fn describe(declarations: &mut typescript::Declarations) {
            $(declarations.operation($name, $function);)*
        }
    };
}

operations! {
    "trim" => handles::trim,
    "dispose" => handles::dispose,
    "jobs.save" => jobs::save,
    "jobs.restore" => jobs::restore,
    "jobs.answer" => jobs::answer,
    "csv.open" => files::open_csv,
    "csv.feed" => files::feed_csv,
    "csv.take" => files::take_csv,
    "csv.finish" => files::finish_csv,
    "encoding.name" => files::name_encoding,
    "encoding.open" => files::open_guess,
    "encoding.add" => files::add_clues,
    "encoding.decode" => files::decode_files,
    "ldac.read" => files::read_ldac,
    "numbers.parse" => files::parse_numbers,
    "model.write" => files::write_model,
    "model.read" => files::read_model,
    "corpus.open" => text::open_corpus,
    "corpus.add" => text::add_documents,
    "corpus.shelve" => text::shelve,
    "corpus.originals" => text::originals,
    "corpus.forms" => text::forms,
    "corpus.settle" => text::settle,
    "corpus.join" => text::join,
    "corpus.rewrite" => text::rewrite,
    "corpus.prepared" => text::prepared,
    "corpus.tally" => text::tally,
    "corpus.terms" => text::terms,
    "corpus.highest" => text::highest,
    "choice.open" => text::choose,
    "corpus.counts" => text::counts,
    "corpus.sequences" => vectors::sequences,
    "pairs.open" => pairs::open,
    "pairs.add" => pairs::add,
    "pairs.step" => pairs::step,
    "pairs.best" => pairs::best,
    "pairs.hits" => pairs::hits,
    "pairs.measure" => pairs::measure,
    "keywords" => pairs::keywords,
    "classes.prepare" => classes::prepare,
    "classes.start" => classes::start,
    "classes.step" => classes::step,
    "classParts.start" => classes::start_parts,
    "classParts.step" => jobs::step_parts,
    "classes.classify" => classes::classify,
    "classes.order" => classes::order,
    "classes.paths" => classes::paths,
    "classes.simulate" => classes::simulate,
    "errors.start" => classes::inference::start_errors,
    "errors.step" => classes::inference::step_errors,
    "influences.start" => classes::inference::start_influences,
    "influences.step" => classes::inference::step_influences,
    "bootstrap.start" => classes::inference::start_bootstrap,
    "bootstrap.step" => classes::inference::step_bootstrap,
    "inference.tableFit" => classes::inference::table_fit,
    "inference.residuals" => classes::inference::residuals,
    "inference.correctedMeans" => classes::inference::corrected_means,
    "inference.wald" => classes::inference::wald,
    "inference.tail" => classes::inference::tail,
    "topics.prepare" => topics::prepare,
    "topics.open" => topics::open,
    "topics.add" => topics::add,
    "topics.rows" => topics::rows,
    "topics.select" => topics::select,
    "topics.hold" => topics::hold,
    "topics.start" => topics::start,
    "topics.step" => topics::step,
    "topicParts.start" => topics::start_parts,
    "topicParts.step" => jobs::step_parts,
    "coherence.open" => topics::open_coherence,
    "coherence.add" => topics::add_coherence,
    "topics.score" => topics::score,
    "topics.detail" => topics::detail,
    "topics.shares" => topics::shares,
    "affinities.open" => expansion::open_affinities,
    "affinities.step" => expansion::step_affinities,
    "expansion.start" => expansion::start,
    "expansion.step" => expansion::step,
    "vectors.start" => vectors::start,
    "vectors.step" => vectors::step,
    "vectors.hold" => vectors::hold,
    "vectors.coherence" => vectors::coherence,
    "vectors.neighbours" => vectors::neighbours,
}

wire! {
    pub struct Failure {
        message: String,
        line: Option<u32>,
        fault: Fault,
    }

    pub enum Fault {
        Program,
        /// The user's file.
        Input,
        /// The cache could not be written.
        Disk,
    }
}

impl Failure {
    fn internal(message: impl ToString) -> Self {
        Self { message: message.to_string(), line: None, fault: Fault::Program }
    }
}

type Reply<T> = Result<T, Failure>;

fn run<'a, I: Deserialize<'a>, O: Serialize>(
    function: fn(I) -> Reply<O>,
    input: &'a RawValue,
) -> Reply<Box<RawValue>> {
    let output = function(serde_json::from_str(input.get()).map_err(Failure::internal)?)?;
    serde_json::value::to_raw_value(&output).map_err(Failure::internal)
}

/// Takes `[operation, input]` and returns `{"Ok": output}` or `{"Err": failure}`. Typed arrays
/// travel beside the JSON, which refers to them by position.
pub fn call(request: &str, buffers: Vec<Vec<u8>>) -> (String, Vec<Vec<u8>>) {
    buffer::exchanging(buffers, || {
        let reply = std::panic::catch_unwind(|| {
            let (operation, input) = serde_json::from_str(request).map_err(Failure::internal)?;
            dispatch(operation, input)
        });
        let reply = reply.unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            Err(Failure::internal(message.or(panic.downcast_ref().copied()).unwrap_or("panic")))
        });
        serde_json::to_string(&reply).expect("a reply is plain JSON")
    })
}
