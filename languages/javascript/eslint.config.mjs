// For all the JavaScript outside web/, whose packages it borrows. scripts/lint-scripts runs it.
import { createRequire } from "node:module";

const require = createRequire(new URL("../../web/", import.meta.url));

export default [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { globals: { console: "readonly", performance: "readonly" } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: require("globals").node } },
  { files: ["**/prelude/*"], languageOptions: { sourceType: "script", globals: { native: "readonly" } } },
];
