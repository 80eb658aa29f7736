//! What a user gets from a release works outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::packages::{Package, packages, short};
use crate::process::{cargo, output, root, with_r};
use crate::verdict::Verdict;

const COMMAND: &str = "stabsel-cli";

/// R code that fails unless both methods find something.
const BOTH_METHODS: &str = "
    library(stabsel, lib.loc = '.')
    set.seed(1)
    graph <- stabsel_stars(stabsel_simulate('dag', rows = 300, variables = 8)$data)
    data <- stabsel_simulate('regression', rows = 300, candidates = 6)$data
    selection <- stabsel_select(y ~ 1, data, mu_scope = ~., subsamples = 10)
    stopifnot(any(graph$edges$stable), any(selection$terms$stable))";

pub(crate) fn check() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let scratch = Scratch(folder.path());
    let mut published = packages()?;
    published.retain(|package| package.publish.is_none());
    scratch.unpack(&published)?;

    let mut verdict = Verdict::default();
    let mut judge = |what: &str, outcome: Result<()>| match outcome {
        Ok(()) => verdict.check(true, what),
        Err(error) => verdict.check(false, format!("{what}: {error:#}")),
    };
    let url = format!("file://{}", root().display());
    let from_git = ["--git", &url, COMMAND];
    judge("the command from git", scratch.install("git", &from_git));
    for package in &published {
        let name = &package.name;
        if name == COMMAND {
            let path = scratch.source(package).display().to_string();
            let installed = scratch.install("packaged", &["--path", &path]);
            judge("the command from the packages", installed);
        } else {
            judge(&format!("{name} alone"), scratch.use_alone(package));
        }
    }
    let from_git = format!("remotes::install_git('{url}', subdir = 'r', dependencies = FALSE)");
    judge("the R package from git", scratch.install_r(&from_git));
    let from_archive = format!(
        "tools::Rcmd(c('build', shQuote('{}')))
        install.packages(Sys.glob('*.tar.gz'), repos = NULL)",
        root().join("r").display()
    );
    judge(
        "the R package from its archive",
        scratch.install_r(&from_archive),
    );
    verdict.close()
}

/// A folder outside the checkout.
struct Scratch<'a>(&'a Path);

impl Scratch<'_> {
    /// Gives `command` one profile and one target folder for all projects, so that they share what
    /// is built with the same features. Without optimisation, the build is several times shorter.
    fn sharing(&self, mut command: Command, folder: &Path) -> Command {
        command.current_dir(folder);
        command
            .env("CARGO_TARGET_DIR", self.0.join("target"))
            .envs([
                ("STABSEL_PROFILE", "dev"),
                ("CARGO_INCREMENTAL", "0"),
                ("CARGO_PROFILE_DEV_OPT_LEVEL", "0"),
                ("CARGO_PROFILE_DEV_DEBUG", "false"),
                ("CARGO_PROFILE_DEV_DEBUG_ASSERTIONS", "false"),
                ("CARGO_PROFILE_DEV_OVERFLOW_CHECKS", "false"),
            ]);
        command
    }

    fn cargo(&self, folder: &Path) -> Command {
        self.sharing(cargo(), folder)
    }

    fn source(&self, Package { name, version, .. }: &Package) -> PathBuf {
        self.0.join(format!("target/package/{name}-{version}"))
    }

    /// Packages the crates and unpacks them, to stand in for the registry's within this folder.
    fn unpack(&self, packages: &[Package]) -> Result<()> {
        let named = packages.iter().flat_map(|p| ["--package", &p.name]);
        output(
            self.cargo(root())
                .args(["package", "--no-verify"])
                .args(named),
        )?;
        let mut patches = "[patch.crates-io]\n".to_owned();
        for package in packages {
            let (name, source) = (&package.name, self.source(package));
            let mut tar = Command::new("tar");
            tar.arg("-xzf").arg(source.with_added_extension("crate"));
            output(tar.current_dir(self.0.join("target/package")))?;
            patches += &format!("{name}.path = '{}'\n", source.display());
        }
        write(&self.0.join(".cargo/config.toml"), &patches)
    }

    /// Installs the command from `source` under the folder `name`, and runs both methods with it.
    fn install(&self, name: &str, source: &[&str]) -> Result<()> {
        let home = self.0.join(name);
        let mut cargo = self.cargo(self.0);
        output(
            cargo
                .args(["install", "--debug", "--root", name])
                .args(source),
        )?;
        let stabsel = |line: &str| {
            let mut command = Command::new(home.join("bin/stabsel"));
            output(command.args(line.split(' ')).current_dir(&home))
        };
        stabsel("simulate dag --rows 300 --variables 8 --out graph.csv")?;
        stabsel("simulate regression --rows 300 --candidates 6 --out terms.csv")?;
        for (line, finding) in [
            ("stars graph.csv --report graph.html", "-->"),
            ("select terms.csv --response y --subsamples 10", "Kept"),
        ] {
            let text = stabsel(line)?;
            ensure!(text.contains(finding), "`{line}` found nothing:\n{text}");
        }
        Ok(())
    }

    /// Runs the R code `install` with an empty library, and then both methods.
    fn install_r(&self, install: &str) -> Result<()> {
        // It lies apart, where the patches of `unpack` do not reach the package's lock file.
        let library = tempfile::tempdir()?;
        for code in [install, BOTH_METHODS] {
            let mut r = self.sharing(with_r("Rscript"), library.path());
            output(r.env("R_LIBS", library.path()).args(["-e", code]))?;
        }
        Ok(())
    }

    /// Builds a project that depends on `package` alone, and then runs the package's opening
    /// example in it. What else the example names are development dependencies, which lend no
    /// features to the first build.
    fn use_alone(&self, package: &Package) -> Result<()> {
        let Package { name, version, .. } = package;
        let library = short(name).replace('-', "_");
        let example = opening_example(&fs::read_to_string(
            self.source(package).join("src/lib.rs"),
        )?)?;
        let mut manifest = format!(
            "[package]\nname = 'uses-{name}'\nedition = '2024'\n\n[workspace]\n\n\
             [dependencies]\n{library} = {{ package = '{name}', version = '{version}' }}\n\n\
             [dev-dependencies]\n"
        );
        for other in &package.dependencies {
            let (name, version) = (&other.name, &other.req);
            let key = other.rename.as_ref().unwrap_or(name).replace('-', "_");
            // The facade re-exports what its example needs.
            if library != "stabsel" && example.contains(&format!("{key}::")) {
                manifest += &format!("{key} = {{ package = '{name}', version = '{version}' }}\n");
            }
        }
        let project = self.0.join(format!("uses-{name}"));
        write(&project.join("Cargo.toml"), &manifest)?;
        write(
            &project.join("src/lib.rs"),
            &format!("pub use {library};\n"),
        )?;
        write(&project.join("examples/opening.rs"), &example)?;
        output(self.cargo(&project).arg("build"))?;
        output(self.cargo(&project).args(["run", "--example", "opening"]))?;
        Ok(())
    }
}

/// The first example in a crate's documentation, as a program.
fn opening_example(source: &str) -> Result<String> {
    let example = source.split("//! ```").nth(1);
    let lines = example.context("it opens with no example")?.lines();
    let code = lines.map(|line| line.trim_start_matches("//!").trim_start_matches(" # "));
    let code = Vec::from_iter(code).join("\n");
    Ok(format!(
        "fn main() -> impl std::process::Termination {{{code}\n}}\n"
    ))
}

fn write(path: &Path, contents: &str) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file lies in a folder")?)?;
    Ok(fs::write(path, contents)?)
}
