//! The system clock, and the gates that pass it to the peripherals.

use super::registers::{LDOPCTL, MISC, RCC, RIS, Register};

/// The most that the part allows.
pub const TICKS_PER_MS: u32 = 50_000;

/// Runs the processor from the board's 8 MHz crystal, through the PLL. After reset it has only the
/// internal oscillator, which is a quarter as fast and up to 30% out.
pub fn speed_up() {
    const CRYSTAL_OFF: u32 = 1;
    const SOURCE: u32 = 0b11 << 4;
    const CRYSTAL: u32 = 0b1111 << 6;
    const CRYSTAL_8_MHZ: u32 = 0b1110 << 6;
    const BYPASS_PLL: u32 = 1 << 11;
    const PLL_OFF: u32 = 0b11 << 12;
    const DIVIDE: u32 = 1 << 22;
    const DIVISOR: u32 = 0b1111 << 23;
    const DIVISOR_4: u32 = 3 << 23;
    const PLL_LOCKED: u32 = 1 << 6;
    const CORE_AT_2_75_VOLTS: u32 = 0x1b;
    const CRYSTAL_START_CYCLES: u32 = 1_500_000;

    // The PLL of revision A2 is unreliable at a lower voltage.
    LDOPCTL.write(CORE_AT_2_75_VOLTS);
    RCC.change(CRYSTAL_OFF | DIVIDE, BYPASS_PLL | PLL_OFF);
    cortex_m::asm::delay(CRYSTAL_START_CYCLES);
    MISC.write(PLL_LOCKED);
    RCC.change(SOURCE | CRYSTAL | PLL_OFF, CRYSTAL_8_MHZ);
    RCC.change(DIVISOR, DIVIDE | DIVISOR_4);
    while RIS.read() & PLL_LOCKED == 0 {}
    RCC.change(BYPASS_PLL, 0);
}

/// Gives peripherals their clock, and returns once their registers may be touched.
pub fn switch_on(gate: Register, peripherals: u32) {
    gate.change(0, peripherals);
    // An access within three cycles is a bus fault. The read waits for the write to arrive.
    gate.read();
    cortex_m::asm::delay(8);
}
