import js from "@eslint/js";
import globals from "globals";

const markup = "Names and logs must stay text: use textContent or createElement.";

export default [
  { ignores: ["vendor/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: markup },
        { property: "outerHTML", message: markup },
        { property: "insertAdjacentHTML", message: markup },
      ],
    },
  },
  { files: ["tests/**", "*.js"], languageOptions: { globals: globals.node } },
];
