import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "**/node_modules/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  // Tests drive a browser, and pass it functions.
  { files: ["tests/**"], languageOptions: { globals: globals.browser } },
];
