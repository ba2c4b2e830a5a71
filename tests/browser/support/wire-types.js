// Turns the server's JSON Schema into the page's message types.
import { resolve } from 'node:path';
import { compile } from 'json-schema-to-typescript';

export const WIRE_TYPES = resolve(import.meta.dirname, '../../../client/web/wire.d.ts');

/** What `wire.d.ts` should hold for this running server. */
export async function generateWireTypes(server) {
  const text = await (await fetch(`${server.loopbackUrl}/api/schema`)).text();
  const { $defs } = JSON.parse(text, (_, value) => asDraft7(value));
  // Only what the root refers to is declared, and the answers of HTTP routes are in no frame.
  const anyOf = Object.keys($defs).map((name) => ({ $ref: `#/$defs/${name}` }));
  return compile({ anyOf, $defs }, 'AnyDefinition', {
    bannerComment: '// Generated from /api/schema by `npm --prefix tests run wire-types`. Do not edit.',
    additionalProperties: false,
    style: { singleQuote: true, printWidth: 120 },
  });
}

/** The generator reads draft 7, which spells tuples otherwise and ignores what stands beside a `$ref`. */
function asDraft7(schema) {
  if (schema?.prefixItems) return { ...schema, items: schema.prefixItems };
  if (!schema?.$ref) return schema;
  const { $ref, description, ...rest } = schema;
  // A description beside a reference would make the generator declare a numbered copy of the type.
  return rest.properties ? { description, allOf: [{ $ref }, rest] } : { $ref };
}
