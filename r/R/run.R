# Asking Rust, and what a run says as it goes.

# Makes a request of crates/r/src/request.rs, and waits for the reply. `tables` are paths or named
# lists of columns, and `learn` answers for a user's learner.
ask <- function(action, ..., tables = list(), threads = 1, show = NULL, learn = NULL) {
  request <- rapply(list(action = action, ...), enc2utf8, "character", how = "replace")
  run <- .Call(rust_start, request, lapply(tables, source_of), as.integer(threads))
  on.exit(.Call(rust_stop, run))
  repeat {
    news <- .Call(rust_wait, run)
    if (!is.null(news$error)) {
      raise(news$error)
    }
    if (!is.null(show) && !is.null(news$progress)) {
      do.call(show, news$progress)
    }
    if ("done" %in% names(news)) {
      return(news$done)
    }
    if (!is.null(news$asked)) {
      .Call(rust_answer, run, learn(table_of(news$asked$data), news$asked$values))
    }
    # R looks for an interrupt here.
    Sys.sleep(0)
  }
}

# Like `ask`, with the `threads`, `progress` and `quiet` among `given`. It gives the reply's notes
# and warnings as conditions.
attend <- function(given, ...) {
  threads <- given[["threads"]] %||% getOption("stabsel.threads")
  if (!is.null(threads) && !(is_number(threads) && threads %in% 1:4096)) {
    refuse("`threads` cannot be ", deparse1(threads), "; give 1 to 4096")
  }
  quiet <- isTRUE(given[["quiet"]])
  show <- given[["progress"]] %||% (interactive() && !quiet)
  bar <- progress_bar()
  on.exit(bar$clear())
  if (!is.function(show)) {
    show <- if (isTRUE(show)) bar$show
  }
  reply <- ask(..., threads = threads %||% 0, show = show)
  bar$clear()
  lapply(if (!quiet) reply$notes, note)
  lapply(reply$warnings, warn)
  reply
}

running <- c("threads", "progress", "quiet")

# One line of standard error, which a quick run never draws.
progress_bar <- function(delay = 0.5, width = 30) {
  start <- proc.time()[["elapsed"]]
  drawn <- ""
  draw <- function(line) {
    if (line != drawn) {
      cat("\r", formatC(line, width = -nchar(drawn)), "\r", sep = "", file = stderr())
      drawn <<- line
    }
  }
  show <- function(stage, done, total) {
    if (proc.time()[["elapsed"]] - start >= delay) {
      filled <- formatC(strrep("#", width * done / max(total, 1)), width = -width)
      count <- if (total) sprintf("[%s] %d/%d", filled, done, total) else paste("step", done)
      draw(paste(stage, count))
    }
  }
  list(show = show, clear = function() draw(""))
}

raise <- function(error) {
  classes <- c(paste0("stabsel_", error$kinds, "_error"), "stabsel_error")
  path <- if (!is.null(error$path)) table_of(error$path)
  stop(errorCondition(error$message, path = path, class = classes))
}

refuse <- function(..., kind = "usage") {
  raise(list(message = paste0(...), kinds = kind))
}

warn <- function(text) {
  warning(warningCondition(text, class = "stabsel_warning"))
}

note <- function(...) {
  condition <- simpleMessage(paste0(..., "\n"))
  class(condition) <- c("stabsel_note", class(condition))
  message(condition)
}

# Evaluates `expr`, and lets each message or warning through only once.
once_each <- function(expr) {
  said <- character()
  once <- function(restart) {
    function(condition) {
      if (conditionMessage(condition) %in% said) {
        tryInvokeRestart(restart)
      }
      said <<- c(said, conditionMessage(condition))
    }
  }
  withCallingHandlers(expr, warning = once("muffleWarning"), message = once("muffleMessage"))
}

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

is_number <- function(x) is.numeric(x) && length(x) == 1 && is.finite(x)

is_string <- function(x) is.character(x) && length(x) == 1 && is.null(dim(x)) && !is.na(x)

without <- function(x, names) x[!names(x) %in% names]

# `value`, if it is one of the `choices`.
one_of <- function(value, choices, name = deparse1(substitute(value))) {
  if (!(is_string(value) && value %in% choices)) {
    refuse("`", name, "` cannot be ", deparse1(value), "; give one of ", toString(choices))
  }
  value
}
