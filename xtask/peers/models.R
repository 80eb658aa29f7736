# Fits random terms, censored responses and smoothers with the package that is
# known for each.
#
# Usage: models.R answer QUESTIONS.json
#        models.R time PEER FAMILY MU SIGMA DATA.csv
#
# The answers are those of xtask/src/parity/gamlss/structured.rs; mu is on
# the scale of its link.

suppressMessages({
  library(gamlss)
  library(survival)
})

rows <- NULL

# Each peer fits a question's model to the global `rows`, and returns a function
# that describes it.
peers <- list(
  gamlss = function(question) {
    sigma <- as.formula(if (nzchar(question$sigma)) question$sigma else "~ 1")
    model <- do.call("gamlss", list(
      as.formula(question$mu), sigma,
      family = question$family, data = quote(rows), n.cyc = 100, trace = FALSE
    ))
    function() {
      spread <- function(name) {
        unlist(lapply(model[[paste0(name, ".coefSmo")]], `[[`, "sigb"))
      }
      spreads <- if (grepl("random", question$mu)) {
        c(spread("mu"), spread("sigma"))
      }
      list(
        deviance = deviance(model),
        df = model$df.fit,
        mu = model$mu.lp,
        std_devs = I(c(numeric(), spreads))
      )
    }
  },
  lme4 = function(question) {
    model <- lme4::lmer(as.formula(question$mu), rows)
    function() {
      parts <- as.data.frame(lme4::VarCorr(model))
      list(
        mu = fitted(model),
        std_devs = parts$sdcor[is.na(parts$var2)],
        std_errors = I(sqrt(diag(as.matrix(vcov(model)))))
      )
    }
  },
  survreg = function(question) {
    laws <- c(
      WEI = "weibull", LOGNO = "lognormal", EXP = "exponential",
      NO = "gaussian", LO = "logistic"
    )
    law <- laws[[question$family]]
    model <- survreg(as.formula(question$mu), rows, dist = law)
    function() {
      list(
        deviance = -2 * model$loglik[2],
        df = model$df,
        mu = model$linear.predictors,
        std_errors = sqrt(diag(model$var))
      )
    }
  },
  mgcv = function(question) {
    # A smooth by a factor needs its main effect spelt out; one by a number
    # holds its own.
    translate <- function(text) {
      by_factor <- "pb\\((\\w+), by = factor\\((\\w+)\\)\\)"
      text <- gsub(by_factor, "\\2 + pb(\\1, by = \\2)", text)
      spline <- sprintf("s(\\1, bs = 'ps', k = %d)", mgcv_basis)
      text <- gsub("pb\\(([^)]*)\\)", spline, text)
      as.formula(gsub("random\\((\\w+)\\)", "s(\\1, bs = 're')", text))
    }
    model <- if (nzchar(question$sigma)) {
      formulas <- list(translate(question$mu), translate(question$sigma))
      mgcv::gam(formulas, data = rows, family = mgcv::gaulss(b = 0))
    } else {
      mgcv::gam(translate(question$mu), data = rows, method = "REML")
    }
    function() {
      scale <- if (nzchar(question$sigma)) 0 else 1
      list(
        deviance = -2 * c(logLik(model)),
        df = sum(model$edf) + scale,
        mu = as.matrix(fitted(model))[, 1]
      )
    }
  }
)

# The size of pb's own basis.
mgcv_basis <- 23

read_rows <- function(path) {
  rows <- read.csv(path)
  groupings <- intersect(names(rows), c("g", "h", "sex"))
  rows[groupings] <- lapply(rows[groupings], factor)
  rows
}

answer <- function(question) {
  rows <<- read_rows(question$data)
  described <- peers[[question$peer]](question)()
  described$mu <- unname(c(described$mu))
  described
}

# Stops repeating after ten seconds, as the harness does for stabsel.
best_of_three <- function(question) {
  rows <<- read_rows(question$data)
  package <- if (question$peer == "survreg") "survival" else question$peer
  loadNamespace(package)
  times <- c()
  while (length(times) < 3 && sum(times) <= 10) {
    took <- system.time(describe <- peers[[question$peer]](question))
    times <- c(times, took[["elapsed"]])
  }
  list(
    peer = paste("R", package, packageVersion(package)),
    seconds = min(times),
    mu = unname(c(describe()$mu))
  )
}

arguments <- commandArgs(trailingOnly = TRUE)
invisible(capture.output(
  result <- if (arguments[1] == "answer") {
    lapply(jsonlite::read_json(arguments[2]), answer)
  } else {
    fields <- c("peer", "family", "mu", "sigma", "data")
    best_of_three(setNames(as.list(arguments[-1]), fields))
  }
))
cat(jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n")
