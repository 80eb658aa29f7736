# What each plot of a result shows. `draw.R` has the two ways to draw it.

plot.stabsel_result <- function(x, type = NULL, top = 20, ...) {
  draw(figure_of(x, type, top), ...)
  invisible(x)
}

autoplot_result <- function(object, type = NULL, top = 20, ...) {
  as_ggplot(figure_of(object, type, top))
}

figure_of <- function(x, type, top) {
  tables <- about(x, "contents")$tables
  offered <- c(
    graph = "edges" %in% tables,
    path = "path" %in% tables,
    terms = "terms" %in% tables && !all(x$terms$base),
    curves = "curves" %in% tables,
    effects = "effects" %in% tables && nrow(x$effects) > 0,
    worm = inherits(x, "stabsel_model")
  )
  types <- names(which(offered))
  switch(one_of(type %||% types[1], types, "type"),
    graph = graph_figure(x),
    path = path_figure(x),
    terms = terms_figure(x$terms, top),
    curves = curves_figure(x, top),
    effects = effects_figure(x$effects),
    worm = worm_figure(x$model$residuals$worm)
  )
}

graph_figure <- function(x) {
  nodes <- x$graph$nodes
  edges <- x$edges
  places <- matrix(about(x, "positions"), ncol = 2, byrow = TRUE)
  from <- places[match(edges$from, nodes), , drop = FALSE]
  to <- places[match(edges$to, nodes), , drop = FALSE]
  # An edge stops short of its nodes, so that its marks show.
  inset <- (to - from) / sqrt(rowSums((to - from)^2)) * max(diff(range(places)) / 50, 5)
  sign <- ifelse(is.na(edges$weight), "unsigned", ifelse(edges$weight < 0, "negative", "positive"))
  head <- ifelse(edges$direction_stable %in% FALSE, "direction in doubt", sign)
  strokes <- function(shape, from, to, key = sign) {
    marks(
      shape, from[, 1], from[, 2],
      x2 = to[, 1], y2 = to[, 2], key = key,
      size = 0.7 + 2 * ifelse(is.na(edges$strength), 0.3, edges$strength),
      dashed = edges$stable %in% FALSE
    )
  }
  ends <- list(from + inset, to - inset)
  leaving <- atan2(c(inset[, 2], -inset[, 2]), c(inset[, 1], -inset[, 1]))
  sides <- vapply(split(leaving, factor(c(edges$from, edges$to), nodes)), widest_gap, 0)
  figure(
    strokes("segment", ends[[1]], ends[[2]]),
    strokes("head", ends[[1]], ends[[2]], head)[endsWith(edges$kind, ">"), ],
    strokes("head", ends[[2]], ends[[1]], head)[startsWith(edges$kind, "<"), ],
    strokes("ring", ends[[1]], ends[[2]])[startsWith(edges$kind, "o"), ],
    strokes("ring", ends[[2]], ends[[1]])[endsWith(edges$kind, "o"), ],
    marks("point", places[, 1], places[, 2], size = 1.4),
    marks("text", places[, 1], places[, 2], label = nodes, side = sides),
    keys = c("positive", "negative", "direction in doubt", "unsigned"),
    is_map = TRUE
  )
}

# The angle that is furthest from all these.
widest_gap <- function(angles) {
  angles <- sort(if (length(angles)) angles else -pi / 2)
  gaps <- diff(c(angles, angles[1] + 2 * pi))
  (angles + gaps / 2)[which.max(gaps)]
}

path_figure <- function(x) {
  path <- x$path
  selected <- x$selected
  chosen <- Reduce(`&`, Map(`==`, path[names(selected)], selected))
  panel <- function(measure) {
    rbind(
      marks("line", path$mean_edges, path[[measure]], panel = measure),
      marks("point", path$mean_edges, path[[measure]], panel = measure),
      marks("point", path$mean_edges, path[[measure]], panel = measure, key = "chosen", size = 2)[
        chosen,
      ]
    )
  }
  figure(panel("score"), panel("instability"), x = "mean number of edges")
}

terms_figure <- function(terms, top) {
  terms <- terms[!terms$base, ]
  terms <- terms[order(!(terms$stable | terms$stand_in), -terms$proportion), ]
  key <- ifelse(terms$stable, "kept", ifelse(terms$stand_in, "stand-in", "not kept"))
  ranking(
    terms$term, terms$proportion, terms$parameter, top, "share of the subsamples",
    key = key, keys = c("kept", "stand-in", "not kept")
  )
}

# The first `top` labels of each panel, each with a stroke as long as its value.
ranking <- function(label, value, panel, top, x, key = "", rule = NULL, ...) {
  rows <- marks("segment", rep(0, length(value)), 0, x2 = value, panel = panel, key = key)
  rows$label <- label
  rank <- stats::ave(seq_along(label), rows$panel, FUN = seq_along)
  rows <- rows[rank <= top, ]
  rows <- rows[order(match(rows$panel, parameters)), ]
  rows$y <- rows$y2 <- slots(rev(seq_len(nrow(rows))))
  ends <- marks("point", rows$x2, rows$y, panel = rows$panel, key = rows$key, size = 1.4)
  ticks <- data.frame(at = rows$y, label = rows$label)
  figure(rows, ends, x = x, ticks = ticks, vertical = rule, x_span = 0:1, ...)
}

curves_figure <- function(x, top) {
  label <- function(table) {
    if (is.null(table[["term"]])) paste(table$from, "-", table$to) else table$term
  }
  curves <- x$curves
  confidence <- x$confidence
  best <- utils::head(paste(confidence[["parameter"]], label(confidence)), min(top, 8))
  curves <- curves[paste(curves[["parameter"]], label(curves)) %in% best, ]
  stability_figure(curves$c0, curves$proportion, label(curves), curves[["parameter"]] %||% "")
}

stability_figure <- function(c0, proportion, key, panel, rule = NULL) {
  figure(
    marks("line", c0, proportion, key = key, panel = panel),
    marks("point", c0, proportion, key = key, panel = panel),
    x = "c0", y = "share of the subsamples", horizontal = rule, y_span = 0:1
  )
}

effects_figure <- function(effects) {
  panel <- paste0(effects$parameter, ": ", effects$column)
  panel <- ifelse(is.na(effects$by), panel, paste(panel, "by", effects$by))
  is_level <- is.na(effects$value)
  x <- ifelse(is_level, slots(seq_along(panel)), effects$value)
  key <- ifelse(is_level | is.na(effects$level), "", effects$level)
  figure(
    marks(
      ifelse(is_level, "segment", "band"), x, effects$lower,
      x2 = x, y2 = effects$upper, panel = panel, key = key
    ),
    marks(ifelse(is_level, "point", "line"), x, effects$estimate, panel = panel, key = key),
    y = "partial effect", ticks = data.frame(at = x, label = effects$level)[is_level, ]
  )
}

worm_figure <- function(worm) {
  column <- function(name) vapply(worm, `[[`, 0, name)
  figure(
    marks("band", column("expected"), -column("band"), y2 = column("band")),
    marks("point", column("expected"), column("deviation")),
    x = "normal quantile", y = "deviation of the residual", horizontal = 0
  )
}
