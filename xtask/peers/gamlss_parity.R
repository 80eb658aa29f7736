# Answers the questions in a JSON file with R's gamlss, as JSON on standard
# output. The fields are those of `Question` and `Answer` in the file
# peer.rs under xtask/src/parity/gamlss.
suppressMessages({
  library(gamlss)
  library(splines)
})

rows <- NULL

# In gamlss.dist 6.1, dPO(0, mu) and its relatives use only the first mu, which
# spoils ZAP and ZANBI. These copies give every row its own.
recycling <- function(density) {
  force(density)
  function(x, mu = 1, ...) {
    density(rep_len(x, max(length(x), length(mu))), mu = mu, ...)
  }
}
for (name in c("dPO", "dNBI", "pPO", "pNBI")) {
  assignInNamespace(name, recycling(get(name)), "gamlss.dist")
}

# Calls a family's density ("d") or quantile function ("q").
evaluate <- function(prefix, family, at, values, trials, ...) {
  bd <- if (!is.null(trials)) list(bd = trials)
  arguments <- c(list(at), lapply(values, unlist), bd, list(...))
  do.call(paste0(prefix, family), arguments)
}

# gen.likelihood evaluates the call again, so the call must name its data as a
# global variable.
fit <- function(question) {
  formulas <- lapply(question$formulas, as.formula, env = globalenv())
  names(formulas) <- sub("^mu\\.", "", paste0(names(formulas), ".formula"))
  links <- setNames(question$links, paste0(names(question$links), ".link"))
  do.call("gamlss", c(formulas, list(
    family = as.call(c(as.name(question$family), links)),
    data = quote(rows),
    control = gamlss.control(c.crit = 1e-5, n.cyc = 100, trace = FALSE),
    i.control = glim.control(cyc = 5)
  ), if (!is.null(question$weights)) list(weights = as.name(question$weights))))
}

# gamlss's cycles can stop short of the optimum, so optim finishes the search on
# gamlss's own likelihood. The standard errors are computed as in vcov, but
# with a finer step.
describe <- function(model, question, trials) {
  start <- lapply(model$parameters, function(name) coef(model, name))
  owner <- rep(model$parameters, lengths(start))
  likelihood <- gen.likelihood(model)
  best <- optim(
    unlist(start), likelihood,
    method = "BFGS", control = list(reltol = 1e-12)
  )
  steps <- list(ndeps = rep(1e-4, length(owner)))
  information <- optimHess(best$par, likelihood, control = steps)

  first <- seq_len(question$centile_rows)
  value <- function(name) {
    field <- function(suffix) model[[paste(name, suffix, sep = ".")]]
    eta <- drop(field("x") %*% best$par[owner == name]) + field("offset")
    gamlss.dist::make.link.gamlss(question$links[[name]])$linkinv(eta[first])
  }
  values <- sapply(model$parameters, value, simplify = FALSE)
  centile <- function(percent) {
    at <- rep(percent / 100, length(first))
    evaluate("q", question$family, at, values, trials[first])
  }
  list(
    deviance = min(deviance(model), 2 * best$value),
    df = model$df.fit,
    names = I(names(best$par)),
    estimates = I(unname(best$par)),
    std_errors = I(unname(sqrt(abs(diag(solve(information)))))),
    centiles = I(unlist(lapply(question$percents, centile)))
  )
}

answer <- function(question) {
  rows <<- read.csv(question$data, stringsAsFactors = TRUE)
  response <- eval(as.formula(question$formulas$mu)[[2]], rows)
  trials <- if (is.matrix(response)) {
    rowSums(response)
  } else if (question$family == "BI") {
    rep(1, nrow(rows))
  }
  y <- if (is.matrix(response)) response[, 1] else response
  weights <- if (is.null(question$weights)) 1 else rows[[question$weights]]
  log_density <- evaluate(
    "d", question$family, y, question$fitted, trials,
    log = TRUE
  )
  list(
    deviance_at_ours = -2 * sum(weights * log_density),
    fit = if (question$refit) describe(fit(question), question, trials)
  )
}

questions <- jsonlite::read_json(commandArgs(trailingOnly = TRUE)[1])
# Some of gamlss's functions print whatever `trace` says.
invisible(capture.output(answers <- lapply(questions, answer)))
cat(jsonlite::toJSON(answers, auto_unbox = TRUE, digits = NA, null = "null"))
