\name{sb_gamlss}
\alias{sb_gamlss}
\alias{SelectBoost_gamlss}
\alias{fastboost_gamlss}
\alias{autoboost_gamlss}
\alias{sb_gamlss_c0_grid}
\alias{tune_sb_gamlss}
\alias{selection_table}
\title{Select terms under the names of SelectBoost.gamlss}
\description{
A script for SelectBoost.gamlss runs with \code{library(stabsel)} in place of that package. These functions
keep a term if its share of the subsamples reaches \code{pi_thr}. New work finds more with the q-values of
\code{\link{stabsel_select}}.

\code{sb_gamlss} selects once. \code{SelectBoost_gamlss} also redraws correlated candidates, and
\code{fastboost_gamlss} does so on fewer and smaller subsamples. \code{sb_gamlss_c0_grid} selects at each c0
of a grid, and \code{autoboost_gamlss} returns the selection of the best. \code{tune_sb_gamlss} compares
configurations.
}
\usage{
sb_gamlss(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
  nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1, base_tau = ~1,
  B = 100, sample_fraction = 0.7, pi_thr = 0.6, k = NULL, direction = NULL,
  pre_standardize = FALSE, use_groups = FALSE, c0 = 0.5, engine = "stepGAIC",
  engine_sigma = NULL, engine_nu = NULL, engine_tau = NULL, grpreg_penalty = NULL,
  sgl_alpha = NULL, df_smooth = NULL, progress = NULL, glmnet_alpha = NULL,
  glmnet_family = NULL, parallel = NULL, workers = NULL, trace = TRUE, corr_func = NULL,
  group_fun = NULL, ...)

SelectBoost_gamlss(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
  nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1, base_tau = ~1,
  B = 100, sample_fraction = 0.7, pi_thr = 0.6, k = NULL, direction = NULL,
  pre_standardize = FALSE, use_groups = TRUE, c0 = 0.5, trace = TRUE, ...)

fastboost_gamlss(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
  nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1, base_tau = ~1,
  B = 30, sample_fraction = 0.6, pi_thr = 0.6, k = NULL, direction = NULL,
  pre_standardize = FALSE, use_groups = TRUE, c0 = 0.5, trace = TRUE, ...)

autoboost_gamlss(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
  nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1, base_tau = ~1,
  c0_grid = seq(0.1, 0.9, by = 0.1), B = 60, sample_fraction = 0.7, pi_thr = 0.6,
  k = NULL, direction = NULL, pre_standardize = FALSE, trace = TRUE, progress = NULL,
  ...)

sb_gamlss_c0_grid(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
  nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1, base_tau = ~1,
  c0_grid = seq(0.1, 0.9, by = 0.1), B = 60, sample_fraction = 0.7, pi_thr = 0.6,
  k = NULL, direction = NULL, pre_standardize = FALSE, trace = TRUE, progress = NULL,
  ...)

tune_sb_gamlss(config_grid, base_args, score_lambda = 0, B_small = 30,
  metric = "stability", K = 3, progress = NULL)

selection_table(x)
}
\arguments{
\item{formula, base_sigma, base_nu, base_tau}{The response, and the terms that are always in.}
\item{data}{See \link{stabsel_data}.}
\item{family}{A family of gamlss.dist, or its name.}
\item{mu_scope, sigma_scope, nu_scope, tau_scope}{Each parameter's candidates.}
\item{B, sample_fraction}{How many subsamples are drawn, and which share of the rows each has.}
\item{pi_thr}{The share of the subsamples from which a term is kept.}
\item{k}{What a degree of freedom costs; 2 gives the AIC. By default the price grows with the number of
candidates, because under the AIC pure noise often yields a stable term.}
\item{direction}{\code{"both"}, \code{"forward"} or \code{"backward"}, for single steps. By default, unless
\code{k} is given, the search overshoots and then prunes.}
\item{pre_standardize}{Report coefficients per standard deviation. The selection is the same, and new rows
need no scaling, so a result has no \code{scaler}.}
\item{use_groups, c0, c0_grid}{Whether candidates that correlate by at least c0 are redrawn, and that bound.}
\item{engine, engine_sigma, engine_nu, engine_tau}{\code{"stepGAIC"}, \code{"glmnet"}, \code{"grpreg"} or
\code{"sgl"}, for stabsel's own stepwise search, lasso, group lasso or sparse group lasso.}
\item{grpreg_penalty}{\code{"grLasso"}, \code{"grMCP"} or \code{"grSCAD"}.}
\item{glmnet_alpha, sgl_alpha}{The lasso's part in the penalty; by default 1 and 0.95. It must be above 0.}
\item{df_smooth, glmnet_family}{Every engine works on the model itself, so these are an error where they
would ask for something else.}
\item{parallel, workers}{\code{"none"} uses one thread, and \code{workers} that many. The result is the same.}
\item{trace, progress}{Whether to show notes, and a progress bar.}
\item{corr_func, group_fun}{Only \code{"cor"}; and \code{group_func_1} for each candidate's neighbours, which is
the default, or \code{group_func_2} for communities. They are known by name, and are not called.}
\item{...}{Other arguments of \code{sb_gamlss} or \code{\link{stabsel_select}}, such as \code{weights}. The
controls of gamlss's fitter are ignored with a message. Anything else is an error.}
\item{config_grid, base_args}{A list of configurations, each a list of arguments of \code{sb_gamlss}; and the
arguments that they share.}
\item{metric, score_lambda, B_small, K}{\code{metric}, \code{score_lambda}, \code{trial_subsamples} and
\code{folds} of \code{\link{stabsel_tune}}.}
\item{x}{A result of \code{sb_gamlss}.}
}
\section{The same arguments elsewhere}{
\code{\link{stabsel_select}} and the command line have other names for these.

\tabular{ll}{
\code{base_sigma}, \code{engine_sigma}, \dots \tab \code{sigma}, \code{sigma_engine}, \dots \cr
\code{B}, \code{sample_fraction}, \code{pi_thr} \tab \code{subsamples}, \code{fraction}, \code{threshold} \cr
\code{pre_standardize}, \code{workers}, \code{group_fun} \tab \code{standardize}, \code{threads}, \code{grouping} \cr
\code{k}, \code{direction} \tab \code{k} and \code{direction} in \code{set} \cr
\code{glmnet_alpha}, \code{sgl_alpha}, \code{grpreg_penalty} \tab \code{alpha} and \code{penalty} in \code{set} \cr
\code{"stepGAIC"}, \code{"glmnet"} \tab \code{"stepwise"}, \code{"lasso"} \cr
\code{"grpreg"}, \code{"sgl"} \tab \code{"group-lasso"}, \code{"sparse-group-lasso"}
}
}
\section{Where results differ}{
The random numbers differ, and so does the method in these ways.

\tabular{ll}{
\strong{Here} \tab \strong{Undone by} \cr
The price of a term grows with the number of candidates \tab \code{k = 2} \cr
Gains are discounted for grouped rows, outliers and a wrong family \tab \code{set = list(robust = FALSE)} \cr
A term counts under the draws only if it is selected without them \tab \code{unpaired = TRUE} \cr
One of some near-duplicates stands in for them all \tab \code{cluster = 1}
}

Parameters are selected together, each by its own scores. \code{pb(x)} is a smooth during the selection,
and an interaction needs its main effects. Units do not matter, groups go by absolute correlations, and
offsets and weights reach every fit. A failed fit is no vote, and a held-out row that a model finds
impossible makes its score \code{-Inf}.
}
\value{
A list of the class \code{sb_gamlss}, with \code{final_fit}, \code{final_formula}, \code{selection}, \code{B},
\code{sample_fraction}, \code{pi_thr} and \code{k}. The selection, which \code{selection_table} returns, has
\code{parameter}, \code{term}, \code{count} and \code{prop}. \code{autoboost_gamlss} adds the attributes
\code{chosen_c0} and \code{confidence_table}.

\code{final_fit} is a \link{stabsel_model}, whose \code{coef} and \code{predict} default to mu and its link,
as in gamlss. It is no \code{gamlss} object; for one, give \code{final_formula} to that package.

A grid has the \code{results} at each c0, their \code{table} and \code{pi_thr}. A tuning has
\code{best_config}, \code{scores} and \code{best_fit}.
}
\seealso{
\code{\link{confidence_table}}
}
\examples{
set.seed(1)
d <- stabsel_simulate("regression", candidates = 6)$data
fit <- sb_gamlss(y ~ 1, d, "NO", mu_scope = ~., sigma_scope = ~., B = 20)
selection_table(fit)
fit$final_formula$mu
}
