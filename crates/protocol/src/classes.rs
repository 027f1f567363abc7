use crate::handles::{self, Handle};
use crate::jobs::{self, Budget, SoFar};
use crate::{Reply, buffer::Buffer, text::Counts};
use latentkit_core::classes::{self as model, Dataset};
use latentkit_core::parallel::with_threads;
use std::sync::Arc;

wire! {
    #[serde(rename_all_fields = "camelCase")]
    pub enum Kind {
        Categorical { levels: Vec<usize> },
        Poisson { columns: usize },
        NegativeBinomial { columns: usize },
        Normal { columns: usize, equal_variances: bool },
        Text { words: usize, given_length: bool },
    }

    pub enum Values {
        /// Levels from 0, with 255 for missing.
        Levels(Vec<Buffer<u8>>),
        /// NaN is missing.
        Numbers(Vec<Buffer<f64>>),
        Words { counts: Counts, missing: Buffer<u8> },
    }

    pub struct Indicators {
        kind: Kind,
        values: Values,
    }

    pub struct Observations {
        indicators: Vec<Indicators>,
        weights: Option<Buffer<f64>>,
        /// The numbers of classes to count free parameters for.
        sizes: Vec<usize>,
    }

    pub struct Prepared {
        dataset: Handle,
        total_weight: f64,
        distinct_rows: usize,
        /// The cost of a pass with one class, in values read.
        work: usize,
        free_parameters: Vec<usize>,
    }

    pub enum Origin {
        Random { classes: usize },
        Shaken(Buffer<f64>),
        Given(Buffer<f64>),
    }

    pub struct RunPlan {
        dataset: Handle,
        origins: Vec<Origin>,
        seed: u32,
        first_stream: u32,
        tolerance: f64,
        max_iterations: usize,
        sparse: bool,
    }

    pub struct Collapse {
        set: usize,
        column: usize,
    }

    pub struct Outcome {
        /// One column per class: the shares, then the rows of each set of indicators.
        parameters: Buffer<f64>,
        log_lik: f64,
        iterations: usize,
        converged: bool,
        collapse: Option<Collapse>,
    }

    pub struct ClassifyRequest {
        dataset: Handle,
        parameters: Buffer<f64>,
        /// Values per row, to be summed within each class.
        values: Vec<Buffer<f64>>,
        /// Other solutions, to be compared with this one.
        rivals: Vec<Buffer<f64>>,
        with_rows: bool,
        threads: usize,
    }

    pub struct RowPosteriors {
        /// The most likely class from 1, or 0 for a row that was left out.
        classes: Buffer<u8>,
        /// One array per class, with NaN for a row that was left out.
        probabilities: Vec<Buffer<f64>>,
    }

    pub struct Classified {
        log_lik: f64,
        entropy: Option<f64>,
        /// For the rows assigned to each class, the sum of their posteriors.
        table: Vec<Vec<f64>>,
        totals: Vec<Vec<f64>>,
        agreements: Vec<f64>,
        rows: Option<RowPosteriors>,
    }

    pub struct SimulateRequest {
        kinds: Vec<Kind>,
        parameters: Buffer<f64>,
        rows: usize,
        seed: u32,
        stream: u32,
    }

    pub struct Simulated {
        /// From 1.
        classes: Buffer<u8>,
        values: Vec<Values>,
    }
}

impl From<Kind> for model::Kind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Categorical { levels } => Self::Categorical { levels },
            Kind::Poisson { columns } => Self::Poisson { columns },
            Kind::NegativeBinomial { columns } => Self::NegativeBinomial { columns },
            Kind::Normal { columns, equal_variances } => Self::Normal { columns, equal_variances },
            Kind::Text { words, given_length } => Self::Text { words, given_length },
        }
    }
}

impl From<Values> for model::Values {
    fn from(values: Values) -> Self {
        match values {
            Values::Levels(columns) => {
                Self::Levels(columns.into_iter().map(Buffer::into_vec).collect())
            }
            Values::Numbers(columns) => {
                Self::Numbers(columns.into_iter().map(Buffer::into_vec).collect())
            }
            Values::Words { counts, missing } => Self::Words {
                counts: counts.into(),
                missing: missing.into_vec().into_iter().map(|flag| flag != 0).collect(),
            },
        }
    }
}

impl From<model::Values> for Values {
    fn from(values: model::Values) -> Self {
        match values {
            model::Values::Levels(columns) => {
                Self::Levels(columns.into_iter().map(Into::into).collect())
            }
            model::Values::Numbers(columns) => {
                Self::Numbers(columns.into_iter().map(Into::into).collect())
            }
            model::Values::Words { counts, missing } => Self::Words {
                counts: counts.into(),
                missing: missing.into_iter().map(u8::from).collect(),
            },
        }
    }
}

impl From<model::Outcome> for Outcome {
    fn from(outcome: model::Outcome) -> Self {
        Self {
            parameters: outcome.parameters.into(),
            log_lik: outcome.log_lik,
            iterations: outcome.iterations,
            converged: outcome.converged,
            collapse: outcome
                .collapse
                .map(|model::Collapse { set, column }| Collapse { set, column }),
        }
    }
}

pub fn prepare(Observations { indicators, weights, sizes }: Observations) -> Reply<Prepared> {
    let set = |Indicators { kind, values }| model::Indicators {
        kind: kind.into(),
        values: values.into(),
    };
    let weights = weights.map(Buffer::into_vec);
    let data = Dataset::new(indicators.into_iter().map(set).collect(), weights.as_deref());
    Ok(Prepared {
        total_weight: data.total_weight(),
        distinct_rows: data.distinct_rows(),
        work: data.work(),
        free_parameters: sizes.iter().map(|&classes| data.free_parameters(classes)).collect(),
        dataset: handles::hold(Arc::new(data)),
    })
}

pub fn start(plan: RunPlan) -> Reply<Handle> {
    let origins = plan.origins.into_iter().map(|origin| match origin {
        Origin::Random { classes } => model::Origin::Random { classes },
        Origin::Shaken(from) => model::Origin::Shaken(from.into_vec()),
        Origin::Given(parameters) => model::Origin::Given(parameters.into_vec()),
    });
    let RunPlan { seed, first_stream, tolerance, max_iterations, sparse, .. } = plan;
    let effort = model::Effort { tolerance, max_iterations, sparse };
    let data = handles::shared::<Dataset>(plan.dataset)?;
    let run = |(origin, stream)| model::run(Arc::clone(&data), origin, seed, stream, effort);
    Ok(jobs::hold(origins.zip(first_stream..).map(run), Arc::default()))
}

pub fn step(budget: Budget) -> Reply<SoFar<Outcome>> {
    jobs::step::<model::Outcome, _>(budget)
}

pub fn classify(request: ClassifyRequest) -> Reply<Classified> {
    let data = handles::shared::<Dataset>(request.dataset)?;
    let classify = |parameters: Buffer<f64>| {
        let parameters = parameters.into_vec();
        with_threads(request.threads, || model::classify(&data, &parameters))
    };
    let found = classify(request.parameters);
    let table = found.table();
    let of_class = |class| found.rows().map(|row| row.map_or(f64::NAN, |row| row[class])).collect();
    let rows = request.with_rows.then(|| RowPosteriors {
        classes: found
            .modal_classes()
            .map(|class| class.map_or(0, |class| class as u8 + 1))
            .collect(),
        probabilities: (0..table.len()).map(of_class).collect(),
    });
    let agreement = |rival| model::adjusted_rand_index(&found, &classify(rival));
    Ok(Classified {
        log_lik: found.log_lik,
        entropy: found.relative_entropy(),
        totals: request.values.into_iter().map(|values| found.totals(&values.into_vec())).collect(),
        agreements: request.rivals.into_iter().map(agreement).collect(),
        table,
        rows,
    })
}

pub fn simulate(
    SimulateRequest { kinds, parameters, rows, seed, stream }: SimulateRequest,
) -> Reply<Simulated> {
    let kinds: Vec<model::Kind> = kinds.into_iter().map(Into::into).collect();
    let (classes, values) = model::simulate(&kinds, &parameters.into_vec(), rows, seed, stream);
    Ok(Simulated {
        classes: classes.into_iter().map(|class| class as u8 + 1).collect(),
        values: values.into_iter().map(Into::into).collect(),
    })
}
