# From the arguments of SelectBoost.gamlss to ours.

sb_names <- c(
  base_sigma = "sigma", base_nu = "nu", base_tau = "tau",
  B = "subsamples", sample_fraction = "fraction", pi_thr = "threshold",
  pre_standardize = "standardize", workers = "threads",
  engine_sigma = "sigma_engine", engine_nu = "nu_engine", engine_tau = "tau_engine"
)

sb_engines <- c(
  stepGAIC = "stepwise", glmnet = "lasso", grpreg = "group-lasso", sgl = "sparse-group-lasso"
)

# Each engine's own arguments, as the keys of `set`.
sb_settings <- c(
  direction = "stepwise.direction", glmnet_alpha = "lasso.alpha",
  grpreg_penalty = "group-lasso.penalty", sgl_alpha = "sparse-group-lasso.alpha"
)

# These steer how R's gamlss reaches an optimum, and not which one.
sb_controls <- c("control", "i.control", "method", "n.cyc", "c.crit")

sb_others <- c(
  "k", "use_groups", "df_smooth", "glmnet_family", "parallel", "trace", "corr_func", "group_fun"
)

# The arguments of `stabsel_select` for those of `sb_gamlss`.
sb_options <- function(given) {
  known <- c(names(sb_names), names(sb_settings), sb_controls, sb_others)
  for (name in setdiff(names(given), c(known, names(formals(stabsel_boost))))) {
    refuse("stabsel cannot honour the argument `", name, "`; leave it out")
  }
  if (!any(paste0(parameters, "_scope") %in% names(given))) {
    refuse("there are no candidates; give `mu_scope`, such as `~ x1 + x2`")
  }
  lapply(intersect(sb_controls, names(given)), ignore, "stabsel has a fitter of its own")
  options <- without(renamed(given, sb_names), known)
  options[vapply(options, is_constant_formula, NA) & names(options) %in% parameters[-1]] <- NULL
  options$quiet <- given[["quiet"]] %||% isFALSE(given[["trace"]])
  options$progress <- given[["progress"]] %||% !options$quiet && interactive()
  if (identical(given[["parallel"]], "none")) {
    options$threads <- 1
  }
  with_draws(with_engines(options, given), given)
}

is_constant_formula <- function(x) inherits(x, "formula") && identical(x[[2]], 1)

ignore <- function(name, why) note("`", name, "` has no effect: ", why)

with_engines <- function(options, given) {
  named <- intersect(c("engine", paste0(parameters, "_engine")), names(options))
  options[named] <- lapply(named, function(name) {
    sb_engines[[one_of(options[[name]][1], names(sb_engines), "engine")]]
  })
  used <- c(options[["engine"]] %||% "stepwise", unlist(options[named]))
  settings <- given[intersect(names(sb_settings), names(given))]
  if (!is.null(settings[["grpreg_penalty"]])) {
    penalties <- c(grLasso = "lasso", grMCP = "mcp", grSCAD = "scad")
    name <- one_of(settings$grpreg_penalty[1], names(penalties), "grpreg_penalty")
    settings$grpreg_penalty <- penalties[[name]]
  }
  is_used <- sub("[.].*", "", sb_settings[names(settings)]) %in% used
  lapply(names(settings)[!is_used], ignore, "its engine is not in use")
  options$set <- c(options[["set"]], renamed(settings[is_used], sb_settings), k = given[["k"]])
  check_proxies(given, used)
  options
}

# These two choose stand-ins for the model, where stabsel's engines take the model itself.
check_proxies <- function(given, used) {
  if (!is.null(given[["df_smooth"]])) {
    calls <- unlist(lapply(given[paste0(parameters, "_scope")], all.names))
    if (any(endsWith(used, "group-lasso")) && any(c("pb", "cs") %in% calls)) {
      refuse("a smooth chooses its own smoothness; leave out `df_smooth`, or write bs(x, df = 6)")
    }
    ignore("df_smooth", "no grouped engine selects a smooth")
  }
  if (!is.null(given[["glmnet_family"]])) {
    same <- glm_families[given$glmnet_family[1]] == family_of(given[["family"]] %||% "NO")$name
    if ("lasso" %in% used && !isTRUE(same)) {
      refuse("every engine uses the likelihood of `family`; leave out `glmnet_family`")
    }
    ignore("glmnet_family", "every engine uses the likelihood of `family`")
  }
}

with_draws <- function(options, given) {
  if (isFALSE(given[["use_groups"]])) {
    lapply(intersect(c("corr_func", "group_fun"), names(given)), ignore, "`use_groups` is FALSE")
    return(without(options, "c0"))
  }
  correlation <- given[["corr_func"]] %||% "cor"
  if (!identical(correlation, "cor") && !identical(correlation, stats::cor)) {
    refuse("`corr_func` can only be \"cor\"; for ranks, give `correlation = \"spearman\"`")
  }
  if (!is.null(given[["group_fun"]])) {
    groupings <- c(group_func_1 = "neighbours", group_func_2 = "communities")
    name <- utils::tail(all.names(given$group_fun), 1)
    options$grouping <- groupings[[one_of(name, names(groupings), "group_fun")]]
  }
  options
}
