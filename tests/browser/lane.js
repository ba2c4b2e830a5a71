// `node lane.js N OF` runs the Nth of every OF test files in one process. A process for each file
// would load Playwright, warm it up and start a browser each time.
import { readdirSync } from 'node:fs';

// A page that lives for seconds does not repay being optimised. Benchmarks do not come through here.
process.env.CHROMIUM_FLAGS_FOR_JS = '--no-maglev --no-turbofan --single-threaded-gc';

const [lane, lanes] = process.argv.slice(2).map(Number);
const files = readdirSync(import.meta.dirname).filter((name) => name.endsWith('.test.js'));
const imports = files.filter((_, index) => index % lanes === lane - 1).map((name) => `import "${new URL(name, import.meta.url)}";`);
if (imports.length === 0) throw new Error('usage: node lane.js N OF, where N is from 1 to OF');
// As one module, so that all tests are known before the first ends.
await import(`data:text/javascript,${encodeURIComponent(imports.join(''))}`);
