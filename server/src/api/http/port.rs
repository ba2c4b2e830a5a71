//! Taking the port that the server listens on.

use std::env;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use socket2::{Domain, Socket, Type};

const BACKLOG: i32 = 4096;
const DEFAULT_PORT: u16 = 8080;

/// A port that is ours, and on which nobody can connect yet. Errors are sentences for the operator.
pub(crate) struct Port {
    socket: Socket,
    /// As the operator knows it: `0.0.0.0` also where IPv6 is served as well.
    pub(crate) address: SocketAddr,
}

impl Port {
    /// With no address, it takes all of this machine's, on the port that the variable `PORT` gives.
    pub(crate) fn bind(address: Option<SocketAddr>) -> Result<Self, String> {
        match address {
            Some(address) => Self::bind_at(address, bound(address, false)),
            None => Self::bind_everywhere(port_from_environment()?),
        }
    }

    /// The address that [`bind`](Self::bind) would take.
    pub(crate) fn wanted(address: Option<SocketAddr>) -> Result<SocketAddr, String> {
        address.map_or_else(|| Ok((Ipv4Addr::UNSPECIFIED, port_from_environment()?).into()), Ok)
    }

    pub(crate) fn listen(self) -> Result<TcpListener, String> {
        let listening =
            self.socket.listen(BACKLOG).and_then(|()| self.socket.set_nonblocking(true));
        listening.map(|()| self.socket.into()).map_err(|error| explain(self.address, &error))
    }

    fn bind_everywhere(port: u16) -> Result<Self, String> {
        let ipv4 = (Ipv4Addr::UNSPECIFIED, port).into();
        // Many containers have no IPv6.
        let socket =
            bound((Ipv6Addr::UNSPECIFIED, port).into(), true).or_else(|_| bound(ipv4, false));
        Self::bind_at(ipv4, socket)
    }

    fn bind_at(mut address: SocketAddr, socket: io::Result<Socket>) -> Result<Self, String> {
        let found = socket.and_then(|socket| Ok((socket.local_addr()?.as_socket(), socket)));
        let (local, socket) = found.map_err(|error| explain(address, &error))?;
        address.set_port(local.unwrap_or(address).port());
        Ok(Self { socket, address })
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

fn port_from_environment() -> Result<u16, String> {
    match env::var("PORT").unwrap_or_default().trim() {
        "" => Ok(DEFAULT_PORT),
        text => text.parse().map_err(|_| format!("PORT is {text:?}, not a number up to 65535")),
    }
}

fn explain(address: SocketAddr, error: &io::Error) -> String {
    let cause = match error.kind() {
        ErrorKind::AddrInUse => "another program is using that port".into(),
        _ => error.to_string(),
    };
    let port = if address.port() == 8081 { 8082 } else { 8081 };
    format!(
        "cannot listen on {address}: {cause}. Choose another address, such as --listen 0.0.0.0:{port}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing listens here, so no other machine can connect.
    #[test]
    fn by_default_it_takes_ipv4_and_whatever_ipv6_there_is() {
        let port = Port::bind_everywhere(0).unwrap();
        assert_eq!(port.address.ip(), Ipv4Addr::UNSPECIFIED);
        let is_held = |address: SocketAddr| {
            let rival = Socket::new(Domain::for_address(address), Type::STREAM, None);
            rival.and_then(|rival| rival.bind(&address.into())).is_err()
        };
        assert!(is_held((Ipv4Addr::LOCALHOST, port.address.port()).into()));
        assert!(is_held((Ipv6Addr::LOCALHOST, port.address.port()).into()));
    }
}
