//! The LEDs and the buttons. A timer's interrupt scans both, so that a press isn't missed while a
//! bot thinks or a screen is sent.

use core::cell::RefCell;
use cortex_m::interrupt::{Mutex, free};
use embedded_hal::digital::InputPin;
use microbit::display::nonblocking::{Display, Frame, MicrobitFrame};
use microbit::gpio::DisplayPins;
use microbit::hal::gpio::{Input, Pin, PullUp};
use microbit::pac::{Interrupt, NVIC, TIMER1, interrupt};
use nuggets_handheld::{Buttons, Leds};

struct Panel {
    display: Display<TIMER1>,
    a: Pin<Input<PullUp>>,
    b: Pin<Input<PullUp>>,
    have_been_down: Buttons,
}

impl Panel {
    fn scan_buttons(&mut self) {
        self.have_been_down.a |= self.a.is_low() == Ok(true);
        self.have_been_down.b |= self.b.is_low() == Ok(true);
    }
}

static PANEL: Mutex<RefCell<Option<Panel>>> = Mutex::new(RefCell::new(None));

fn with_panel<T>(work: impl FnOnce(&mut Panel) -> T) -> Option<T> {
    free(|section| PANEL.borrow(section).borrow_mut().as_mut().map(work))
}

pub fn start(timer: TIMER1, pins: DisplayPins, buttons: microbit::board::Buttons) {
    let panel = Panel {
        display: Display::new(timer, pins),
        // A real board has resistors of its own, but QEMU's has none.
        a: buttons.button_a.into_pullup_input().degrade(),
        b: buttons.button_b.into_pullup_input().degrade(),
        have_been_down: Buttons::default(),
    };
    free(|section| PANEL.borrow(section).replace(Some(panel)));
    #[expect(unsafe_code, reason = "registers: lets the timer interrupt")]
    // SAFETY: no critical section here relies on a mask.
    unsafe {
        NVIC::unmask(Interrupt::TIMER1);
    }
}

/// Those that have been down since the last call.
pub fn buttons() -> Buttons {
    let take = |panel: &mut Panel| {
        panel.scan_buttons();
        core::mem::take(&mut panel.have_been_down)
    };
    with_panel(take).unwrap_or_default()
}

pub fn show(leds: &Leds) {
    // Worked out first, as the UART can't wait long for its own interrupt.
    let mut frame = MicrobitFrame::default();
    frame.set(leds);
    with_panel(|panel| panel.display.show_frame(&frame));
}

#[interrupt]
fn TIMER1() {
    with_panel(|panel| {
        panel.display.handle_display_event();
        panel.scan_buttons();
    });
}
