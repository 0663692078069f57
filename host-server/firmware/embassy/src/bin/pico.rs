//! The Embassy server on WIZnet's W5500-EVB-Pico, or on a Pico with a W5500 on the same pins.
//!
//! It asks DHCP for an address, under the name `nuggets`, and logs through `defmt`.

#![no_std]
#![no_main]

use defmt_rtt as _;
use embassy_executor::Spawner;
use embassy_futures::join::join;
use embassy_net::{Config, DhcpConfig, Stack, StackResources};
use embassy_net_wiznet::{State, chip::W5500};
use embassy_rp::flash::{Blocking, Flash};
use embassy_rp::gpio::{Input, Level, Output, Pull};
use embassy_rp::peripherals::{DMA_CH0, DMA_CH1};
use embassy_rp::{bind_interrupts, clocks::RoscRng, dma, spi};
use embedded_hal_bus::spi::ExclusiveDevice;
use nuggets_embassy::{PORT, PolledPin, Watch, Watchful, number, serve};
use portable_atomic::{AtomicBool, Ordering};
use static_cell::{ConstStaticCell, StaticCell};

const BOTS: u8 = number(option_env!("NUGGETS_BOTS"), 3) as u8;
const FLASH_BYTES: usize = 2 << 20;

bind_interrupts!(struct Irqs {
    DMA_IRQ_0 => dma::InterruptHandler<DMA_CH0>, dma::InterruptHandler<DMA_CH1>;
});

/// The ring oscillator's bits are biased, and alike from one to the next, so many go into each byte.
fn entropy() -> [u8; 16] {
    let stir = |byte: u8, _| byte.rotate_left(3) ^ RoscRng::next_u8();
    core::array::from_fn(|_| (0..256).fold(0, stir))
}

fn seed() -> u64 {
    u128::from_le_bytes(entropy()) as u64
}

#[embassy_executor::task]
async fn run_game(stack: Stack<'static>, watch: &'static Watch) -> ! {
    stack.wait_config_up().await;
    defmt::println!("{}, port {}", stack.config_v4().map(|it| it.address.address()), PORT);
    serve(stack, watch, BOTS, seed, entropy(), |report| defmt::println!("{}", report)).await
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    static NETWORK: StaticCell<(Watch, StackResources<2>)> = StaticCell::new();
    static FRAMES: ConstStaticCell<State<2, 2>> = ConstStaticCell::new(State::new());

    let board = embassy_rp::init(Default::default());
    // The same at each start, so that DHCP gives the same address.
    let mut id = [0; 8];
    let mut flash = Flash::<_, Blocking, FLASH_BYTES>::new_blocking(board.FLASH);
    flash.blocking_unique_id(&mut id).expect("the flash has a serial number");
    let mac = [2, id[3], id[4], id[5], id[6], id[7]];

    let mut config = spi::Config::default();
    config.frequency = 30_000_000;
    let (clock, to_chip, from_chip) = (board.PIN_18, board.PIN_19, board.PIN_16);
    let (sending, receiving) = (board.DMA_CH0, board.DMA_CH1);
    let bus =
        spi::Spi::new(board.SPI0, clock, to_chip, from_chip, sending, receiving, Irqs, config);
    let Ok(bus) =
        ExclusiveDevice::new(bus, Output::new(board.PIN_17, Level::High), embassy_time::Delay);
    let ready = PolledPin::new(Input::new(board.PIN_21, Pull::Up));
    let reset = Output::new(board.PIN_20, Level::High);
    let Ok((driver, chip)) =
        embassy_net_wiznet::new::<_, _, W5500, _, _, _>(mac, FRAMES.take(), bus, ready, reset)
            .await
    else {
        panic!("no W5500 answers");
    };

    let mut dhcp = DhcpConfig::default();
    dhcp.hostname = "nuggets".try_into().ok();
    let (watch, resources) = NETWORK.init((Watch::new(PORT), StackResources::new()));
    let driver = Watchful::new(driver, watch);
    let (stack, mut runner) = embassy_net::new(driver, Config::dhcpv4(dhcp), resources, seed());
    spawner.spawn(run_game(stack, watch).expect("it is spawned once"));
    join(chip.run(), runner.run()).await;
}

/// A server that starts again is better than a dead one.
#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    // Logging panics too, if the first panic came in the middle of a message.
    static HAS_PANICKED: AtomicBool = AtomicBool::new(false);
    if !HAS_PANICKED.swap(true, Ordering::Relaxed) {
        defmt::println!("{}", defmt::Display2Format(info));
    }
    cortex_m::peripheral::SCB::sys_reset()
}
