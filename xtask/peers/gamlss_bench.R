# Times R's gamlss on one CSV file, and prints the time and the answer as JSON.
#
# Usage: gamlss_bench.R fit DATA.csv FAMILY MU [SIGMA NU TAU]
#        gamlss_bench.R stepwise DATA.csv FAMILY

suppressMessages(library(gamlss))
arguments <- commandArgs(trailingOnly = TRUE)
whole <- read.csv(arguments[2])
family <- arguments[3]

# Stops repeating after ten seconds, as the harness does for stabsel.
best_of_three <- function(work) {
  times <- c()
  while (length(times) < 3 && sum(times) <= 10) {
    start <- Sys.time()
    answer <- work()
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  c(answer, seconds = min(times))
}

fit <- function() {
  formulas <- lapply(arguments[-(1:3)], as.formula)
  names(formulas) <- c("formula", "sigma.formula", "nu.formula", "tau.formula")[seq_along(formulas)]
  settings <- list(family = family, data = quote(whole), n.cyc = 200, trace = FALSE)
  list(deviance = deviance(do.call(gamlss, c(formulas, settings))))
}

# One replicate of SelectBoost.gamlss: steps on AIC for mu, and then for sigma.
stepwise <- function() {
  # stepGAIC looks for the data in the global environment.
  assign("rows", whole[sample(nrow(whole), 0.7 * nrow(whole)), ], globalenv())
  scope <- list(lower = ~1, upper = reformulate(setdiff(names(whole), "y")))
  model <- do.call(gamlss, list(y ~ 1, family = family, data = quote(rows), trace = FALSE))
  terms <- c()
  for (parameter in c("mu", "sigma")) {
    capture.output(model <- stepGAIC(model, scope = scope, what = parameter, trace = 0))
    labels <- attr(terms(formula(model, parameter)), "term.labels")
    terms <- c(terms, sprintf("%s %s", parameter, labels))
  }
  list(terms = I(terms))
}

set.seed(1)
result <- best_of_three(get(arguments[1]))
result$peer <- paste("R gamlss", packageVersion("gamlss"))
cat(jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n")
