//! What each audience needs around the assignment: gradeline itself, scripts, and where they go.

use regex::bytes::Regex;

use super::bundle::Bundle;
use super::{Audience, Request, setup};
use crate::error::{Context, Result};

const GITHUB_WORKFLOW: &str = ".github/workflows/gradeline.yml";
const GITLAB_PIPELINE: &str = ".gitlab-ci.yml";

pub fn surround(assignment: Bundle, request: &Request, notices: &mut Vec<String>) -> Result<Bundle> {
    let mut pack = gradeline(request, notices)?;
    match request.audience {
        Audience::Students => {
            pack.merge(assignment);
            let install = if request.repository.is_some() { "bash install.sh" } else { "chmod +x gradeline" };
            pack.add_text("CHECKING.md", &include_str!("scripts/CHECKING.md").replace("INSTALL", install));
        }
        Audience::Github | Audience::Gitlab => {
            pack.merge(assignment);
            pack.add_text("setup.sh", &setup::script());
            // Git on Windows would otherwise change the line endings of scripts and data.
            pack.add_text(".gitattributes", "* -text\n");
            pack = pack.inside(".gradeline");
            match request.audience {
                Audience::Github => pack.add_text(GITHUB_WORKFLOW, include_str!("scripts/github.yml")),
                _ => pack.add_text(GITLAB_PIPELINE, include_str!("scripts/gitlab.yml")),
            }
        }
        Audience::Gradescope => {
            pack.merge(assignment.inside("assignment"));
            pack.add_text("setup.sh", &setup::script());
            pack.add_text("run_autograder", include_str!("scripts/run_autograder"));
        }
        Audience::Slurm => {
            pack.merge(assignment.inside("assignment"));
            let shards = [("default_shards", &*request.shards.to_string())];
            pack.add_text("submit.sh", &with_values(include_str!("scripts/submit.sh"), &shards));
            pack.add_text("grade.sbatch", include_str!("scripts/grade.sbatch"));
            pack.add_text("merge.sbatch", include_str!("scripts/merge.sbatch"));
        }
    }
    Ok(pack)
}

/// Both hosts run the same `.gradeline`, so one repository can serve both.
pub fn other_pipeline(audience: Audience) -> Option<&'static str> {
    match audience {
        Audience::Github => Some(GITLAB_PIPELINE),
        Audience::Gitlab => Some(GITHUB_WORKFLOW),
        _ => None,
    }
}

/// This very executable, or a script that builds one.
fn gradeline(request: &Request, notices: &mut Vec<String>) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    if let Some(url) = request.repository {
        let values = [
            ("url", url),
            ("revision", request.revision.unwrap_or("")),
            ("rust", env!("CARGO_PKG_RUST_VERSION")),
        ];
        bundle.add_text("install.sh", &with_values(include_str!("scripts/install.sh"), &values));
        return Ok(bundle);
    }
    let executable = std::env::current_exe()
        .and_then(std::fs::read)
        .or_internal("cannot read gradeline's own executable")?;
    notices.extend(unfit(&executable, std::env::consts::ARCH, request.audience));
    bundle.add("gradeline", executable, true);
    Ok(bundle)
}

/// Says so if an executable built here will not start on the host's machines.
fn unfit(executable: &[u8], processor: &str, audience: Audience) -> Option<String> {
    let (host, glibc) = match audience {
        Audience::Gradescope => ("Gradescope's Ubuntu 22.04", 35),
        Audience::Github => ("GitHub's Ubuntu 24.04", 39),
        Audience::Gitlab => ("Debian 13 on GitLab", 41),
        Audience::Students | Audience::Slurm => return None,
    };
    let versions = Regex::new(r"\x00GLIBC_2\.([0-9]+)").unwrap();
    let minor = |found: regex::bytes::Captures| str::from_utf8(&found[1]).ok()?.parse::<u32>().ok();
    let why = match versions.captures_iter(executable).filter_map(minor).max() {
        _ if processor != "x86_64" => format!("is built for {processor}, and {host} is x86_64"),
        Some(needed) if needed > glibc => format!("needs glibc 2.{needed}, and {host} has 2.{glibc}"),
        _ => return None,
    };
    Some(format!("warning: this gradeline {why}; pack with --install-from to have it built there"))
}

/// Sets variables that the script assigns `''`.
fn with_values(script: &str, values: &[(&str, &str)]) -> String {
    let mut rest = script;
    let mut filled = String::new();
    for (name, value) in values {
        let (before, after) =
            rest.split_once(&format!("{name}=''")).expect("the script assigns these in this order");
        filled += &format!("{before}{name}='{}'", value.replace('\'', r"'\''"));
        rest = after;
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_executable_that_the_host_cannot_start_is_pointed_out() {
        let executable = b"\0GLIBC_2.2.5\0GLIBC_2.39\0GLIBC_2.4\0";
        let warning = unfit(executable, "x86_64", Audience::Gradescope).unwrap();
        assert!(warning.contains("needs glibc 2.39, and Gradescope's Ubuntu 22.04 has 2.35"), "{warning}");
        assert_eq!(unfit(executable, "x86_64", Audience::Github), None);
        assert!(unfit(executable, "aarch64", Audience::Github).unwrap().contains("built for aarch64"));
    }
}
