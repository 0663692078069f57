//! What both ends ask of a UDP socket.

use socket2::Socket;

/// Asks for buffers that hold a burst of the largest datagrams, and takes what the system allows.
/// macOS starts with 9,216 bytes, and refuses any datagram larger than its send buffer.
pub fn grow_buffers(socket: &Socket) {
    let sizes = || (17..=21).rev().map(|shift| 1 << shift);
    sizes().find(|size| socket.set_send_buffer_size(*size).is_ok());
    sizes().find(|size| socket.set_recv_buffer_size(*size).is_ok());
}
