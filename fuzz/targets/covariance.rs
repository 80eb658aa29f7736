//! Any text is a covariance matrix, a table or an error, either way round.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for opening in [&b""[..], b"/covariance\n20\n"] {
        for transpose in [false, true] {
            let options = dataset::ReadOptions {
                transpose,
                ..Default::default()
            };
            let _ = dataset::read_from(&[opening, bytes].concat()[..], &options);
        }
    }
});
