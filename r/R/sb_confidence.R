# SelectBoost.gamlss's summaries of the curves along c0, and its plots.

# The rows of a fit's selection that are candidates, with its `c0`.
candidates_at <- function(fit, c0) {
  terms <- fit$final_fit$terms
  is_base <- item_of(fit$selection) %in% item_of(terms[terms$base, ])
  rows <- as.list(fit$selection[!is_base, ])
  table_of(c(rows, list(c0 = rep(c0, sum(!is_base)))))
}

item_of <- function(table) sprintf("%s: %s", table$parameter, table$term)

confidence_functionals <- function(x, pi_thr = NULL, q = c(0.5, 0.8, 0.9), weight_fun = NULL,
                                   conservative = FALSE, B = NULL, method = "trapezoid") {
  if (!inherits(x, "SelectBoost_gamlss_grid")) {
    refuse("this ", class(x)[1], " is not a result of `sb_gamlss_c0_grid`")
  }
  if (!is.null(B) && !identical(as.numeric(B), as.numeric(x$B))) {
    ignore("B", paste("the grid knows its own number of subsamples, which is", x$B))
  }
  integrations <- c(trapezoid = "trapezoid", step = "left-step")
  summary <- functionals_of(
    x$table, x$B, pi_thr %||% x$pi_thr, q, weight_fun %||% function(c0) 1,
    estimate = if (conservative) "wilson-lower" else "proportion",
    integration = integrations[[one_of(method[1], names(integrations), "method")]]
  )
  structure(summary, class = c("sb_confidence", "data.frame"))
}

functionals_of <- function(table, subsamples, threshold, q = NULL, weight = function(c0) 1,
                           estimate = "proportion", integration = "trapezoid") {
  grid <- sort(unique(table$c0))
  items <- table[!duplicated(item_of(table)), c("parameter", "term")]
  # A failed fit has left the denominator.
  fits <- ifelse(table$count > 0, round(table$count / table$prop), subsamples)
  curve <- function(rows) {
    at <- rows[match(grid, table$c0[rows])]
    lapply(at, function(row) if (is.na(row)) c(0, subsamples) else c(table$count[row], fits[row]))
  }
  rows <- split(seq_len(nrow(table)), factor(item_of(table), item_of(items)))
  reply <- ask(
    "functionals",
    c0 = lapply(grid, function(c0) unname(c(c0, weight(c0)))),
    counts = unname(lapply(rows, curve)),
    threshold = threshold, probabilities = as.list(unname(q)),
    estimate = estimate, integration = integration
  )
  names(reply)[startsWith(names(reply), "quantiles")] <- sprintf("q%g", 100 * q)
  best_first <- order(-reply$rank_score, -reply$area)
  table_of(lapply(c(items, reply), `[`, best_first))
}

confidence_table <- function(grid, pi_thr = NULL) indices(confidence_functionals(grid, pi_thr))

indices <- function(functionals) {
  columns <- renamed(as.list(functionals), c(area_pos = "conf_index"))
  columns <- columns[c("parameter", "term", "conf_index", "cover")]
  table_of(lapply(columns, `[`, order(-columns$conf_index)))
}

summary.SelectBoost_gamlss <- function(object, prop.level = 0.6, ...) {
  confidence <- indices(functionals_of(candidates_at(object, 1), object$B, prop.level))
  structure(
    list(selection = object$selection, threshold = prop.level, confidence = confidence),
    class = "summary.SelectBoost_gamlss"
  )
}

print.SelectBoost_gamlss_grid <- function(x, ...) {
  cat("Confidence in each term, over c0 = ", toString(x$c0_grid), ":\n", sep = "")
  print(confidence_table(x), ...)
  invisible(x)
}

draw_selection <- function(selection, threshold, top, ...) {
  key <- ifelse(selection$prop >= threshold, "stable", "unstable")
  figure <- ranking(
    selection$term, selection$prop, selection$parameter, top, "share of the subsamples",
    key = key, rule = threshold, keys = c("stable", "", "unstable")
  )
  draw(figure, ...)
}

plot_sb_gamlss <- function(x, top = Inf, ...) {
  draw_selection(selection_table(x), x$pi_thr, top, ...)
  invisible(x)
}

plot.sb_gamlss <- function(x, ...) plot_sb_gamlss(x, ...)

plot.summary.SelectBoost_gamlss <- function(x, ...) {
  draw_selection(x$selection, x$threshold, Inf, ...)
  invisible(x)
}

side_by_side <- function(left, right, ...) {
  old <- graphics::par(mfrow = 1:2)
  on.exit(graphics::par(old))
  draw(left, ...)
  draw(right, ...)
}

plot.SelectBoost_gamlss_grid <- function(x, top = 15, ...) {
  stable <- as.vector(tapply(x$table$prop >= x$pi_thr, x$table$c0, sum))
  confidence <- confidence_table(x)
  side_by_side(
    figure(
      marks("line", x$c0_grid, stable), marks("point", x$c0_grid, stable),
      x = "c0", y = "stable terms", y_span = 0
    ),
    ranking(item_of(confidence), confidence$conf_index, "", top, "conf_index"),
    ...
  )
  invisible(x)
}

plot.sb_confidence <- function(x, top = 15, label_top = 10, ...) {
  # Terms in one place share a label, which lies towards the middle.
  named <- utils::head(x[x$cover > 0, ], label_top)
  labels <- stats::ave(item_of(named), paste(named$cover, named$area_pos), FUN = toString)
  side <- ifelse(named$cover > 0.5, pi, 0)
  side_by_side(
    figure(
      marks("point", x$cover, x$area_pos, size = 1 + 2 * x$rank_score),
      unique(marks("text", named$cover, named$area_pos, label = labels, side = side)),
      x = "cover", y = "area_pos", x_span = 0:1, y_span = 0
    ),
    ranking(item_of(x), x$rank_score, "", top, "rank_score"),
    ...
  )
  invisible(x)
}

plot_stability_curves <- function(grid, terms, parameter = NULL, ncol = 2L) {
  table <- grid$table[grid$table$parameter %in% (parameter %||% parameters), ]
  lapply(terms, one_of, unique(table$term), "terms")
  table <- table[table$term %in% terms, ]
  draw(stability_figure(table$c0, table$prop, "", item_of(table), grid$pi_thr), ncol)
  invisible(grid)
}

effect_plot <- function(fit, var, data, what = "mu", grid = 100) {
  model <- as_result(if (inherits(fit, "sb_gamlss")) fit$final_fit else fit)
  frame <- Filter(is_column, frame_of(data))
  x <- frame[[one_of(var, names(frame))]]
  is_numeric <- is.numeric(x)
  values <- sort(unique(x))
  if (is_numeric && length(values) > 12) {
    values <- seq(values[1], values[length(values)], length.out = grid)
  }
  rows <- lapply(frame, function(column) rep(usual(column), length(values)))
  rows[[var]] <- values
  y <- unname(predict.stabsel_model(model, rows, what))
  at <- if (is_numeric) values else slots(seq_along(values))
  ticks <- if (!is_numeric) data.frame(at = at, label = as.character(values))
  shape <- if (is_numeric) "line" else "point"
  shown <- figure(marks(shape, at, y), x = var, y = what, ticks = ticks)
  if (requireNamespace("ggplot2", quietly = TRUE)) as_ggplot(shown) else invisible(draw(shown))
}

# A value that occurs: the median of numbers, or else the commonest.
usual <- function(x) {
  x <- sort(x)
  x[if (is.numeric(x)) ceiling(length(x) / 2) else which.max(tabulate(match(x, x)))][1]
}
