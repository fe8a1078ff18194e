/** Gives the tests a PostgreSQL server: TIDEMARK_TEST_DATABASE_URL (a superuser's URL). */
export default async function setup({ provide }) {
  provide("serverUrl", process.env.TIDEMARK_TEST_DATABASE_URL);
}
