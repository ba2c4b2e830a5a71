// Turns the server's JSON Schema into the page's message types.
import { resolve } from 'node:path';
import { compile } from 'json-schema-to-typescript';

export const WIRE_TYPES = resolve(import.meta.dirname, '../../../client/web/wire.d.ts');

/** What `wire.d.ts` should hold for this running server. */
export async function generateWireTypes(server) {
  const { $defs } = await (await fetch(`${server.loopbackUrl}/api/schema`)).json();
  // Only what the root refers to is declared, and the answers of HTTP routes are in no frame.
  const anyOf = Object.keys($defs).map((name) => ({ $ref: `#/$defs/${name}` }));
  return compile({ anyOf, $defs }, 'AnyDefinition', {
    bannerComment: '// Generated from /api/schema by `npm --prefix tests run wire-types`. Do not edit.',
    additionalProperties: false,
    style: { singleQuote: true, printWidth: 120 },
  });
}
