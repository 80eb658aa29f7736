\name{confidence_table}
\alias{confidence_table}
\alias{confidence_functionals}
\alias{plot_sb_gamlss}
\alias{plot_stability_curves}
\alias{effect_plot}
\alias{plot.SelectBoost_gamlss_grid}
\alias{plot.sb_confidence}
\alias{summary.SelectBoost_gamlss}
\title{Confidence and plots under the names of SelectBoost.gamlss}
\description{
A term's curve is its share of the subsamples at each c0. These functions sum the curves up, and draw the
results of \code{\link{sb_gamlss}} and its relatives.
}
\usage{
confidence_table(grid, pi_thr = NULL)

confidence_functionals(x, pi_thr = NULL, q = c(0.5, 0.8, 0.9), weight_fun = NULL,
  conservative = FALSE, B = NULL, method = "trapezoid")

plot_sb_gamlss(x, top = Inf, ...)

plot_stability_curves(grid, terms, parameter = NULL, ncol = 2L)

effect_plot(fit, var, data, what = "mu", grid = 100)

\method{plot}{SelectBoost_gamlss_grid}(x, top = 15, ...)

\method{plot}{sb_confidence}(x, top = 15, label_top = 10, ...)

\method{summary}{SelectBoost_gamlss}(object, prop.level = 0.6, ...)
}
\arguments{
\item{grid}{A result of \code{\link{sb_gamlss_c0_grid}}. In \code{effect_plot}, the number of points.}
\item{x, object, fit}{The result to sum up or draw.}
\item{pi_thr, prop.level}{The share from which a term is stable. \code{NULL} is the grid's own.}
\item{q}{The probabilities of the curve's quantiles.}
\item{weight_fun}{A function of c0, the weight in \code{w_area}.}
\item{conservative}{Replace each share by its 95\% Wilson lower bound.}
\item{B}{Has no effect, because the grid knows its number of subsamples.}
\item{method}{How curves are integrated: \code{"trapezoid"} or \code{"step"}.}
\item{top, label_top}{How many terms to rank, and to label.}
\item{terms, parameter, ncol}{Whose curves to draw, and in how many columns.}
\item{var, data, what}{The parameter \code{what} is drawn along the column \code{var}, with the other columns
of \code{data} at their median or commonest value.}
\item{...}{Passed to \code{\link{title}}.}
}
\value{
\code{confidence_functionals} has a row for each candidate, the best first. Integrals are divided by the
grid's range.

\tabular{ll}{
\code{area}, \code{w_area} \tab The integral of the curve, and its weighted form \cr
\code{area_pos} \tab That of its part above \code{pi_thr} \cr
\code{cover} \tab The share of the grid at which it reaches \code{pi_thr} \cr
\code{sup}, \code{inf}, \code{q50}, \dots \tab Its extremes and quantiles \cr
\code{rank_score} \tab 0.5 \code{area_pos} + 0.3 \code{cover} + 0.2 times the highest quantile \cr
\code{index} \tab 1 less the lowest c0 down to which it stays at 0.95
}

\code{confidence_table} has \code{cover}, and \code{area_pos} under the name \code{conf_index}. It is an
integral, and no mean over the points, so that an uneven grid is weighted evenly.

\code{effect_plot} returns a ggplot if that package is installed, and draws the plot otherwise.
}
\examples{
set.seed(1)
d <- stabsel_simulate("regression", design = "block", candidates = 6)$data
grid <- sb_gamlss_c0_grid(y ~ 1, d, "NO", mu_scope = ~., c0_grid = c(0.3, 0.6, 0.9), B = 10)
confidence_table(grid)
plot(confidence_functionals(grid))
}
