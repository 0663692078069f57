//! The least that a classic server can do: one `sendto` to each client for each key.

use anyhow::Result;
use std::net::UdpSocket;

pub(crate) fn serve(display_bytes: usize) -> Result<()> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    println!("port {}", socket.local_addr()?.port());
    let mut display = b"DISPLAY\n.@.".to_vec();
    display.resize(display_bytes, b' ');
    let (mut clients, mut buffer) = (Vec::new(), [0; 100]);
    loop {
        let (len, from) = socket.recv_from(&mut buffer)?;
        if !buffer[..len].starts_with(b"KEY") {
            clients.push(from);
        }
        for client in &clients {
            socket.send_to(&display, client)?;
        }
    }
}
