# Running a job whole, again, in shards, or from shards.

analyse <- function(command, given, call) {
  options <- without(given, c("data", "formula", "checkpoint", "shard", running))
  if (!is.null(given[["formula"]])) {
    if (!is.null(given[["mu"]])) {
      refuse("`formula` and `mu` are one argument; give only one of them")
    }
    options$mu <- given[["formula"]]
  }
  # A run in pieces needs the same seed in each.
  is_whole <- is.null(given[["checkpoint"]]) && is.null(given[["shard"]])
  if (command != "fit" && is_whole) {
    options$seed <- options[["seed"]] %||% draw_seed()
  }
  own <- own_learner(options)
  options[names(own$options)] <- own$options
  job <- resolved(options, frame_of(given[["data"]]))
  of <- list(options = c(plain_options(job$options), command = command), shard = given[["shard"]])
  execute(list(job = of), job, given, own, with_formula(call, given))
}

# `job` has the `frame` and its `recipe`.
execute <- function(of, job, given, own, call) {
  if (!is.null(own)) {
    # R calls the function one subsample at a time anyway, and a fixed order obeys `set.seed`.
    given$threads <- 1
  }
  reply <- once_each(attend(
    given, "analyse",
    of = of,
    checkpoint = if (!is.null(given[["checkpoint"]])) path.expand(given[["checkpoint"]]),
    learner = own$declared,
    tables = list(job$frame),
    learn = own$learn
  ))
  result_of(reply, call, job, row_names_of(given[["data"]]))
}

# The call with its formula and its data under those names, for `update`.
with_formula <- function(call, given) {
  if (isTRUE(attr(given, "swapped"))) {
    call <- renamed(call, c(formula = "data", data = "formula"))
  }
  renamed(call, c(mu = "formula"))
}

stabsel_rerun <- function(result, data, seed = NULL, threads = NULL, progress = NULL,
                          quiet = FALSE) {
  result <- as_result(result)
  recipe <- held(result, "recipe")
  job <- list(frame = following(recipe, data, are_new = FALSE), recipe = recipe)
  of <- list(result = list(json = held(result, "json"), seed = seed))
  execute(of, job, mget(c("data", running)), NULL, match.call())
}

stabsel_merge <- function(data, shards, learner = NULL, set = NULL, grid = NULL, threads = NULL,
                          progress = NULL, quiet = FALSE) {
  given <- arguments_of(environment(), parent.frame())
  shards <- if (inherits(shards, "stabsel_shard")) list(shards) else as.list(shards)
  opened <- lapply(shards, function(shard) if (is_string(shard)) stabsel_load(shard) else shard)
  if (!length(opened) || !all(vapply(opened, inherits, NA, "stabsel_shard"))) {
    refuse("`shards` takes a list of what calls with `shard` returned, or their files")
  }
  named <- function(shard, opened) {
    list(if (is_string(shard)) shard else paste("shard", opened$name), opened$json)
  }
  recipe <- opened[[1]]$recipe
  job <- list(frame = following(recipe, data, are_new = FALSE), recipe = recipe)
  of <- list(shards = unname(Map(named, shards, opened)))
  execute(of, job, given, own_learner(given), match.call())
}
