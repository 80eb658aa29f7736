//! The families' definitions. A new family is one file here and one line in [`TABLE`].
//!
//! A [`Law`] states its log-density once, as ordinary arithmetic. That records a formula, which is
//! composed with the links, simplified, differentiated twice, and run as SIMD loops over blocks of
//! rows. A mass at 0 or 1 around an existing law is just the line. Once the tests' `members` lists
//! some values of its parameters, they check its density, derivatives, quantiles, censoring,
//! truncation and a fit.
//!
//! The parameterisations are those of Rigby, Stasinopoulos, Heller and De Bastiani (2019).

mod beta;
mod binomial;
mod box_cox;
mod counting;
mod far_tails;
mod gamma;
mod generalised_beta;
mod generalised_gamma;
mod inverse_gaussian;
mod johnson;
mod kernels;
mod location_scale;
mod log_normal;
mod logit_normal;
mod negative_binomial;
mod point_mass;
mod poisson;
mod poisson_inverse_gaussian;
mod power_exponential;
mod sichel;
mod sinh_arcsinh;
mod two_piece;
mod weibull;
mod without_zeros;

use beta::{Beta, InflatedBeta};
use binomial::{BetaBinomial, Binomial};
use box_cox::BoxCox;
pub(super) use far_tails::ln_mass;
use gamma::Gamma;
use generalised_beta::GeneralisedBeta;
use generalised_gamma::GeneralisedGamma;
use inverse_gaussian::InverseGaussian;
use johnson::JohnsonSu;
use kernels::{Gumbel, Logistic, Normal, ReverseGumbel, Student};
use location_scale::LocationScale;
use log_normal::LogNormal;
use logit_normal::LogitNormal;
use negative_binomial::NegativeBinomial;
use numerics::special::normal_tails;
use point_mass::{ones, zeros};
use poisson::Poisson;
use poisson_inverse_gaussian::PoissonInverseGaussian;
use power_exponential::{PowerExponential, Subbotin};
use sichel::Sichel;
use sinh_arcsinh::{SinhArcsinh, TwoTailed};
use two_piece::TwoPiece;
use weibull::Weibull;
use without_zeros::WithoutZeros;

use super::Link::{Identity, Log, Logit};
use super::Parameter::{Nu, Sigma};
use super::parameter::Theta;
use super::start::Residuals;
use super::symbolic::Expr;
use super::{Link, Parameter, Support, Tails};

pub(super) struct Entry {
    pub name: &'static str,
    pub title: &'static str,
    pub law: &'static dyn Law,
    /// The default link of each parameter.
    pub links: &'static [Link],
}

const fn entry(
    name: &'static str,
    title: &'static str,
    law: &'static dyn Law,
    links: &'static [Link],
) -> Entry {
    Entry {
        name,
        title,
        law,
        links,
    }
}

#[rustfmt::skip]
pub(super) static TABLE: &[Entry] = &[
    entry("NO", "normal", &LocationScale(Normal), &[Identity, Log]),
    entry("LO", "logistic", &LocationScale(Logistic), &[Identity, Log]),
    entry("GU", "Gumbel", &LocationScale(Gumbel), &[Identity, Log]),
    entry("RG", "reverse Gumbel", &LocationScale(ReverseGumbel), &[Identity, Log]),
    entry("TF", "Student's t", &LocationScale(Student), &[Identity, Log, Log]),
    entry("PE", "power exponential", &LocationScale(PowerExponential), &[Identity, Log, Log]),
    entry("SHASHo", "sinh-arcsinh", &SinhArcsinh, &[Identity, Log, Identity, Log]),
    entry("JSU", "Johnson's SU", &JohnsonSu, &[Identity, Log, Identity, Log]),
    entry("EXP", "exponential", &Weibull::Exponential, &[Log]),
    entry("GA", "gamma", &Gamma, &[Log, Log]),
    entry("IG", "inverse Gaussian", &InverseGaussian, &[Log, Log]),
    entry("LOGNO", "log-normal", &LogNormal, &[Identity, Log]),
    entry("WEI", "Weibull", &Weibull::General, &[Log, Log]),
    entry("GG", "generalised gamma", &GeneralisedGamma, &[Log, Log, Identity]),
    entry("BCCG", "Box–Cox normal", &BoxCox(Normal), &[Identity, Log, Identity]),
    entry("BCPE", "Box–Cox power exponential", &BoxCox(PowerExponential), &[Identity, Log, Identity, Log]),
    entry("BCT", "Box–Cox t", &BoxCox(Student), &[Identity, Log, Identity, Log]),
    entry("BCCGo", "Box–Cox normal", &BoxCox(Normal), &[Log, Log, Identity]),
    entry("BCPEo", "Box–Cox power exponential", &BoxCox(PowerExponential), &[Log, Log, Identity, Log]),
    entry("BCTo", "Box–Cox t", &BoxCox(Student), &[Log, Log, Identity, Log]),
    entry("BE", "beta", &Beta::Dispersion, &[Logit, Logit]),
    entry("BEINF", "beta with masses at 0 and 1", &InflatedBeta, &[Logit, Logit, Log, Log]),
    entry("ZAGA", "gamma with a mass at 0", &zeros(Gamma, Nu), &[Log, Log, Logit]),
    entry("PO", "Poisson", &Poisson, &[Log]),
    entry("GEOM", "geometric", &NegativeBinomial::Geometric, &[Log]),
    entry("NBI", "negative binomial, type I", &NegativeBinomial::TypeOne, &[Log, Log]),
    entry("NBII", "negative binomial, type II", &NegativeBinomial::TypeTwo, &[Log, Log]),
    entry("PIG", "Poisson–inverse Gaussian", &PoissonInverseGaussian, &[Log, Log]),
    entry("ZIP", "zero-inflated Poisson", &zeros(Poisson, Sigma), &[Log, Logit]),
    entry("ZINBI", "zero-inflated negative binomial", &zeros(NegativeBinomial::TypeOne, Nu), &[Log, Log, Logit]),
    entry("BI", "binomial", &Binomial, &[Logit]),
    entry("BB", "beta-binomial", &BetaBinomial, &[Logit, Log]),
    entry("SHASH", "sinh-arcsinh with two tail weights", &TwoTailed, &[Identity, Log, Log, Log]),
    entry("ST3", "skew t, type 3", &TwoPiece(Student), &[Identity, Log, Log, Log]),
    entry("SEP3", "skew power exponential, type 3", &TwoPiece(Subbotin), &[Identity, Log, Log, Log]),
    entry("WEI3", "Weibull, by its mean", &Weibull::ByMean, &[Log, Log]),
    entry("GB2", "generalised beta, type 2", &GeneralisedBeta, &[Log, Log, Log, Log]),
    entry("LOGITNO", "logit-normal", &LogitNormal, &[Logit, Log]),
    entry("BEZI", "beta with a mass at 0", &zeros(Beta::Precision, Nu), &[Logit, Log, Logit]),
    entry("BEOI", "beta with a mass at 1", &ones(Beta::Precision, Nu), &[Logit, Log, Logit]),
    entry("BEINF0", "beta with odds of 0", &zeros(Beta::Dispersion, Nu).by_odds(), &[Logit, Logit, Log]),
    entry("BEINF1", "beta with odds of 1", &ones(Beta::Dispersion, Nu).by_odds(), &[Logit, Logit, Log]),
    entry("ZAIG", "inverse Gaussian with a mass at 0", &zeros(InverseGaussian, Nu), &[Log, Log, Logit]),
    entry("ZAP", "zero-adjusted Poisson", &zeros(WithoutZeros(Poisson), Sigma), &[Log, Logit]),
    entry("ZANBI", "zero-adjusted negative binomial", &zeros(WithoutZeros(NegativeBinomial::TypeOne), Nu), &[Log, Log, Logit]),
    entry("SICHEL", "Sichel", &Sichel, &[Log, Log, Identity]),
];

/// For each parameter, the expected information about it in one row, or a close approximation.
/// `None` stands for the squared score. These only steer the search and weigh smooths; estimates
/// and standard errors rest on the exact derivatives of the log-density.
pub(super) type Information<'g> = [Option<Expr<'g>>; 4];

/// The mathematics of a family. Parameters are within their ranges, and `y` in the support.
pub(super) trait Law: Sync {
    fn support(&self) -> Support;

    /// Whether 0 has a probability of its own, for a mass to add to.
    fn has_zeros(&self) -> bool {
        self.support().is_discrete()
    }

    /// The parameters that are the chance or the odds of a mass.
    fn masses(&self) -> &[Parameter] {
        &[]
    }

    /// The values that tell of no parameters but the [masses](Self::masses).
    fn set_apart(&self) -> &[f64] {
        &[]
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g>;

    /// ln P(Y = 0), for a law that [has zeros](Self::has_zeros). A formula of its own can keep more
    /// digits where that is nearly 0.
    fn ln_zeros<'g>(&self, theta: Theta<Expr<'g>>) -> Expr<'g> {
        self.log_density(theta.mu.constant(0.0), theta)
    }

    /// ln P(Y ≤ y) and ln P(Y > y), if they have formulas. Censoring and truncation then have exact
    /// derivatives, in place of central differences of [`Self::tails`].
    fn ln_tails<'g>(&self, _y: Expr<'g>, _theta: Theta<Expr<'g>>) -> Option<[Expr<'g>; 2]> {
        None
    }

    /// For a law whose kernel is cut off where the response's range ends: ln of the mass that is left.
    fn ln_uncut<'g>(&self, _theta: Theta<Expr<'g>>) -> Option<Expr<'g>> {
        None
    }

    fn information<'g>(&self, _y: Expr<'g>, _theta: Theta<Expr<'g>>) -> Information<'g> {
        [None; 4]
    }

    /// For a log-density with a cusp at y = μ, which its curvature elsewhere gives no sign of: the
    /// curvature in μ of a parabola that touches it at y and peaks at the cusp. It is 0 in rows
    /// whose cusp is too mild to matter.
    fn cusp_weight<'g>(&self, _y: Expr<'g>, _theta: Theta<Expr<'g>>) -> Option<Expr<'g>> {
        None
    }

    /// P(Y ≤ y) and P(Y > y), leaving out any mass at the upper end of a continuous support.
    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails;

    /// Φ⁻¹(P(Y ≤ y)), if it has a closed form.
    fn normal_score(&self, _y: f64, _theta: Theta<f64>) -> Option<f64> {
        None
    }

    /// The smallest y whose lower tail reaches `p.lower`. Both tails are positive.
    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64;

    fn mean(&self, theta: Theta<f64>) -> f64 {
        theta.mu
    }

    /// Turns the response into what the starting μ is a centre of.
    fn to_scale_of_mu(&self, _y: &mut [f64], _trials: Option<&[f64]>) {}

    /// Starting values for the parameters after μ.
    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64>;
}

/// The mean of a law that has no closed form for it: ∫ Q(Φ(s))·φ(s) ds by the trapezoid rule,
/// over all but 10⁻⁹ of each tail. It is infinite if the integrand has not died away by then.
pub(super) fn integrated_mean(quantile: impl Fn(Tails) -> f64) -> f64 {
    let (mut total, mut size, mut mass, mut last) = (0.0, 0.0, 0.0, 0.0);
    for score in (-15..=15).map(|step| 0.4 * f64::from(step)) {
        let weight = (-0.5 * score * score).exp();
        last = weight * quantile(normal_tails(score));
        total += last;
        size += last.abs();
        mass += weight;
    }
    if last.abs() > 1e-3 * size {
        f64::INFINITY
    } else {
        total / mass
    }
}
