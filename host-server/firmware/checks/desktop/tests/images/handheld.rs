//! The handheld on QEMU's micro:bit.

use crate::console::Console;
use crate::process::{run_to_its_end, script};
use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng};
use tempfile::NamedTempFile;

/// The v1's image, from the script `hex`.
pub fn hex_file(flags: &[&str]) -> Result<NamedTempFile> {
    let file = NamedTempFile::with_suffix(".hex")?;
    let output = run_to_its_end(script("hex").args(flags).arg("v1").arg(file.path()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(file)
}

#[test]
fn the_hex_file_plays_a_round_to_its_summary_and_then_another() -> Result<()> {
    let file = hex_file(&[])?;
    let mut console = Console::play(&[file.path().to_str().context("a plain path")?], "")?;

    console.press("?", "Any key goes back.")?;
    console.press("\x1b", "Player A has 0 nuggets (250 nuggets unclaimed).")?;
    let summary = console.play_to_the_end()?;
    assert_eq!(summary.iter().map(|(purse, _)| purse).sum::<u16>(), 250);
    assert_eq!(summary.iter().filter(|(_, name)| name.ends_with("(bot)")).count(), 3);
    assert!(summary.iter().any(|(_, name)| name == "you"));
    console.press("\r", "Player A has 0 nuggets (250 nuggets unclaimed).")?;

    assert!(console.switch_off()?);
    Ok(())
}

#[test]
fn no_key_is_lost_behind_redraws_or_noise() -> Result<()> {
    let mut console = Console::play(&[], "")?;
    console.wipe();
    console.press("\x0c", "s: normal bots")?;

    // Each `s` deals and draws a round, and a lost one would leave another skill.
    let mut dice = rand_xoshiro::SplitMix64::seed_from_u64(1);
    let keys = (0..100).flat_map(|_| [b's', 0x0c, dice.random_range(0x80..=0xff), 0]);
    console.press(Vec::from_iter(keys.chain(*b"QQ")), "Enter: another round")?;
    console.press("", "s: hard bots")
}

#[test]
fn a_map_too_large_for_the_terminal_fails_the_build() -> Result<()> {
    let output = run_to_its_end(script("play").env("NUGGETS_MAP", "citadel"))?;
    let complaint = "citadel: the map is 42x146, and the screen has room for 21x79";
    assert!(!output.status.success() && String::from_utf8(output.stderr)?.contains(complaint));
    Ok(())
}

#[test]
fn play_shows_the_leds() -> Result<()> {
    let mut console = Console::play_until(&["--leds"], "", "Up: both")?;
    console.press("", "██")?;
    assert!(console.switch_off()?);
    Ok(())
}
