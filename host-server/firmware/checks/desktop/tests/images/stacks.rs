//! How deep each image's stack goes in a whole game, for the script `weigh`. QEMU paints the stack
//! and reads it back, so the image is the very one that is shipped.

use crate::console::Console;
use crate::process::{Process, script};
use crate::real::two_real_clients_play;
use crate::switch::Switch;
use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use tempfile::TempDir;

/// Each image has its stack at the bottom of RAM.
const BOTTOM: &str = "0x20000000";
const PAINT: u8 = 0xa5;

struct Paint {
    folder: TempDir,
    len: usize,
}

impl Paint {
    /// `memory` is the text of the image's `memory.x`.
    fn new(memory: &str) -> Result<Self> {
        let (_, rest) = memory.split_once(&format!("{BOTTOM}, LENGTH = ")).context("no stack")?;
        let len = 1024 * rest.split('K').next().context("no length")?.parse::<usize>()?;
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("paint"), vec![PAINT; len])?;
        Ok(Self { folder, len })
    }

    fn for_qemu(&self) -> String {
        let folder = self.folder.path().display();
        format!(
            "-device loader,file={folder}/paint,addr={BOTTOM},force-raw=on \
             -qmp unix:{folder}/control,server=on,wait=off"
        )
    }

    fn report(&self, image: &str) -> Result<()> {
        let (dump, len) = (self.folder.path().join("dump"), self.len);
        let mut control = UnixStream::connect(self.folder.path().join("control"))?;
        let bottom = u32::from_str_radix(&BOTTOM[2..], 16)?;
        writeln!(
            control,
            r#"{{"execute": "qmp_capabilities"}}
            {{"execute": "memsave", "id": "saved",
              "arguments": {{"val": {bottom}, "size": {len}, "filename": {dump:?}}}}}"#
        )?;
        BufReader::new(control).lines().map_while(Result::ok).find(|line| line.contains("saved"));
        let unused = std::fs::read(dump)?.iter().take_while(|byte| **byte == PAINT).count();
        ensure!(0 < unused && unused < len, "{unused} of the stack's {len} bytes are painted");
        println!("\nstack {image} {}", len - unused / 4 * 4);
        Ok(())
    }
}

fn handheld(image: &str, arguments: &[&str], log: &str) -> Result<()> {
    let paint = Paint::new(include_str!("../../../../handheld/link/memory.x"))?;
    let mut console = Console::play(arguments, &paint.for_qemu())?;
    console.press("s", "s: hard bots")?;
    console.press("?", "Any key goes back.")?;
    console.press(" LJHK\t", log)?;
    console.play_to_the_end()?;
    console.press("\r", "250 nuggets unclaimed")?;
    paint.report(image)
}

#[test]
fn the_handheld() -> Result<()> {
    handheld("handheld", &[], "built without quests")
}

#[test]
fn the_handheld_with_quests() -> Result<()> {
    handheld("handheld-quests", &["--quests"], "Prospector")
}

#[test]
fn the_ethernet_firmware_with_bots_in_round_after_round() -> Result<()> {
    let (paint, mut switch) =
        (Paint::new(include_str!("../../../../link/memory.x"))?, Switch::new()?);
    let mut serve = script("serve");
    serve.args(["mine", "7"]).env("NUGGETS_SWITCH", switch.port()?);
    serve.env("NUGGETS_BOTS", "3").env("NUGGETS_ROUNDS", "0").env("NUGGETS_QEMU", paint.for_qemu());
    let (mut chip, _) = Process::boot(&mut serve, "seed")?;
    switch.wait_for_the_chip()?;

    let summary = two_real_clients_play(&mut switch)?;
    assert_eq!(summary.matches("(bot)").count(), 3);
    assert_eq!(chip.read_until("seed")?, "8");
    paint.report("ethernet")
}
