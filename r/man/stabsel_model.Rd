\name{stabsel_model}
\alias{stabsel_model}
\alias{coef.stabsel_model}
\alias{vcov.stabsel_model}
\alias{confint.stabsel_model}
\alias{predict.stabsel_model}
\alias{fitted.stabsel_model}
\alias{residuals.stabsel_model}
\alias{formula.stabsel_model}
\alias{update.stabsel_model}
\alias{logLik.stabsel_model}
\alias{nobs.stabsel_model}
\alias{deviance.stabsel_model}
\title{Methods for a fitted model}
\description{
These work on the results of \code{\link{stabsel_fit}}, and on the refitted model of a selection. So do
\code{logLik}, \code{AIC}, \code{BIC}, \code{deviance}, \code{df.residual}, \code{nobs}, \code{terms} and
\code{weights}. \code{sigma} is each row's own, and \code{model.frame} has the columns that the model reads.
}
\usage{
\method{coef}{stabsel_model}(object, what = NULL, ...)

\method{vcov}{stabsel_model}(object, what = NULL, ...)

\method{confint}{stabsel_model}(object, parm, level = 0.95, what = NULL, ...)

\method{predict}{stabsel_model}(object, newdata = NULL, what = "mu", type = "response",
  centiles = NULL, intervals = NULL, calibrate = NULL, ...)

\method{fitted}{stabsel_model}(object, what = "mu", ...)

\method{residuals}{stabsel_model}(object, type = "quantile", newdata = NULL, ...)

\method{formula}{stabsel_model}(x, what = "mu", ...)

\method{update}{stabsel_model}(object, formula., ..., what = "mu", evaluate = TRUE)
}
\arguments{
\item{object, x}{A result that holds a model.}
\item{what}{\code{"mu"}, \code{"sigma"}, \code{"nu"} or \code{"tau"}. Without it, coefficients are those of
all parameters, and beyond mu have names such as \code{sigma.x}. \code{predict} also takes \code{"mean"},
and \code{"all"} for the table of \code{\link{stabsel_predict}}.}
\item{parm}{The names or positions of some coefficients.}
\item{level}{The confidence level. A selection's intervals allow for the selection, and have only the level 0.95.}
\item{newdata}{New rows. The default is the model's own.}
\item{type}{For \code{predict}, \code{"response"} or \code{"link"}. For \code{residuals}, \code{"quantile"},
which is standard normal under the right model, or \code{"response"}, the response less its mean.}
\item{centiles, intervals, calibrate}{As in \code{\link{stabsel_predict}}. With either of the first two,
\code{predict} returns that function's table.}
\item{formula.}{Changes to the formula of \code{what}. In a selection they change the terms that are always in.}
\item{evaluate}{Whether to run the new call, or to return it.}
\item{...}{For \code{update}, the arguments to change.}
}
\value{
\code{predict}, \code{fitted} and \code{residuals} give a value for every row of the data, which is
\code{NA} where the row lacks what that value needs. \code{nobs} counts the rows that were fitted.

With random terms, the log-likelihood is at their estimated effects, as in gamlss and unlike lme4.
}
\examples{
m <- stabsel_fit(Ozone ~ Temp + Wind, data = airquality, family = "GA", sigma = ~Wind)
coef(m)
confint(m, what = "sigma", level = 0.9)
predict(m, data.frame(Temp = 80, Wind = 10), centiles = c(5, 95))
qqnorm(residuals(m))
BIC(m, update(m, . ~ . - Wind))
}
