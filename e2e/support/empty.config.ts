import { defineConfig } from "tidemark";

export default defineConfig({});
