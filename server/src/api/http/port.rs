//! Taking the ports that the server listens on.

use std::env;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use socket2::{Domain, Socket, Type};

use crate::features::https::Redirect;

const BACKLOG: i32 = 4096;
const DEFAULT_PORT: u16 = 8080;
const LISTEN: &str = "--listen";
const REDIRECT_FROM: &str = "--redirect-from";

/// A port that is ours, and on which nobody can connect yet. Errors are sentences for the operator.
pub(crate) struct Port {
    socket: Socket,
    /// As the operator knows it: `0.0.0.0` also where IPv6 is served as well.
    pub(crate) address: SocketAddr,
    /// The one that would choose another.
    flag: &'static str,
}

impl Port {
    /// With no address, it takes all of this machine's, on 443 for a domain and otherwise on the port
    /// that the variable `PORT` gives.
    pub(crate) fn bind(address: Option<SocketAddr>, has_domain: bool) -> Result<Self, String> {
        match address {
            Some(address) => Self::bind_at(address, bound(address, false), LISTEN),
            None => Self::bind_everywhere(default_port(has_domain)?, LISTEN),
        }
    }

    /// The address that [`bind`](Self::bind) would take.
    pub(crate) fn wanted(
        address: Option<SocketAddr>,
        has_domain: bool,
    ) -> Result<SocketAddr, String> {
        address.map_or_else(|| Ok((Ipv4Addr::UNSPECIFIED, default_port(has_domain)?).into()), Ok)
    }

    /// The port for plain HTTP, beside the one for HTTPS that `--listen` has given. The site and its
    /// certificate can do without port 80, so only an address that was asked for must be free.
    /// It listens at once, since of two nodes that start together both can bind.
    pub(crate) fn listen_to_redirect(
        redirect: Redirect,
        listen: Option<SocketAddr>,
    ) -> Result<Option<TcpListener>, String> {
        let at = |address| Self::bind_at(address, bound(address, false), REDIRECT_FROM)?.listen();
        let usual = match (redirect, listen) {
            (Redirect::Nowhere, _) => return Ok(None),
            (Redirect::From(address), _) => return at(address).map(Some),
            (Redirect::Usual, Some(listen)) if listen.port() == 80 => return Ok(None),
            (Redirect::Usual, Some(listen)) => at((listen.ip(), 80).into()),
            (Redirect::Usual, None) => {
                Self::bind_everywhere(80, REDIRECT_FROM).and_then(Self::listen)
            }
        };
        Ok(usual.inspect_err(|why| tracing::warn!("http:// will not lead to the site: {why}")).ok())
    }

    pub(crate) fn listen(self) -> Result<TcpListener, String> {
        let listening =
            self.socket.listen(BACKLOG).and_then(|()| self.socket.set_nonblocking(true));
        listening
            .map(|()| self.socket.into())
            .map_err(|error| explain(self.address, &error, self.flag))
    }

    fn bind_everywhere(port: u16, flag: &'static str) -> Result<Self, String> {
        let ipv4 = (Ipv4Addr::UNSPECIFIED, port).into();
        // Many containers have no IPv6.
        let socket =
            bound((Ipv6Addr::UNSPECIFIED, port).into(), true).or_else(|_| bound(ipv4, false));
        Self::bind_at(ipv4, socket, flag)
    }

    fn bind_at(
        mut address: SocketAddr,
        socket: io::Result<Socket>,
        flag: &'static str,
    ) -> Result<Self, String> {
        let found = socket.and_then(|socket| Ok((socket.local_addr()?.as_socket(), socket)));
        let (local, socket) = found.map_err(|error| explain(address, &error, flag))?;
        address.set_port(local.unwrap_or(address).port());
        Ok(Self { socket, address, flag })
    }
}

fn bound(address: SocketAddr, with_ipv4: bool) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if with_ipv4 {
        socket.set_only_v6(false)?;
    }
    // For restarting at once. On Windows it would let two servers share the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    Ok(socket)
}

fn default_port(has_domain: bool) -> Result<u16, String> {
    match env::var("PORT").unwrap_or_default().trim() {
        _ if has_domain => Ok(443),
        "" => Ok(DEFAULT_PORT),
        text => text.parse().map_err(|_| format!("PORT is {text:?}, not a number up to 65535")),
    }
}

fn explain(address: SocketAddr, error: &io::Error, flag: &str) -> String {
    if error.kind() == ErrorKind::PermissionDenied && address.port() < 1024 {
        let program = env::current_exe().unwrap_or_else(|_| "connect4".into());
        return format!(
            "cannot listen on {address}: permission denied, since a port under 1024 takes a \
             privilege. On Linux, give it with `sudo setcap cap_net_bind_service=+ep {program:?}`, \
             again after each upgrade, or with AmbientCapabilities=CAP_NET_BIND_SERVICE under \
             systemd. Or forward the port to a higher one, and give that in {flag}"
        );
    }
    let cause = match error.kind() {
        ErrorKind::AddrInUse => "another program is using that port".into(),
        _ => error.to_string(),
    };
    if error.kind() == ErrorKind::AddrInUse && [80, 443].contains(&address.port()) {
        return format!(
            "cannot listen on {address}: {cause}, probably a web server; `sudo ss -ltnp` names it. \
             Stop it, run this server behind it as a proxy, or give another address in {flag}"
        );
    }
    let port = if address.port() == 8081 { 8082 } else { 8081 };
    format!(
        "cannot listen on {address}: {cause}. Choose another address, such as {flag} 0.0.0.0:{port}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing listens here, so no other machine can connect.
    #[test]
    fn by_default_it_takes_ipv4_and_whatever_ipv6_there_is() {
        let port = Port::bind_everywhere(0, LISTEN).unwrap();
        assert_eq!(port.address.ip(), Ipv4Addr::UNSPECIFIED);
        let is_held = |address: SocketAddr| {
            let rival = Socket::new(Domain::for_address(address), Type::STREAM, None);
            rival.and_then(|rival| rival.bind(&address.into())).is_err()
        };
        assert!(is_held((Ipv4Addr::LOCALHOST, port.address.port()).into()));
        assert!(is_held((Ipv6Addr::LOCALHOST, port.address.port()).into()));
    }
}
