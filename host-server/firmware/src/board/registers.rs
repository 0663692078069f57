//! The registers that the firmware uses, by their names in the data sheet.

#![expect(unsafe_code, reason = "registers")]

/// A memory-mapped register. Only this module can name one, and none of them can start a DMA.
#[derive(Clone, Copy)]
pub struct Register(usize);

impl Register {
    pub fn read(self) -> u32 {
        // SAFETY: each address below is an aligned register, outside all of Rust's memory.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    pub fn write(self, value: u32) {
        // SAFETY: as for `read`.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }

    pub fn change(self, cleared: u32, set: u32) {
        self.write(self.read() & !cleared | set);
    }
}

// The core's voltage, raw and masked system interrupts, and the system clock.
pub const LDOPCTL: Register = Register(0x400f_e034);
pub const RIS: Register = Register(0x400f_e050);
pub const MISC: Register = Register(0x400f_e058);
pub const RCC: Register = Register(0x400f_e060);

// Clock gates.
pub const RCGC0: Register = Register(0x400f_e100);
pub const RCGC1: Register = Register(0x400f_e104);
pub const RCGC2: Register = Register(0x400f_e108);

// The watchdog: its interval, its count, and control.
pub const WDTLOAD: Register = Register(0x4000_0000);
pub const WDTVALUE: Register = Register(0x4000_0004);
pub const WDTCTL: Register = Register(0x4000_0008);

// Timer 0: configuration, mode, control, interrupt mask, interrupt clear, and interval.
pub const GPTMCFG: Register = Register(0x4003_0000);
pub const GPTMTAMR: Register = Register(0x4003_0004);
pub const GPTMCTL: Register = Register(0x4003_000c);
pub const GPTMIMR: Register = Register(0x4003_0018);
pub const GPTMICR: Register = Register(0x4003_0024);
pub const GPTMTAILR: Register = Register(0x4003_0028);

// Ethernet: interrupt acknowledge and mask, receive and transmit control, the FIFOs, the MAC
// address, the number of frames received, and transmit request.
pub const MACIACK: Register = Register(0x4004_8000);
pub const MACIM: Register = Register(0x4004_8004);
pub const MACRCTL: Register = Register(0x4004_8008);
pub const MACTCTL: Register = Register(0x4004_800c);
pub const MACDATA: Register = Register(0x4004_8010);
pub const MACIA0: Register = Register(0x4004_8014);
pub const MACIA1: Register = Register(0x4004_8018);
pub const MACNP: Register = Register(0x4004_8034);
pub const MACTR: Register = Register(0x4004_8038);
