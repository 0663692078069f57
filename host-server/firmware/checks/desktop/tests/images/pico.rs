//! The Pico's file, held to what the RP2040's boot ROM asks of one.

use crate::process::{run_to_its_end, script};
use anyhow::Result;
use crc::{CRC_32_MPEG_2, Crc};

const FLASH: u32 = 0x1000_0000;
const PAGE: usize = 256;

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}

#[test]
fn the_uf2_file_holds_a_boot_stage_and_a_program_for_the_rp2040() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let output = run_to_its_end(script("uf2").current_dir(&folder))?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let file = std::fs::read(folder.path().join("nuggets-pico.uf2"))?;

    let (count, mut flash) = (file.len() as u32 / 512, Vec::<u8>::new());
    for (number, block) in (0..).zip(file.chunks(512)) {
        let (has_family, rp2040) = (0x2000, 0xe48b_ff56);
        let address = FLASH + flash.len() as u32;
        let header =
            [0x0a32_4655, 0x9e5d_5157, has_family, address, PAGE as u32, number, count, rp2040];
        assert_eq!(std::array::from_fn(|index| word(block, index)), header);
        assert_eq!(word(block, 127), 0x0ab1_6f30);
        flash.extend(&block[32..][..PAGE]);
    }
    assert_eq!(Crc::<u32>::new(&CRC_32_MPEG_2).checksum(&flash[..252]), word(&flash, 63));
    let (stack_top, reset) = (word(&flash, 64), word(&flash, 65));
    assert_eq!(stack_top, 0x2001_0000);
    assert!((FLASH..FLASH + flash.len() as u32).contains(&reset));
    Ok(())
}
