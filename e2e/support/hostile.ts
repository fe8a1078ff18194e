/** Markup, a spreadsheet formula and URL syntax in one. It must reach every page as these very characters. */
export const HOSTILE = `=<img src=x onerror=alert(1)>"'&/%2F?#`;
