use ndarray::{Array1, Axis, Slice, array};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const SIZES: [usize; 8] = [0, 1, 2, 5, 9, 17, 50, 131];

fn random(rows: usize, columns: usize) -> Array2<f64> {
    let mut stream = ChaCha8Rng::seed_from_u64((rows * 1000 + columns) as u64);
    Array2::from_shape_simple_fn((rows, columns), || stream.random_range(-1.0..1.0))
}

fn plain_product(a: ArrayView2<'_, f64>, b: ArrayView2<'_, f64>) -> Array2<f64> {
    let entry = |(i, j)| a.row(i).iter().zip(b.column(j)).map(|(a, b)| a * b).sum();
    Array2::from_shape_fn((a.nrows(), b.ncols()), entry)
}

#[track_caller]
fn assert_close(a: &Array2<f64>, b: &Array2<f64>) {
    assert_eq!(a.dim(), b.dim());
    assert!(a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-9));
}

#[test]
fn products_agree_with_plain_loops_in_every_layout() {
    for p in SIZES {
        for n in [0, 1, 37] {
            let (by_rows, by_columns, wide) = (random(n, p), random(p, n), random(n, 2 * p));
            let layouts = [
                by_rows.view(),
                by_columns.t(),
                wide.slice_axis(Axis(1), Slice::new(0, None, -2)),
            ];
            let y = random(n, 3);
            for x in layouts {
                assert_close(&gram(x), &plain_product(x.t(), x));
                assert_close(&cross(x, y.view()), &plain_product(x.t(), y.view()));
                assert_close(&cross(y.view(), x), &plain_product(y.t(), x));
                let single = x.mapv(|entry| entry as f32);
                for found in [
                    single_gram(single.view()),
                    single_product(single.t(), single.view()),
                ] {
                    let errors = found.mapv(f64::from) - gram(x);
                    assert!(errors.iter().all(|error| error.abs() < 1e-4));
                }
            }
        }
    }
}

#[test]
fn a_parallel_gram_product_is_the_same_at_any_thread_count() {
    let x = random(20, 450);
    let with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| par_gram(x.view()))
    };
    assert_eq!(with_threads(1), with_threads(3));
    assert_close(&with_threads(2), &plain_product(x.t(), x.view()));
}

#[test]
fn a_cholesky_factor_rebuilds_solves_and_inverts() {
    for p in SIZES {
        let a = gram(random(2 * p + 3, p).view());
        let factor = Cholesky::new(a.view()).unwrap();
        assert_close(&plain_product(factor.lower(), factor.lower().t()), &a);
        let identity = plain_product(a.view(), factor.inverse().view());
        assert_close(&identity, &Array2::eye(p));
        let x = Array1::from_shape_fn(p, |i| i as f64 - 2.0);
        let mut b = plain_product(a.view(), x.view().insert_axis(Axis(1)));
        factor.solve(b.as_slice_mut().unwrap());
        assert!(b.iter().zip(&x).all(|(b, x)| (b - x).abs() < 1e-9));
        let by_lu = inverse(a.view()).unwrap().log_determinant;
        assert!((factor.log_determinant() - by_lu).abs() < 1e-9);
    }
}

#[test]
fn a_failed_cholesky_names_its_column() {
    for (size, column) in [(3, 0), (3, 2), (20, 13), (200, 150)] {
        for bad in [-1.0, 0.0, f64::NAN] {
            let mut a = Array2::eye(size);
            a[[column, column]] = bad;
            let failure = Cholesky::new(a.view()).unwrap_err();
            assert_eq!(failure, NotPositiveDefinite { column });
        }
    }
}

#[test]
fn a_general_inverse_undoes_its_matrix() {
    for p in SIZES {
        let a = random(p, p);
        let identity = plain_product(a.view(), inverse(a.view()).unwrap().matrix.view());
        assert_close(&identity, &Array2::eye(p));
    }
    let known = inverse(array![[1.0, 2.0], [3.0, 4.0]].view()).unwrap();
    assert!((known.log_determinant - 2_f64.ln()).abs() < 1e-12);
    assert!(inverse(array![[1.0, 2.0], [2.0, 4.0]].view()).is_none());
}

#[test]
fn eigenvectors_rebuild_their_matrix() {
    for p in SIZES {
        let a = &random(p, p) + &random(p, p).t();
        let Eigen { values, vectors } = symmetric_eigen(a.view()).unwrap();
        assert!(values.is_sorted());
        let scaled = &vectors * &Array1::from(values);
        assert_close(&plain_product(scaled.view(), vectors.t()), &a);
    }
    assert!(symmetric_eigen(array![[f64::NAN]].view()).is_none());
}

#[test]
fn weighted_products_agree_with_plain_loops_at_every_shape() {
    for (rows, width) in [1, 7, 8, 515, 1100]
        .into_iter()
        .flat_map(|n| [0, 1, 2, 3, 10].map(|p| (n, p)))
    {
        let (x, y, weights) = (random(width, rows), random(5, rows), random(2, rows));
        let [of_x, of_y] = [&x, &y]
            .map(|all| Vec::from_iter(all.rows().into_iter().filter_map(|row| row.to_slice())));
        let weighted = &x * &weights.row(0);
        for (right, matrix) in [(&of_x, &x), (&of_y, &y)] {
            let found = weighted_products(weights.row(0).to_slice().unwrap(), &of_x, right);
            assert_close(&found, &plain_product(weighted.view(), matrix.t()));
        }
    }
}

#[test]
fn weighted_products_pass_over_rows_without_weight() {
    let x = random(11, 300);
    let columns = Vec::from_iter(x.rows().into_iter().filter_map(|row| row.to_slice()));
    for size in [0.0, 1.5] {
        let weights = ndarray::Array1::from_shape_fn(300, |row| size * f64::from(row % 9 == 4));
        let whole = plain_product((&x * &weights).view(), x.t());
        for first in [0, 5] {
            let found = weighted_products(weights.as_slice().unwrap(), &columns[first..], &columns);
            let expected = whole.slice_axis(ndarray::Axis(0), (first..).into());
            assert_close(&found, &expected.to_owned());
        }
    }
}

#[test]
fn weighted_products_of_a_large_factor_agree_with_plain_loops() {
    let (mut x, weights) = (random(70, 900), random(1, 900));
    for ((j, row), entry) in x.indexed_iter_mut().filter(|of| of.0.0 % 7 != 0) {
        *entry = 3.0 * f64::from(row % 70 == j || row % 67 == j) - 0.1;
    }
    let columns = Vec::from_iter(x.rows().into_iter().filter_map(|row| row.to_slice()));
    let expected = plain_product((&x * &weights.row(0)).view(), x.t());
    for first in [0, 9] {
        let found = weighted_products(
            weights.row(0).to_slice().unwrap(),
            &columns[first..],
            &columns,
        );
        assert_close(
            &found,
            &expected
                .slice_axis(ndarray::Axis(0), (first..).into())
                .to_owned(),
        );
    }
}

#[test]
fn the_panels_of_columns_add_up_to_the_whole_product() {
    for rows in [3, 1500] {
        let (x, y) = (random(rows, 131), random(rows, 3));
        let columns = |matrix: ArrayView2<'_, f64>| {
            let mut columns = crate::Columns::with_capacity(matrix.nrows(), matrix.ncols());
            for column in matrix.columns() {
                columns.push(column.iter().copied());
            }
            columns
        };
        let (all, mut found) = (columns(x.view()), Array2::zeros((131, 3)));
        assert_eq!(all.panels().count(), rows.div_ceil(512));
        for panel in all.panels() {
            let part = columns(y.slice_axis(Axis(0), panel.clone().into()));
            all.add_cross(panel.start, &part, &mut found);
        }
        assert_close(&found, &plain_product(x.t(), y.view()));
    }
}
