// Writes client/web/wire.d.ts from the schema of the server that was last built.
import { writeFileSync } from 'node:fs';
import { startServer } from './support/server.js';
import { WIRE_TYPES, generateWireTypes } from './support/wire-types.js';

const server = await startServer({ after() {} });
try {
  writeFileSync(WIRE_TYPES, await generateWireTypes(server));
} finally {
  await server.stop();
}
