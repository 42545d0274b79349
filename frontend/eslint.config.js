import { defineConfig, globalIgnores } from "eslint/config";
import next from "eslint-config-next/core-web-vitals";
import typescript from "eslint-config-next/typescript";

export default defineConfig(next, typescript, globalIgnores([".next", "out", "public", "src/api/schema.ts"]), {
  rules: {
    "react/no-danger": "error",
    // It warns that the React Compiler will skip a component, and the app does not use that compiler.
    "react-hooks/incompatible-library": "off",
  },
});
