// What the two Bun servers share: the socket, and create, join, watch, move and restart of our protocol.
/* global Bun */

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export function serve(rooms, Client) {
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    fetch(request) {
      if (!server.upgrade(request)) return new Response('WebSocket only', { status: 426 });
    },
    websocket: {
      maxPayloadLength: 4096,
      perMessageDeflate: false,
      open(ws) {
        ws.data = new Client(ws);
      },
      message(ws, text) {
        const message = parse(text);
        rooms.handle(ws.data, message?.type, message);
      },
      close(ws) {
        rooms.leave(ws.data);
      },
    },
  });
  console.log(`listening on http://127.0.0.1:${server.port}`);
  return server;
}
