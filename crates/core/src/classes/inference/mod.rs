//! Standard errors, tests and checks of a fitted model.

mod bootstrap;
mod coefficients;
mod coordinates;
mod covariance;
mod errors;
mod identification;
mod influence;
mod information;
mod item_responses;
mod outcomes;
mod residuals;
mod sweep;
mod wald;

pub use bootstrap::{Bootstrap, bootstrap_draw};
pub use coefficients::Coefficient;
pub use errors::{Errors, standard_errors};
pub use influence::assignment_influences;
pub use information::Request;
pub use outcomes::{Means, corrected_means};
pub use residuals::{Residual, bivariate_residuals, table_fit};
pub use wald::{chi_squared_tail, wald};
