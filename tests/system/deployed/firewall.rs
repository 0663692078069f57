//! What the client says when a real firewall stands in its way.

use super::namespace::isolated;
use super::run;
use crate::serve;
use nuggets_tests::programs::Program;

#[test]
#[ignore = "needs network namespaces and nftables"]
fn a_send_that_a_firewall_refuses_is_reported_as_that() {
    isolated(|_| {
        let (_server, port) = serve(&["closet"]);
        let port = &*port.to_string();
        run("nft add table inet wall");
        run("nft add chain inet wall out { type filter hook output priority 0 ; }");
        for verdict in ["drop", "reject"] {
            run(&format!("nft add rule inet wall out udp dport {port} {verdict}"));
            let clients = ["127.0.0.1", "::1"].map(|host| {
                [Program::client([host, port, "Ada"]), Program::client(["status", host, port])]
            });
            for client in clients.into_iter().flatten() {
                let ended = client.finish();
                let is_named = ended.stderr.starts_with("nuggets: a firewall refuses to send to");
                assert!(ended.code == Some(1) && is_named, "{verdict}: {ended:#?}");
            }
            run("nft flush chain inet wall out");
        }
        Program::client(["status", "127.0.0.1", port]).finish().succeeded();
    });
}
