export const ROLES = ["viewer", "operator", "admin"] as const;
export type Role = (typeof ROLES)[number];

export interface Actor {
  name: string;
  role: Role;
}

/** Whoever can read the server's output, or run its command line, already has its database. */
export const LINK_ACTOR: Actor = { name: "login-link", role: "admin" };

export function hasRole(actor: Actor, role: Role): boolean {
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}
