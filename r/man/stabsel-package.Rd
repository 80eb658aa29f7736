\name{stabsel-package}
\alias{stabsel-package}
\alias{stabsel}
\title{Stable graph edges and regression terms}
\description{
Finds the edges of a graph, and the terms of a regression, that survive when the data are perturbed.
Start with \code{\link{stabsel_stars}} for a graph, \code{\link{stabsel_select}} for terms, and
\code{\link{stabsel_fit}} for one model. Scripts for SelectBoost.gamlss use \code{\link{sb_gamlss}}.

Each function is a command of the program \command{stabsel}, and gives the same result. Messages name
arguments by that program's flags: \option{--max-false 1} means \code{max_false = 1}.
}
\section{Conditions}{
\describe{
\item{\code{stabsel_usage_error}}{The call is wrong.}
\item{\code{stabsel_data_error}}{The data or a file are at fault.}
\item{\code{stabsel_fit_error}}{The fits failed.}
\item{\code{stabsel_unstable_error}}{No point of a grid passes the cutoff. Its \code{path} lists them.}
\item{\code{stabsel_warning}}{Something to know before relying on a result, which keeps its \code{warnings}.}
\item{\code{stabsel_note}}{A message on what a default decided from the data.}
}
Every error is also a \code{stabsel_error}.
}
\section{Long runs}{
An interactive session shows a progress bar. An interrupt stops a run within a second, and with
\code{checkpoint} the same call then resumes. The option \code{stabsel.threads} limits the threads.
}
\keyword{package}
