# From a call's arguments to the options of a job.

parameters <- c("mu", "sigma", "nu", "tau")
formula_options <- c(parameters, paste0(parameters, "_scope"))

# The options that name a column with a role, which `lm` too would look for in the data.
roles <- c("weights", "group", "strata")

# The arguments that are not NULL, by name, of the function whose environment is `frame`.
arguments_of <- function(frame, caller) {
  names <- ls(frame, sorted = FALSE)
  symbols <- lapply(names, as.name)
  written <- eval(call("substitute", as.call(c(quote(list), symbols))), frame)[-1]
  if (exists("...", frame, inherits = FALSE)) {
    dots <- as.list(substitute(list(...), frame))[-1]
    if (sum(nzchar(names(dots))) < length(dots)) {
      refuse("an argument has no name; name all but the first few")
    }
    names <- c(names, names(dots))
    symbols <- c(symbols, lapply(sprintf("..%d", seq_along(dots)), as.name))
    written <- c(as.list(written), dots)
  }
  written <- stats::setNames(as.list(written), names)
  names(symbols) <- names
  given <- !vapply(written, is.null, NA)

  # `group_fun` is known by its name alone, since its package need not be installed.
  plain <- given & !names %in% c(roles, "group_fun")
  values <- data_second(lapply(symbols[plain], eval, frame))
  values$group_fun <- written[["group_fun"]]
  for (role in intersect(roles, names[given])) {
    in_data <- role_of(written[[role]], values[["data"]], caller)
    values[[role]] <- in_data %||% eval(symbols[[role]], frame)
  }
  for (name in intersect(c("formula", formula_options), names(values))) {
    if (is_string(values[[name]])) {
      values[[name]] <- stats::as.formula(values[[name]], caller)
    }
  }
  if (is.function(values[["learner"]])) {
    attr(values$learner, "name") <- function_name(written[["learner"]])
  }
  values[vapply(values, is.null, NA)] <- NULL
  values
}

# A pipe puts the data where the formula goes.
data_second <- function(values) {
  if (is.data.frame(values[["formula"]]) || is.matrix(values[["formula"]])) {
    values <- structure(renamed(values, c(formula = "data", data = "formula")), swapped = TRUE)
  }
  values
}

renamed <- function(x, new) {
  is_old <- names(x) %in% names(new)
  names(x)[is_old] <- new[names(x)[is_old]]
  x
}

# The name of a column, or the value of an expression in columns; otherwise NULL.
role_of <- function(expr, data, caller) {
  columns <- if (is.matrix(data)) colnames(data) else names(data)
  if (is.name(expr) && as.character(expr) %in% columns) {
    as.character(expr)
  } else if (any(all.vars(expr) %in% columns) && !is_extraction(expr)) {
    eval(expr, frame_of(data), caller)
  }
}

function_name <- function(expr) {
  is_named <- is.name(expr) || is.call(expr) && identical(expr[[1]], quote(`::`))
  if (is_named) deparse1(expr) else "function"
}

# Spells the options that R writes in its own way as the command line does.
plain_options <- function(options) {
  if (!is.null(options[["family"]])) {
    family <- family_of(options[["family"]])
    options$family <- family$name
    links <- as.list(options[["link"]])
    options$link <- c(links, without(family$links, names(links)))
  }
  if (is.numeric(options[["truncate"]])) {
    ends <- options[["truncate"]]
    options$truncate <- paste(ifelse(is.finite(ends), sprintf("%.17g", ends), ""), collapse = ":")
  }
  if (is.character(options[["knowledge"]])) {
    options$knowledge <- path.expand(paste(options[["knowledge"]], collapse = "\n"))
  }
  # `seq` gives 0.30000000000000004, and c0 is part of the key of the random numbers.
  if (is.numeric(options[["c0_grid"]])) {
    options$c0_grid <- round(options[["c0_grid"]], 12)
  }
  # Only a list's names mean anything.
  is_map <- names(options) %in% c("set", "grid", "try", "link")
  options[!is_map] <- lapply(options[!is_map], unname)
  options[is_map] <- lapply(options[is_map], lapply, unname)
  options
}

# The name and the links of a family of gamlss.dist or stats.
family_of <- function(family) {
  if (is.function(family)) {
    family <- family()
  }
  if (inherits(family, "gamlss.family")) {
    own <- names(family$parameters)
    links <- stats::setNames(unclass(family)[paste0(own, ".link")], own)
    return(list(name = family$family[1], links = links))
  }
  if (inherits(family, "family")) {
    name <- one_of(family$family, names(glm_families), "family")
    return(list(name = glm_families[[name]], links = list(mu = family$link)))
  }
  list(name = family, links = list())
}

glm_families <- c(
  gaussian = "NO", binomial = "BI", poisson = "PO", Gamma = "GA", inverse.gaussian = "IG"
)

draw_seed <- function() sample.int(.Machine$integer.max, 1)
