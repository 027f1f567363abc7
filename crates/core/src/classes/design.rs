//! Every family's log-density is linear in some features of the row. So an E-step is two matrix
//! products, `features · slopes` and `featuresᵀ · posteriors`, whatever the families are.

use super::packing::PackedItems;
use crate::simd::{Dense, Grid, Scale, Sparse};
use serde::{Deserialize, Serialize};

pub enum Matrix {
    Items(PackedItems),
    Sparse(Sparse),
    Dense(Dense),
}

/// Some consecutive features of all rows.
pub struct Part {
    pub features: usize,
    pub matrix: Matrix,
}

impl Part {
    fn table_rows(&self) -> usize {
        match &self.matrix {
            Matrix::Items(items) => items.rows.table_rows(),
            Matrix::Sparse(sparse) => sparse.table_rows(),
            Matrix::Dense(_) => self.features,
        }
    }
}

/// The features of all rows. Feature 0 is the constant 1, and the parts follow.
pub struct Design {
    pub parts: Vec<Part>,
}

/// Something per feature and class, laid out for the kernels. Sums of this form merge by addition.
#[derive(Serialize, Deserialize)]
pub struct Tables {
    constant: Grid,
    parts: Vec<Grid>,
}

impl Tables {
    pub fn add(&mut self, other: &Tables) {
        self.constant.add(&other.constant);
        self.parts.iter_mut().zip(&other.parts).for_each(|(ours, theirs)| ours.add(theirs));
    }
}

impl Design {
    pub fn features(&self) -> usize {
        1 + self.parts.iter().map(|part| part.features).sum::<usize>()
    }

    /// The stored values that one pass reads.
    pub fn entries(&self) -> usize {
        let entries = |part: &Part| match &part.matrix {
            Matrix::Items(items) => items.rows.entries(),
            Matrix::Sparse(sparse) => sparse.entries(),
            Matrix::Dense(dense) => dense.entries(),
        };
        self.parts.iter().map(entries).sum()
    }

    /// A row's features in the sparse parts, with their values.
    pub fn sparse_row(&self, row: usize, mut visit: impl FnMut(usize, f64)) {
        let mut first = 1;
        for part in &self.parts {
            if let Matrix::Sparse(sparse) = &part.matrix {
                sparse.visit_row(row, |feature, value| visit(first + feature, value));
            }
            first += part.features;
        }
    }

    /// The features of a row's answers to items.
    pub fn answers(&self, row: usize, mut visit: impl FnMut(usize)) {
        let mut first = 1;
        for part in &self.parts {
            if let Matrix::Items(items) = &part.matrix {
                items.levels_of(row).for_each(|level| visit(first + level));
            }
            first += part.features;
        }
    }

    /// Lays out a matrix with one row per feature of the parts. Only items can be on the product
    /// scale.
    pub fn tabulate(&self, intercepts: &[f64], slopes: &[f64], scale: Scale) -> Tables {
        let (classes, mut rest) = (intercepts.len(), slopes);
        let mut take = |rows| rest.split_off(..rows * classes).expect("a slope for every feature");
        let mut constant = Grid::zeros(1, classes);
        constant.copy_from(intercepts);
        let table = |part: &Part| match &part.matrix {
            Matrix::Items(items) => items.tabulate(take(part.features), classes, scale),
            _ => {
                let mut table = Grid::zeros(part.table_rows(), classes);
                table.copy_from(take(part.features));
                table
            }
        };
        Tables { parts: self.parts.iter().map(table).collect(), constant }
    }

    /// Fills `scores` with the joint densities of these rows and each class.
    pub fn score(
        &self,
        first_row: usize,
        rows: usize,
        tables: &Tables,
        scale: Scale,
        scores: &mut Grid,
    ) {
        scores.repeat(&tables.constant, rows);
        for (part, table) in self.parts.iter().zip(&tables.parts) {
            match &part.matrix {
                Matrix::Items(items) => items.rows.score(first_row, table, scale, scores),
                Matrix::Sparse(sparse) => sparse.score(first_row, table, scores),
                Matrix::Dense(dense) => dense.score(first_row, table, scores),
            }
        }
    }

    pub fn empty_sums(&self, classes: usize) -> Tables {
        let parts = self.parts.iter().map(|part| Grid::zeros(part.table_rows(), classes)).collect();
        Tables { constant: Grid::zeros(1, classes), parts }
    }

    /// Adds the features of the rows from `first_row` on, times their weight in each class.
    pub fn accumulate(&self, first_row: usize, weights: &Grid, sums: &mut Tables) {
        sums.constant.add_column_sums(weights);
        for (part, sums) in self.parts.iter().zip(&mut sums.parts) {
            match &part.matrix {
                Matrix::Items(items) => items.rows.accumulate(first_row, weights, sums),
                Matrix::Sparse(sparse) => sparse.accumulate(first_row, weights, sums),
                Matrix::Dense(dense) => dense.accumulate(first_row, weights, sums),
            }
        }
    }

    /// The same for chosen rows of a design that has only items.
    pub fn accumulate_items(&self, rows: &[u32], weights: &Grid, sums: &mut Tables) {
        sums.constant.add_column_sums(weights);
        for (part, sums) in self.parts.iter().zip(&mut sums.parts) {
            let Matrix::Items(items) = &part.matrix else { panic!("the part is not of items") };
            items.rows.accumulate_chosen(rows, weights, sums);
        }
    }

    /// The sums as a matrix with one row per feature. The first row holds the class sizes.
    pub fn flatten(&self, sums: &Tables, classes: usize) -> Vec<f64> {
        let mut flat = Vec::with_capacity(self.features() * classes);
        sums.constant.append_to(&mut flat, 1);
        for (part, sums) in self.parts.iter().zip(&sums.parts) {
            match &part.matrix {
                Matrix::Items(items) => items.append_level_sums(sums, classes, &mut flat),
                _ => sums.append_to(&mut flat, part.features),
            }
        }
        flat
    }
}
