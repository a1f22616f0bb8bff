import js from "@eslint/js";
import globals from "globals";

const MARKUP_SETTERS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: [".venv*/", "build/", "site/", "**/target/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      curly: ["error", "multi-line"],
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...MARKUP_SETTERS.map((property) => ({ property, message: "A page's text must stay text." })),
      ],
    },
  },
];
