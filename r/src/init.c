/* Registers the four functions of crates/r/src/lib.rs with R. */

#include <stdint.h>

#include <Rinternals.h>

SEXP savvy_start__ffi(SEXP request, SEXP tables, SEXP threads);
SEXP savvy_wait__ffi(SEXP run);
SEXP savvy_answer__ffi(SEXP run, SEXP found);
SEXP savvy_stop__ffi(SEXP run);

/* R's errors may not jump over Rust's frames. So savvy returns one, marked in the lowest bit:
   either its own message, or a jump of R's that it caught. */
static SEXP checked(SEXP result) {
    SEXP unmarked = (SEXP)((uintptr_t)result & ~(uintptr_t)1);
    if (unmarked == result) {
        return result;
    }
    if (TYPEOF(unmarked) == CHARSXP) {
        Rf_errorcall(R_NilValue, "%s", CHAR(PROTECT(unmarked)));
    }
    R_ContinueUnwind(unmarked);
}

static SEXP run_start(SEXP request, SEXP tables, SEXP threads) {
    return checked(savvy_start__ffi(request, tables, threads));
}

static SEXP run_wait(SEXP run) { return checked(savvy_wait__ffi(run)); }

static SEXP run_answer(SEXP run, SEXP found) { return checked(savvy_answer__ffi(run, found)); }

static SEXP run_stop(SEXP run) { return checked(savvy_stop__ffi(run)); }

static const R_CallMethodDef ROUTINES[] = {
    {"rust_start", (DL_FUNC)&run_start, 3},
    {"rust_wait", (DL_FUNC)&run_wait, 1},
    {"rust_answer", (DL_FUNC)&run_answer, 2},
    {"rust_stop", (DL_FUNC)&run_stop, 1},
    {NULL, NULL, 0},
};

void R_init_stabsel(DllInfo *library) {
    R_registerRoutines(library, NULL, ROUTINES, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
