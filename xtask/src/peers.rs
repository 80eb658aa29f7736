//! The programs that we measure against, installed on demand outside the tree.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::process::{output, root};

/// A set of peers that can share one installation.
#[derive(Clone, Copy)]
pub(crate) struct Environment {
    folder: &'static str,
    packages: &'static [&'static str],
}

/// Needs `micromamba`.
pub(crate) const R: Environment = Environment {
    folder: "r",
    packages: &[
        "r-gamlss",
        "r-glmnet",
        "r-grpreg",
        "r-jsonlite",
        "r-lme4",
        "r-mgcv",
        "r-qgraph",
        "r-survival",
    ],
};

/// `tetrad-port` is compiled, which needs a C++ compiler and Eigen.
pub(crate) const PYTHON: Environment = Environment {
    folder: "python",
    packages: &[
        "flopsearch==0.3.0",
        "pyhuge==2.0.1",
        "tetrad-port==0.3.1",
        "ondil==0.4.8",
        "pandas",
        "tqdm",
    ],
};

/// `latentcor` ships interpolators that a newer SciPy cannot use.
pub(crate) const LATENTCOR: Environment = Environment {
    folder: "latentcor",
    packages: &["latentcor==0.2.5", "scipy<1.10", "numpy<1.24"],
};

/// `xges` and `adelie` need NumPy 1.
pub(crate) const XGES: Environment = Environment {
    folder: "xges",
    packages: &[
        "xges==0.1.6",
        "numpy<2",
        "numba",
        "adelie==1.1.52",
        "skein-glm==1.0.0",
    ],
};

pub(crate) const IPSS: Environment = Environment {
    folder: "ipss",
    packages: &["ipss==1.1.13"],
};

impl Environment {
    /// A command that runs `xtask/peers/<script>` on one thread.
    pub(crate) fn script(self, script: &str) -> Result<Command> {
        let mut command = Command::new(self.install()?);
        command.arg(root().join("xtask/peers").join(script));
        for threads in ["OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"] {
            command.env(format!("{threads}_NUM_THREADS"), "1");
        }
        // These pin OpenBLAS to an old kernel, which would slow the peer down.
        command
            .env_remove("OPENBLAS_CORETYPE")
            .env_remove("OPENBLAS_L2_SIZE");
        Ok(command)
    }

    /// Installs the packages unless they are there, and returns the interpreter.
    fn install(self) -> Result<PathBuf> {
        let home = env::home_dir().context("there is no home folder to install peers in")?;
        let folder = home.join(".cache/stabsel/peers").join(self.folder);
        let is_r = self.folder == R.folder;
        let interpreter = folder.join(if is_r { "bin/Rscript" } else { "bin/python" });
        let (receipt, wanted) = (folder.join("installed.txt"), self.packages.join("\n"));
        if fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
            return Ok(interpreter);
        }
        eprintln!(
            "installing {} in {}",
            self.packages.join(", "),
            folder.display()
        );
        if is_r {
            let verb = if interpreter.exists() {
                "install"
            } else {
                "create"
            };
            let arguments = [verb, "--yes", "--channel", "conda-forge", "--prefix"];
            output(
                Command::new("micromamba")
                    .args(arguments)
                    .arg(&folder)
                    .args(self.packages),
            )?;
        } else {
            output(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
            // tetrad-port would clone Eigen; this points its build at the system's copy.
            let eigen = "find_package(Eigen3 REQUIRED NO_MODULE GLOBAL)\n";
            fs::write(folder.join("CMakeLists.txt"), eigen)?;
            let cmake = format!("-DFETCHCONTENT_SOURCE_DIR_EIGEN={}", folder.display());
            let mut pip = Command::new(&interpreter);
            output(
                pip.args(["-m", "pip", "install"])
                    .args(self.packages)
                    .env("CMAKE_ARGS", cmake),
            )?;
        }
        if self.folder == PYTHON.folder {
            // Only dagma's neural models need its dependency on PyTorch.
            output(Command::new(&interpreter).args([
                "-m",
                "pip",
                "install",
                "--no-deps",
                "dagma==1.1.1",
            ]))?;
        }
        fs::write(receipt, wanted)?;
        Ok(interpreter)
    }
}
