//! Writes the Rust that makes the probe this very game, and reads the sizes that it gives back.
//!
//! A part's size is what the game loses when its capacity for that part is set to nothing.

use crate::game::{Base, Feature, Form, Game, HEIST_SECONDS};
use crate::probe::Probe;
use crate::report::Report;
use anyhow::Result;
use std::collections::BTreeMap;
use std::fmt::Write;

/// Each capacity, and what it leaves out beyond the one before.
const CAPACITIES: [(&str, &str); 5] = [
    ("Whole", ""),
    ("NoTiles", "tiles: 0,"),
    ("NoQuests", "quests: 0, tasks: 0,"),
    ("NoGold", "piles: 0,"),
    ("Nobody", "players: 0,"),
];

/// The fields of `capacity!` that a baked map gives by itself.
fn map_fields(game: &Game) -> String {
    let size = game.map.size();
    let mut fields = format!("rows: {}, columns: {}", size.rows, size.columns);
    if !game.args.any_map {
        fields += &format!(", tiles: {}", game.tiles());
        if game.has(Feature::Quests) {
            fields += &format!(", runs: {}", game.runs());
        }
    }
    fields
}

fn other_fields(game: &Game) -> String {
    let args = &game.args;
    let mut fields = format!(
        "players: {}, name_bytes: {}, piles: {}",
        args.players, args.name_bytes, game.piles
    );
    if let Some(book) = game.book {
        let [quests, tasks] = book.most_in_a_round();
        fields += &format!(", quests: {quests}, tasks: {tasks}");
    }
    if game.has(Feature::Sync) && args.on != Base::Round {
        fields += &format!(", spectators: {}", args.spectators);
    }
    fields
}

fn client_arguments(game: &Game) -> String {
    format!("{}, {}", game.cells(), if game.args.compact { "Compact" } else { "Roomy" })
}

/// What the user's own program needs, by what it is for.
pub(crate) fn lines_to_paste(game: &Game) -> BTreeMap<String, String> {
    if game.args.on == Base::Client {
        return [("client".into(), format!("Client<{}>", client_arguments(game)))].into();
    }
    let (map, others) = (map_fields(game), other_fields(game));
    BTreeMap::from([
        ("text".into(), format!("capacity!(Game {{ {map}, {others} }});")),
        ("baked".into(), format!("capacity!(Game for MAP {{ {others} }});")),
    ])
}

fn game_type(game: &Game, capacity: &str) -> String {
    match (game.args.on, game.args.bots) {
        (Base::Round, 0) => format!("Round<{capacity}>"),
        (Base::Round, bots) => format!("crate::RoundWithBots<{capacity}, {bots}>"),
        (Base::Server, _) => format!("Server<SocketAddrV4, {capacity}>"),
        (Base::Table, bots) => format!("Table<SocketAddrV4, {capacity}, {bots}>"),
        (Base::Client, _) => format!("Client<{}>", client_arguments(game)),
    }
}

/// Each part's name, and a constant expression for its size.
fn parts(game: &Game, form: &str) -> Vec<(&'static str, String)> {
    let size = |of: &str| format!("size_of::<{of}>()");
    let less = |whole: &str, part: &str| format!("({whole} - {part})");
    let capacity = format!("{form}Whole");
    let all = size(&game_type(game, &capacity));
    if game.args.on == Base::Client {
        let view = size(&format!("View<{}>", client_arguments(game)));
        return vec![("view", view.clone()), ("link", less(&all, &view))];
    }
    let [whole, no_tiles, no_quests, no_gold, nobody] = CAPACITIES.map(|(name, _)| {
        less(&size(&format!("Round<{form}{name}>")), &size(&format!("Map<{form}{name}>")))
    });
    let mut parts = vec![
        ("map", size(&format!("Map<{capacity}>"))),
        ("memories", less(&whole, &no_tiles)),
        ("quests", less(&no_tiles, &no_quests)),
        ("gold", less(&no_quests, &no_gold)),
        ("players", less(&no_gold, &nobody)),
        ("rules", nobody),
    ];
    let round = size(&format!("Round<{capacity}>"));
    let server = size(&format!("Server<SocketAddrV4, {capacity}>"));
    let empty_table = size(&format!("Table<SocketAddrV4, {capacity}, 0>"));
    match game.args.on {
        Base::Server => parts.push(("seats", less(&server, &round))),
        Base::Table => parts.extend([
            ("seats", less(&server, &round)),
            ("table", less(&empty_table, &server)),
            ("bots", less(&all, &empty_table)),
        ]),
        _ => parts.push(("bots", less(&all, &round))),
    }
    parts
}

/// The names of the sizes that the probe gives, in their order.
pub(crate) struct FigureNames(Vec<String>);

pub(crate) fn write(game: &Game, probe: &Probe) -> Result<FigureNames> {
    let mut code = String::from(
        "#[allow(unused_imports)]
        use {core::net::SocketAddrV4, nuggets_core::{*, map::*, view::*}};\n",
    );
    let fields = format!("{}, {}", map_fields(game), other_fields(game));
    let (mut names, mut sizes) = (Vec::new(), Vec::new());
    for (form, is_baked) in [("Text", false), ("Baked", true)] {
        let mut left_out = String::new();
        for (name, more) in CAPACITIES {
            left_out += more;
            writeln!(
                code,
                "capacity!(pub {form}{name} {{ {fields}, baked: {is_baked}, {left_out} }});"
            )?;
        }
        for (part, size) in parts(game, form) {
            names.push(format!("state_{}.{part}", form.to_lowercase()));
            sizes.push(format!("{size} as u32"));
        }
    }
    names.push("buffer".into());
    sizes.push("BUFFER_BYTES as u32".into());

    let map = probe.keep("map", &game.map_bytes()?)?;
    let (source, new_setup, form) = match game.args.form {
        Form::Text => ("[u8]", format!("Setup::new(include_bytes!({map:?}), seed)"), ""),
        form => {
            writeln!(code, "const MAP: Baked = baked!(include_bytes!({map:?}));")?;
            let has_table = form == Form::SightTable;
            let form = if has_table { "baked: true, sight_table: true" } else { "baked: true" };
            ("Baked", "Setup::baked(&MAP, seed)".into(), form)
        }
    };
    let mut additions = String::new();
    if let Some(book) = game.book {
        let book = probe.keep("book", book.as_bytes())?;
        write!(additions, "setup.book = quest::Book::from_bytes(include_bytes!({book:?})).ok();")?;
    }
    if game.args.heist {
        write!(
            additions,
            "setup.rules.heist = true; setup.rules.seconds = Some({HEIST_SECONDS});"
        )?;
    }
    let buffer = match game.args.on {
        // It holds a name, or a seed.
        Base::Round => "Name::MAX_BYTES",
        Base::Server | Base::Table => "SERVERS_DATAGRAM",
        Base::Client => {
            "if SERVERS_DATAGRAM > Client::MAX_DATAGRAM { SERVERS_DATAGRAM } else { Client::MAX_DATAGRAM }"
        }
    };
    let (chosen, choices) = (game_type(game, "Fitted"), game.choices());
    let (count, sizes) = (sizes.len(), sizes.join(",\n"));
    write!(
        code,
        "capacity!(pub Fitted {{ {fields}, {form} }});
        pub type Chosen = {chosen};
        pub const CHOICES: crate::Choices = crate::{choices:?};
        pub const SERVERS_DATAGRAM: usize = Server::<SocketAddrV4, Fitted>::MAX_DATAGRAM;
        pub const BUFFER_BYTES: usize = {buffer};
        #[allow(unused_parens)]
        pub const SIZES: [u32; {count}] = [{sizes}];
        #[inline(always)]
        #[allow(unused_mut)]
        pub fn setup(seed: u64) -> Setup<'static, {source}> {{
            let mut setup = {new_setup};
            {additions}
            setup
        }}"
    )?;
    probe.keep(Probe::CHOSEN, code.as_bytes())?;
    Ok(FigureNames(names))
}

impl FigureNames {
    pub(crate) fn add_state(&self, game: &Game, sizes: &[u64], report: &mut Report) {
        let own_form = if game.args.form == Form::Text { "state_text" } else { "state_baked" };
        for (name, &size) in self.0.iter().zip(sizes) {
            let Some((whole, part)) = name.split_once('.') else {
                // A round has no datagrams.
                if game.args.on != Base::Round {
                    report.add(name, size);
                }
                continue;
            };
            if whole == own_form {
                report.add("state", size);
            }
            // A client's state doesn't depend on the form of the map.
            match game.args.on {
                Base::Client if whole == own_form => report.add(&format!("state.{part}"), size),
                Base::Client => {}
                _ => [whole, name].iter().for_each(|name| report.add(name, size)),
            }
        }
    }
}
