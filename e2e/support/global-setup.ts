import setup from "../../test/support/global-setup.ts";

/** The same PostgreSQL server as the other tests use. Workers inherit its URL. */
export default function globalSetup() {
  return setup({
    provide(_key, url) {
      process.env.TIDEMARK_TEST_DATABASE_URL = url;
    },
  });
}
