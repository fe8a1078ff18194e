// Declares stylesheet imports. Next's own next-env.d.ts does too, but exists only after a build.
/// <reference types="next" />
