//! Stops with an error at a hard fault, where the default handler would spin for ever.

#![expect(unsafe_code, reason = "start-up: cortex-m-rt takes this handler only as `unsafe`")]

#[cortex_m_rt::exception]
unsafe fn HardFault(frame: &cortex_m_rt::ExceptionFrame) -> ! {
    panic!("hard fault at {:#x}", frame.pc())
}
