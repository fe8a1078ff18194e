/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  experimental: { agentUpgrade: false },
  images: { unoptimized: true },
  // `npm run typecheck` covers the console with the rest of the package.
  typescript: { ignoreBuildErrors: true },
};
