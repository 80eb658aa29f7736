# Times R's gamlss on one CSV file, and prints the time and the answer as JSON.
#
# Usage: gamlss_bench.R fit DATA.csv FAMILY MU [SIGMA NU TAU]
#        gamlss_bench.R stepwise DATA.csv FAMILY SUBSAMPLES, a JSON list of lists of rows from 0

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

# Replicates of SelectBoost.gamlss: steps on AIC for mu, and then for sigma. stabsel goes on until
# neither changes, and so does this, but off the clock.
stepwise <- function() {
  scope <- list(lower = ~1, upper = reformulate(setdiff(names(whole), "y")))
  terms_of <- function(model) {
    labels <- function(parameter) attr(terms(formula(model, parameter)), "term.labels")
    sort(c(sprintf("mu %s", labels("mu")), sprintf("sigma %s", labels("sigma"))))
  }
  pass <- function(model) {
    for (parameter in c("mu", "sigma")) {
      capture.output(model <- stepGAIC(model, scope = scope, what = parameter, trace = 0))
    }
    model
  }
  subsamples <- jsonlite::fromJSON(arguments[4], simplifyMatrix = FALSE)
  seconds <- 0
  votes <- c()
  for (subsample in subsamples) {
    # stepGAIC looks for the data in the global environment.
    assign("rows", whole[subsample + 1, ], globalenv())
    settings <- list(y ~ 1, family = family, data = quote(rows), trace = FALSE)
    seconds <- seconds + system.time(model <- pass(do.call(gamlss, settings)))[["elapsed"]]
    repeat {
      found <- terms_of(model)
      model <- pass(model)
      if (identical(found, terms_of(model))) break
    }
    votes <- c(votes, found)
  }
  list(terms = I(names(which(table(votes) >= 0.6 * length(subsamples)))), seconds = seconds)
}

result <- if (arguments[1] == "fit") best_of_three(fit) else stepwise()
result$peer <- paste("R gamlss", packageVersion("gamlss"))
cat(jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n")
