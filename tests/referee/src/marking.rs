//! Marks the verdicts, and writes the files that a teacher has asked for.

use crate::cli::Marking;
use crate::rubric::Rubric;
use crate::verdict::{Role, Verdict};
use crate::{plain, report};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

pub(crate) struct Marker<'a> {
    options: &'a Marking,
    rubric: Rubric,
}

pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let file = File::options().create(true).append(true).open(path);
    file.map(drop).with_context(|| path.display().to_string())
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| path.display().to_string())
}

fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| path.display().to_string())
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "json")
}

/// Each team's programs, by the name of its files. A later verdict replaces one of the same role.
pub(crate) fn teams(programs: &[Verdict]) -> BTreeMap<String, Vec<&Verdict>> {
    let mut teams: BTreeMap<_, Vec<&Verdict>> = BTreeMap::new();
    for program in programs {
        let team = teams.entry(plain::file_name(&program.name)).or_default();
        team.retain(|earlier| earlier.role != program.role);
        team.push(program);
    }
    teams
}

impl<'a> Marker<'a> {
    /// It fails now on whatever can be foreseen, so that a mistake doesn't cost a class's results.
    pub(crate) fn new(options: &'a Marking, teams: usize, role: Option<Role>) -> Result<Self> {
        let rubric = Rubric::load(options.rubric.as_deref())?;
        if let Some(role) = role {
            ensure!(rubric.covers(role), "the rubric has no [[{}]] line", role.name());
        }
        options.csv.as_deref().map(check_writable).transpose()?;
        options.reports.as_deref().map(make_folder).transpose()?;
        match &options.gradescope {
            Some(path) if is_json(path) => {
                ensure!(teams == 1, "a results.json is for one team; give --gradescope a folder");
                check_writable(path)?;
            }
            Some(folder) => make_folder(folder)?,
            None => {}
        }
        Ok(Self { options, rubric })
    }

    pub(crate) fn mark(&self, verdict: &mut Verdict) {
        verdict.mark = self.rubric.mark(verdict);
    }

    pub(crate) fn write_files(&self, programs: &[Verdict]) -> Result<()> {
        if let Some(path) = &self.options.csv {
            write(path, &report::csv(programs)?)?;
        }
        for (name, programs) in teams(programs) {
            if let Some(folder) = &self.options.reports {
                write(&folder.join(format!("{name}.txt")), &report::team(&programs))?;
            }
            match &self.options.gradescope {
                Some(path) if is_json(path) => write(path, &report::gradescope(&programs))?,
                Some(folder) => {
                    make_folder(&folder.join(&name))?;
                    write(&folder.join(name).join("results.json"), &report::gradescope(&programs))?;
                }
                None => {}
            }
        }
        Ok(())
    }
}
