import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  { files: ["assets/web/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
];
