//! Says in one line what is wrong with a command line.

use clap::Command;
use clap::error::{ContextKind, ContextValue, Error, ErrorKind};
use std::error::Error as _;

pub(crate) fn explain(error: &Error, command: &Command) -> String {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (argument, value) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
    // clap takes any word too many for a subcommand.
    let word = part(ContextKind::InvalidSubcommand);
    if command.find_subcommand(&word).is_some() {
        return format!("'{word}' must come first");
    } else if error.get(ContextKind::InvalidSubcommand).is_some() {
        return format!("unexpected argument '{word}'; a name or path with spaces needs quotes");
    }
    match error.kind() {
        _ if let Some(cause) = error.source() => {
            format!("invalid value '{value}' for '{argument}': {cause}")
        }
        ErrorKind::InvalidValue if value.is_empty() => format!("'{argument}' needs a value"),
        ErrorKind::InvalidValue => {
            let choices = part(ContextKind::ValidValue);
            format!("invalid value '{value}' for '{argument}': give one of {choices}")
        }
        ErrorKind::ArgumentConflict => match conflicting(error) {
            other if other == argument => format!("'{argument}' is given twice"),
            other if other.is_empty() => format!("'{argument}' cannot be used with the others"),
            other => format!("'{argument}' cannot be used with '{other}'"),
        },
        ErrorKind::MissingRequiredArgument => format!("it also needs {argument}"),
        ErrorKind::UnknownArgument => unknown(&argument, &part(ContextKind::SuggestedArg), command),
        ErrorKind::InvalidUtf8 => "an argument is not valid UTF-8".into(),
        kind => format!("{kind}: {argument}"),
    }
}

/// For a conflict with a group, clap lists all of the group's flags. This finds one that was typed.
fn conflicting(error: &Error) -> String {
    let was_typed = |usage: &&String| {
        let flag = usage.split(' ').next();
        std::env::args_os().any(|word| word.to_string_lossy().split('=').next() == flag)
    };
    match error.get(ContextKind::PriorArg) {
        Some(ContextValue::Strings(all)) => all.iter().find(was_typed).cloned().unwrap_or_default(),
        other => other.map(ToString::to_string).unwrap_or_default(),
    }
}

fn unknown(argument: &str, suggestion: &str, command: &Command) -> String {
    // The server takes by position what the client takes by `--map`.
    let positionals: Vec<_> = command.get_positionals().map(|it| it.get_id().as_str()).collect();
    if argument.strip_prefix("--").is_some_and(|name| positionals.contains(&name)) {
        let order = positionals.join(" ").to_uppercase();
        format!("there is no {argument}; give {order} in that order, without flags")
    } else if suggestion.is_empty() {
        format!("unexpected argument '{argument}'")
    } else {
        format!("unexpected argument '{argument}'; did you mean '{suggestion}'?")
    }
}
