//! Keeps other sites' pages out, and finds whose a request is.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use tungstenite::handshake::server::Request;
use tungstenite::http::Uri;
use tungstenite::http::header::{HOST, ORIGIN};
use tungstenite::http::uri::Authority;

/// Where a TLS proxy serves the gateway.
#[derive(Clone)]
pub(super) struct PublicUrl {
    /// As a browser writes it.
    authority: String,
    pub(super) whole: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let advice = "give an https address, such as https://nuggets.example.org";
        let uri: Uri = text.parse().map_err(|_| advice)?;
        let (Some("https"), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err(advice);
        };
        let authority = authority.as_str().trim_end_matches(":443").to_lowercase();
        Ok(Self {
            whole: format!("https://{authority}{}/", uri.path().trim_end_matches('/')),
            authority,
        })
    }
}

/// A browser, as far as its request tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Visitor {
    pub(super) address: IpAddr,
    /// Whether nobody on a network can read what it sends.
    pub(super) is_private: bool,
}

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get_all(name).iter().next_back()?.to_str().ok()
}

/// No other site can have such a name, and so none can point its own at this machine.
fn is_local_name(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name.parse::<IpAddr>().is_ok() || !name.contains('.') || name.ends_with(".local")
}

/// `peer` is nearby. The error says why the request is refused.
pub(super) fn check(
    request: &Request,
    peer: SocketAddr,
    public: Option<&PublicUrl>,
) -> Result<Visitor, &'static str> {
    let host = header(request, HOST.as_str()).unwrap_or_default().to_lowercase();
    // A proxy adds the address that it saw at the end. Whatever is before that, anyone can write.
    let forwarded = header(request, "x-forwarded-for").and_then(|list| list.rsplit(',').next());
    let (own_origin, visitor) = match (public, forwarded) {
        (Some(public), Some(address)) if host == public.authority => {
            let address =
                address.trim().parse().map_err(|_| "The proxy's X-Forwarded-For is no address.")?;
            (format!("https://{host}"), Visitor { address, is_private: true })
        }
        (Some(public), None) if host == public.authority => {
            return Err("The proxy must send X-Forwarded-For.");
        }
        (_, None) if is_local_name(&host) && !request.headers().contains_key("forwarded") => {
            let address = peer.ip().to_canonical();
            (format!("http://{host}"), Visitor { address, is_private: address.is_loopback() })
        }
        _ => {
            return Err(
                "This gateway doesn't answer to that name, or through that proxy. Use its IP \
                        address, or start it with --behind and its https address.",
            );
        }
    };
    let is_socket = request.headers().contains_key("upgrade");
    match header(request, ORIGIN.as_str()) {
        Some(origin) if origin.eq_ignore_ascii_case(&own_origin) => Ok(visitor),
        None if !is_socket => Ok(visitor),
        _ => Err("Only this gateway's own page may use it: the Origin is another."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visitor(headers: &str, public: Option<&str>) -> Option<String> {
        let mut request = Request::builder().header("upgrade", "websocket");
        for (name, value) in headers.split("; ").filter_map(|header| header.split_once(": ")) {
            request = request.header(name, value);
        }
        let public = public.map(|url| url.parse().unwrap());
        let checked =
            check(&request.body(()).unwrap(), "10.0.0.7:1".parse().unwrap(), public.as_ref());
        checked.ok().map(|visitor| format!("{} {}", visitor.address, visitor.is_private))
    }

    #[test]
    fn a_socket_must_come_from_our_own_page_under_a_name_that_no_site_can_take() {
        for host in ["10.0.0.2:8080", "[::1]:8080", "localhost:1", "laptop", "laptop.local:80"] {
            assert_eq!(
                visitor(&format!("host: {host}; origin: http://{host}"), None).unwrap(),
                "10.0.0.7 false"
            );
        }
        for headers in [
            "host: 10.0.0.2",
            "origin: http://",
            "host: 10.0.0.2; origin: null",
            "host: 10.0.0.2:80; origin: http://10.0.0.2:81",
            "host: other.example; origin: http://other.example",
            "host: 10.0.0.2; origin: http://10.0.0.2; x-forwarded-for: 192.0.2.1",
        ] {
            assert_eq!(visitor(headers, None), None, "{headers}");
        }
    }

    #[test]
    fn behind_a_proxy_only_the_address_that_it_added_counts() {
        let public = Some("https://Club.example:443/");
        let through = |more: &str| visitor(&format!("host: club.example; {more}"), public);
        let forged = "origin: https://club.example; x-forwarded-for: 127.0.0.1, 192.0.2.1";
        assert_eq!(through(forged).unwrap(), "192.0.2.1 true");
        assert_eq!(through("origin: https://club.example"), None);
        assert_eq!(through("origin: http://club.example; x-forwarded-for: 192.0.2.1"), None);
        assert!("http://club.example".parse::<PublicUrl>().is_err());
    }
}
