import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" } },
  {
    // Tests and scripts run in Node, and hand functions to the browser.
    files: ["*.js", "scripts/**", "tests/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    // These are classic scripts that share a scope. tsc sees them together, so it is the one to check their names.
    files: ["game/kit/runtime/**", "src/**", "templates/**"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    // The tool puts code in their gaps, which uses their variables.
    files: ["templates/loader.js", "templates/loading/main.js"],
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^advance$" }] },
  },
  {
    // These are ES modules, which the tool links.
    files: ["templates/glue/**", "templates/layer/**", "templates/replay/**"],
    languageOptions: { sourceType: "module" },
  },
];
