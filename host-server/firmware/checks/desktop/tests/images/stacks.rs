//! How deep each image's stack goes in a whole game, for the script `weigh`. QEMU paints the stack
//! and reads it back, so the image is the very one that is shipped.

use crate::console::Console;
use crate::handheld::hex_file;
use crate::leds::play_as_a_pair;
use crate::process::{Process, script};
use crate::real::two_real_clients_play;
use crate::switch::Switch;
use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use tempfile::TempDir;

/// Each image has its stack at the bottom of RAM.
const BOTTOM: usize = 0x2000_0000;
const PAINT: u8 = 0xa5;
/// Nearly all of each board's stack. QEMU refuses to paint what the program loads.
const MICROBIT_BYTES: usize = 15 * 1024;
const ETHERNET_BYTES: usize = 8 * 1024;

struct Paint(TempDir, usize);

impl Paint {
    fn new(len: usize) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("paint"), vec![PAINT; len])?;
        Ok(Self(folder, len))
    }

    fn for_qemu(&self) -> String {
        let folder = self.0.path().display();
        format!(
            "-device loader,file={folder}/paint,addr={BOTTOM:#x},force-raw=on \
             -qmp unix:{folder}/control,server=on,wait=off"
        )
    }

    fn read_memory(&self, address: usize, len: usize) -> Result<Vec<u8>> {
        let dump = self.0.path().join("dump");
        let mut control = UnixStream::connect(self.0.path().join("control"))?;
        control.set_read_timeout(Some(nuggets_firmware_tools::PATIENCE))?;
        writeln!(
            control,
            r#"{{"execute": "qmp_capabilities"}}
            {{"execute": "memsave", "id": "saved",
              "arguments": {{"val": {address}, "size": {len}, "filename": {dump:?}}}}}"#
        )?;
        let mut answers = BufReader::new(control).lines().map_while(Result::ok);
        answers.find(|line| line.contains("saved")).context("QEMU doesn't answer")?;
        Ok(std::fs::read(dump)?)
    }

    fn report(&self, image: &str) -> Result<()> {
        // A program's first word is the top of its stack.
        let len = u32::from_le_bytes(self.read_memory(0, 4)?[..].try_into()?) as usize - BOTTOM;
        let unused =
            self.read_memory(BOTTOM, len)?.iter().take_while(|byte| **byte == PAINT).count();
        ensure!(0 < unused && unused < self.1, "{unused} of {len} bytes are painted");
        println!("\nstack {image} {}", len - unused / 4 * 4);
        Ok(())
    }
}

fn handheld(image: &str, arguments: &[&str], log: &str) -> Result<()> {
    let paint = Paint::new(MICROBIT_BYTES)?;
    let mut console = Console::play(arguments, &paint.for_qemu())?;
    console.press("s", "s: hard bots")?;
    console.press("?", "Any key goes back.")?;
    console.press(" LJHK\t", log)?;
    console.play_to_the_end()?;
    // The bots search deepest in a heist.
    console.press("m", "has banked 0")?;
    console.press("o", " 2:1")?;
    console.press("r", " 2:0")?;
    console.press("QQ", "Enter: another round")?;
    paint.report(image)
}

#[test]
fn two_boards_with_quests() -> Result<()> {
    let paints = [Paint::new(MICROBIT_BYTES)?, Paint::new(MICROBIT_BYTES)?];
    let for_qemu = paints.each_ref().map(Paint::for_qemu);
    let _boards = play_as_a_pair(hex_file(&["--quests"])?.path(), [&for_qemu[0], &for_qemu[1]])?;
    paints[0].report("host")?;
    paints[1].report("guest")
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
    let (paint, mut switch) = (Paint::new(ETHERNET_BYTES)?, Switch::new()?);
    let mut serve = script("serve");
    serve.args(["mine", "7"]).env("NUGGETS_SWITCH", switch.port()?);
    serve.env("NUGGETS_BOTS", "3").env("NUGGETS_ROUNDS", "0").env("NUGGETS_QEMU", paint.for_qemu());
    let (chip, _) = Process::boot(&mut serve, "seed")?;
    switch.wait_for_the_chip()?;

    let summary = two_real_clients_play(&mut switch)?;
    assert_eq!(summary.matches("(bot)").count(), 3);
    assert_eq!(chip.read_until("seed")?, "8");
    paint.report("ethernet")
}
