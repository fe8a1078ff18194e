// Users, tokens and sessions are always in Tidemark's own database, whatever source is shown.
import type { Store } from "../../db/store.ts";
import { LINK_ACTOR } from "../roles.ts";
import { ownSource } from "./own-source.ts";
import type { LoginSession, Token, User } from "./views/system.ts";

export function listUsers(store: Store): Promise<User[]> {
  return ownSource(store)
    .read`select name, role, created_at, last_login_at from ${store.s}.tidemark_user order by name`;
}

export function listTokens(store: Store): Promise<Token[]> {
  return ownSource(store).read`
    select name, role, created_by, created_at, expires_at, last_used_at from ${store.s}.tidemark_token order by name`;
}

export function listSessions(store: Store, currentId = -1): Promise<LoginSession[]> {
  return ownSource(store).read`
    select id, coalesce(user_name, ${LINK_ACTOR.name}) as user, created_at, last_seen_at, expires_at, user_agent,
      id = ${currentId} as current
    from ${store.s}.tidemark_session where expires_at > now() order by last_seen_at desc limit 1000`;
}
