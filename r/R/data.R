# From R's data to the columns that Rust copies, and back.

# A path, or a named list of columns of one length.
frame_of <- function(data) {
  if (is_string(data)) {
    return(path.expand(data))
  }
  if (is.matrix(data)) {
    names <- colnames(data) %||% sprintf("X%d", seq_len(ncol(data)))
    data <- unclass(data)
    return(stats::setNames(lapply(seq_along(names), function(j) data[, j]), names))
  }
  if (!is.null(data) && !(is.list(data) && length(names(data)) == length(data))) {
    refuse(
      "the data cannot be of the class ", class(data)[1], "; ",
      "give a data frame, a matrix, a named list of columns or a path",
      kind = "data"
    )
  }
  if (!is.data.frame(data) && length(unique(vapply(data, NROW, 0))) > 1) {
    refuse("the columns differ in length; give each a value for every row", kind = "data")
  }
  lapply(as.list(data), identity)
}

# NA if it has no columns.
rows_of <- function(frame) if (length(frame)) NROW(frame[[1]]) else NA

# The names of the rows, unless they are only numbers from 1.
row_names_of <- function(data) {
  if (!is.data.frame(data) || .row_names_info(data) > 0) rownames(data)
}

source_of <- function(frame) {
  if (is_string(frame)) {
    return(enc2utf8(frame))
  }
  stats::setNames(lapply(frame, cells_of), utf8(names(frame) %||% character()))
}

# Numbers, a factor, or codes with levels in no order. NULL is an error if the job uses the column.
cells_of <- function(x) {
  if (is.factor(x)) {
    structure(x, levels = utf8(levels(x)))
  } else if (inherits(x, "integer64") && all(abs(x) < 2^53, na.rm = TRUE)) {
    as.double(x)
  } else if (inherits(x, c("integer64", "POSIXlt"))) {
    labels_of(as.character(x))
  } else if (!is_column(x)) {
    NULL
  } else if (is.numeric(x) || inherits(x, "difftime")) {
    x
  } else {
    labels_of(x)
  }
}

is_column <- function(x) {
  typeof(x) %in% c("double", "integer", "character", "logical") && NCOL(x) == 1
}

is_date <- function(x) inherits(x, c("Date", "POSIXt"))

labels_of <- function(x) {
  levels <- unique(x)
  levels <- levels[!is.na(levels)]
  structure(match(x, levels), levels = utf8(as.character(levels)))
}

utf8 <- function(text) {
  text <- enc2utf8(text)
  if (!all(validUTF8(text))) {
    refuse(
      encodeString(text[!validUTF8(text)][1], quote = "\""),
      " is not valid text; read the data again in their own encoding",
      kind = "data"
    )
  }
  text
}

# Unlike `list2DF`, it takes a matrix as a column.
table_of <- function(columns) {
  rows <- if (length(columns)) NROW(columns[[1]]) else 0L
  structure(columns, row.names = .set_row_names(rows), class = "data.frame")
}
