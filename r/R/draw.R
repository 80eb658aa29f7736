# A figure is a table of marks, which base graphics and ggplot2 both draw.

# A shape is a "line", "band", "segment", "head" (of an arrow), "point", "ring" or "text". Marks
# with one `key` share a colour, which the legend names. Text lies towards the angle `side`.
marks <- function(shape, x, y, x2 = NA, y2 = NA, panel = "", key = "", label = "", size = 1,
                  dashed = FALSE, side = pi / 2) {
  columns <- mget(names(formals(marks)))
  table_of(lapply(columns, rep_len, length(x)))
}

# Places on an axis for categories. They lie far from any data, so that one scale can serve panels
# of numbers and of categories; the figure's `ticks` name them.
slots <- function(positions) positions - 1e11

# `keys` fixes the order of the colours, and the spans are values that an axis must reach.
figure <- function(..., x = NULL, y = NULL, keys = NULL, ticks = NULL, horizontal = NULL,
                   vertical = NULL, x_span = NULL, y_span = NULL, is_map = FALSE) {
  marks <- rbind(...)
  if (!nrow(marks)) {
    refuse("there is nothing to plot")
  }
  marks$panel <- factor(marks$panel, unique(marks$panel))
  keys <- keys %||% setdiff(marks$key, "")
  palette <- if (length(keys) > 8) grDevices::hcl.colors(length(keys), "Dark 3") else colours
  list(
    marks = marks, x = x, y = y, ticks = ticks, horizontal = horizontal, vertical = vertical,
    x_span = x_span, y_span = y_span, is_map = is_map,
    colours = stats::setNames(palette[seq_along(keys)], keys)[keys %in% marks$key]
  )
}

# Okabe and Ito's, which colour-blind readers can tell apart.
colours <- c(
  "#0072B2", "#D55E00", "#999999", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
)
ink <- "#333333"

ticks_within <- function(figure, limits) {
  ticks <- figure$ticks
  ticks[ticks$at >= min(limits) & ticks$at <= max(limits), ]
}

draw <- function(figure, ncol = NULL, most = 12, ...) {
  panels <- split(figure$marks, figure$marks$panel)
  shown <- min(length(panels), most)
  layout <- if (is.null(ncol)) rev(grDevices::n2mfrow(shown)) else c(ceiling(shown / ncol), ncol)
  # One panel takes its place in the caller's own layout.
  old <- graphics::par(c(list(mar = graphics::par("mar")), if (shown > 1) list(mfrow = layout)))
  on.exit(graphics::par(old))
  for (panel in panels) {
    draw_frame(figure, panel, ...)
    panel$colour <- unname(figure$colours[panel$key])
    panel$colour[is.na(panel$colour)] <- ink
    lapply(split(panel, list(panel$key, factor(panel$shape, shapes)), drop = TRUE), draw_marks)
    keys <- figure$colours[names(figure$colours) %in% panel$key]
    if (length(keys)) {
      graphics::legend(
        "bottomright", names(keys),
        col = keys, pch = 15, bty = "n", cex = 0.8, xpd = NA
      )
    }
  }
}

# From the back to the front.
shapes <- c("band", "line", "segment", "head", "ring", "point", "text")

draw_frame <- function(figure, panel, main = as.character(panel$panel[1]), ...) {
  x <- range(panel$x, panel$x2, figure$x_span, finite = TRUE)
  y <- range(panel$y, panel$y2, figure$y_span, finite = TRUE)
  ticks <- list(ticks_within(figure, x), ticks_within(figure, y))
  is_named <- vapply(ticks, NROW, 0) > 0
  left <- if (is_named[2]) min(1.5 + 0.5 * max(nchar(ticks[[2]]$label)), 12) else 4
  graphics::par(mar = if (figure$is_map) c(1, 2, 2, 2) else c(4, left, 2, 1))
  graphics::plot.new()
  margin <- c(-0.5, 0.5)
  graphics::plot.window(
    x + margin * is_named[1], y + margin * is_named[2],
    asp = if (figure$is_map) 1 else NA
  )
  graphics::title(main, xlab = figure$x, ylab = figure$y, ...)
  graphics::abline(h = figure$horizontal, v = figure$vertical, lty = 3)
  for (side in if (!figure$is_map) 1:2) {
    named <- if (is_named[side]) ticks[[side]]
    graphics::axis(side, named$at, named$label %||% TRUE, las = 1, cex.axis = 0.85)
  }
}

draw_marks <- function(m) {
  switch(m$shape[1],
    band = graphics::polygon(
      c(m$x, rev(m$x)), c(m$y, rev(m$y2)),
      col = grDevices::adjustcolor(m$colour[1], 0.15), border = NA
    ),
    line = graphics::lines(m$x, m$y, col = m$colour, lwd = 1.5),
    segment = graphics::segments(
      m$x, m$y, m$x2, m$y2,
      col = m$colour, lwd = 1.3 * m$size, lty = 1 + m$dashed
    ),
    head = graphics::arrows(
      tip(m$x, m$x2), tip(m$y, m$y2), m$x2, m$y2,
      length = 0.1, angle = 22, col = m$colour, lwd = 1.3 * m$size
    ),
    ring = graphics::points(m$x, m$y, pch = 21, col = m$colour, bg = "white"),
    point = graphics::points(m$x, m$y, pch = 16, col = m$colour, cex = 0.8 * m$size),
    text = Map(
      graphics::text, m$x, m$y, m$label,
      adj = Map(c, across(m), upwards(m)), cex = 0.85, xpd = NA
    )
  )
}

# The justification that sets text off to its side.
across <- function(m) 0.5 - (0.5 + 1 / pmax(nchar(m$label), 1)) * cos(m$side)
upwards <- function(m) 0.5 - 1.3 * sin(m$side)

# Where the stroke that carries an arrowhead starts, so that it does not fill a dashed edge.
tip <- function(from, to) to + (from - to) / 20

as_ggplot <- function(figure) {
  named <- function(at) figure$ticks$label[match(at, figure$ticks$at)]
  scale <- list(
    breaks = function(limits) {
      ticks <- ticks_within(figure, limits)
      if (NROW(ticks)) ticks$at else pretty(limits, 4)
    },
    minor_breaks = NULL,
    labels = function(at) if (any(at %in% figure$ticks$at)) named(at) else format(at, trim = TRUE),
    expand = ggplot2::expansion(0.08)
  )
  colours <- list(values = figure$colours, breaks = names(figure$colours), na.value = ink)
  ggplot2::ggplot(figure$marks) + list(
    if (length(figure$horizontal)) ggplot2::geom_hline(yintercept = figure$horizontal, lty = 3),
    if (length(figure$vertical)) ggplot2::geom_vline(xintercept = figure$vertical, lty = 3),
    lapply(split(figure$marks, factor(figure$marks$shape, shapes), drop = TRUE), ggplot_layer),
    if (length(figure$x_span)) ggplot2::expand_limits(x = figure$x_span),
    if (length(figure$y_span)) ggplot2::expand_limits(y = figure$y_span),
    do.call(ggplot2::scale_x_continuous, scale),
    do.call(ggplot2::scale_y_continuous, scale),
    if (length(figure$colours)) do.call(ggplot2::scale_colour_manual, colours),
    if (any(nzchar(levels(figure$marks$panel)))) ggplot2::facet_wrap("panel", scales = "free"),
    ggplot2::labs(x = figure$x, y = figure$y, colour = NULL),
    if (figure$is_map) ggplot2::coord_equal(clip = "off"),
    if (figure$is_map) ggplot2::theme_void() else ggplot2::theme_minimal()
  )
}

ggplot_layer <- function(m) {
  has_keys <- any(nzchar(m$key))
  # `columns` maps aesthetics to columns of `m`.
  layer <- function(geom, columns, ...) {
    columns <- c(x = "x", group = "key", columns)
    geom(do.call(ggplot2::aes, lapply(columns, as.name)), m, ..., na.rm = TRUE)
  }
  at <- c(y = "y", colour = if (has_keys) "key")
  ends <- c(at, xend = "x2", yend = "y2")
  if (m$shape[1] == "head") {
    m[c("x", "y")] <- list(tip(m$x, m$x2), tip(m$y, m$y2))
  }
  arrow <- ggplot2::arrow(22, ggplot2::unit(0.1, "inches"))
  switch(m$shape[1],
    band = layer(ggplot2::geom_ribbon, c(ymin = "y", ymax = "y2"), alpha = 0.15),
    line = layer(ggplot2::geom_line, at),
    segment = layer(ggplot2::geom_segment, ends, linewidth = m$size / 2, linetype = 1 + m$dashed),
    head = layer(ggplot2::geom_segment, ends, linewidth = m$size / 2, arrow = arrow),
    ring = layer(ggplot2::geom_point, at, shape = 21, fill = "white", size = 2),
    point = layer(ggplot2::geom_point, at, size = 1.5 * m$size),
    text = layer(
      ggplot2::geom_text, c(y = "y", label = "label"),
      hjust = across(m), vjust = upwards(m), size = 3.3
    )
  )
}
