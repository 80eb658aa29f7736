\name{stabsel_data}
\alias{stabsel_data}
\title{Data and formulas}
\description{
Data are a data frame, a tibble, a matrix, a named list of columns, or the path of a text file or a
workbook. They are screened like a file: row numbers, identifiers and dates are left out with a note,
unless the call names them. A matrix without names has the columns \code{X1}, \code{X2}, and so on.
}
\section{Columns}{
\describe{
\item{Factors}{Keep the order of their levels, so the first that occurs is the reference. Ordered
factors have treatment contrasts too.}
\item{Text and logical values}{Are categories, in alphabetical order.}
\item{Dates and times}{Count days and seconds where a formula names them, as in \code{\link{lm}}.}
\item{Matrices}{Stand for their columns where a formula names them. As the response, a matrix holds successes
and failures, or is a \code{Surv}.}
\item{Lists}{Are an error, if the job uses them.}
}
}
\section{Formulas}{
A formula has R's operators, \code{.}, \code{I}, \code{offset}, the usual functions of numbers and
factors, and these terms. None of them needs its package.

\tabular{ll}{
\code{poly}, \code{bs}, \code{ns} \tab Polynomials and splines \cr
\code{pb}, \code{pbm}, \code{pbc}, \code{cs} \tab Penalised, monotone, cyclic and cubic smooths, with \code{by} \cr
\code{random(g)}, \code{(1 | g)}, \code{(x | g)} \tab Random intercepts and slopes \cr
\code{cbind(successes, failures)}, \code{Surv(time, event)} \tab Binomial and censored responses
}

Any other function, such as one of your own, is evaluated by R, and again in new rows. A variable that
is not in the data comes from the formula's environment: one with a value for each row becomes a column,
which new rows must have, and any other is written into the formula. With a path as \code{data}, formulas
can use only the file's columns.
}
\examples{
degree <- 2
per_tonne <- function(x, weight) x / (0.4536 * weight)
m <- stabsel_fit(mpg ~ poly(wt, degree) + per_tonne(hp, wt), data = mtcars)
predict(m, data.frame(wt = 3, hp = 110))
}
