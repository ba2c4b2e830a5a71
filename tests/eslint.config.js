// Paths are relative to the repository root, where `npm run lint` runs ESLint.
import js from '@eslint/js';
import globals from 'globals';

// Users' text must stay text.
const MARKUP_FROM_TEXT = [
  'AssignmentExpression > MemberExpression.left[property.name=/^(inner|outer)HTML$/]',
  'CallExpression[callee.property.name="insertAdjacentHTML"]',
];

export default [
  { ignores: ['**/.venv/', '**/target/', 'client/web/wasm/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-syntax': ['error', ...MARKUP_FROM_TEXT],
    },
  },
  { files: ['client/web/**'], ignores: ['**/*worker.js'], languageOptions: { globals: globals.browser } },
  { files: ['client/web/**/*worker.js'], languageOptions: { globals: globals.worker } },
  { ignores: ['client/web/**'], languageOptions: { globals: globals.node } },
  // These hand functions to the page.
  { files: ['tests/browser/**'], languageOptions: { globals: globals.browser } },
];
