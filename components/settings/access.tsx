import type { ReactNode } from "react";
import type { LoginSession, Token, User } from "../../server/http/api-types.ts";
import { ActionButton } from "../actions/action-button.tsx";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Age, Timestamp } from "../time/time.tsx";
import { Section } from "../ui/layout.tsx";
import { Absent, Clipped, Muted } from "../ui/text.tsx";
import { TokenDialog, UserDialog } from "./access-dialogs.tsx";

interface RemoveProps {
  verb: "Delete" | "Revoke";
  what: string;
  /** To be typed. */
  name?: string;
  effect: string;
  send(): Promise<unknown>;
}

function RemoveButton({ verb, what, name, effect, send }: RemoveProps): ReactNode {
  const title = `${verb} ${what}`;
  const dialog = (
    <ActionDialog
      danger
      title={title}
      challenge={name === undefined ? undefined : { label: `Type the name, ${name}`, answer: name }}
      send={send}
      notice={`${verb}d ${what}.`}
    >
      <p>{effect}</p>
    </ActionDialog>
  );
  return (
    <ActionButton small aria-label={title} dialog={dialog}>
      {verb}
    </ActionButton>
  );
}

const NAME_AND_ROLE: Column<User | Token>[] = [
  { header: "Name", phone: "title", fill: 30, cell: ({ name }) => name },
  { header: "Role", phone: "detail", fill: 15, cell: ({ role }) => role },
  { header: "Created", fill: 20, cell: ({ createdAt }) => <Timestamp at={createdAt} /> },
];
const ACTIONS = { header: "Actions", unlabelled: true, align: "right", phone: "end" } as const;

const USER_COLUMNS: Column<User>[] = [
  ...NAME_AND_ROLE,
  { header: "Last login", cell: ({ lastLoginAt }) => <Age at={lastLoginAt} absent="never" /> },
  {
    ...ACTIONS,
    cell: (user) => (
      <div className="flex justify-end gap-1.5">
        <ActionButton small aria-label={`Edit user ${user.name}`} dialog={<UserDialog user={user} />}>
          Edit
        </ActionButton>
        <RemoveButton
          verb="Delete"
          what={`user ${user.name}`}
          name={user.name}
          effect="Their sessions end at once. The audit log keeps what they did."
          send={() => request("DELETE /users/{name}", { params: { name: user.name } })}
        />
      </div>
    ),
  },
];

const TOKEN_COLUMNS: Column<Token>[] = [
  ...NAME_AND_ROLE,
  { header: "Last used", cell: ({ lastUsedAt }) => <Age at={lastUsedAt} absent="never" /> },
  { header: "Expires", phone: "labelled", cell: ({ expiresAt }) => <Age at={expiresAt} absent="never" /> },
  { header: "Created by", cell: ({ createdBy }) => createdBy },
  {
    ...ACTIONS,
    cell: ({ name }) => (
      <RemoveButton
        verb="Revoke"
        what={`token ${name}`}
        name={name}
        effect="Whatever uses it is refused from now on."
        send={() => request("DELETE /tokens/{name}", { params: { name } })}
      />
    ),
  },
];

const SESSION_COLUMNS: Column<LoginSession>[] = [
  {
    header: "User",
    phone: "title",
    fill: 30,
    cell: ({ user, current }) => (
      <>
        {user} {current && <Muted>this session</Muted>}
      </>
    ),
  },
  {
    header: "Browser",
    fill: 35,
    cell: ({ userAgent }) => (userAgent ? <Clipped className="text-muted">{userAgent}</Clipped> : <Absent />),
  },
  { header: "Last seen", phone: "labelled", cell: ({ lastSeenAt }) => <Age at={lastSeenAt} /> },
  { header: "Expires", cell: ({ expiresAt }) => <Age at={expiresAt} /> },
  {
    ...ACTIONS,
    cell: ({ id, user }) => (
      <RemoveButton
        verb="Revoke"
        what={`session ${id} of ${user}`}
        effect="That browser must log in again."
        send={() => request("DELETE /sessions/{id}", { params: { id } })}
      />
    ),
  },
];

export function Access(): ReactNode {
  const users = useResource("GET /users", {});
  const tokens = useResource("GET /tokens", {});
  const sessions = useResource("GET /sessions", {});
  return (
    <>
      <Section
        title="Users"
        actions={
          <ActionButton small dialog={<UserDialog />}>
            Create user
          </ActionButton>
        }
      >
        <Loaded from={users} rows={2}>
          {({ items }) => (
            <DataTable
              label="Users"
              columns={USER_COLUMNS}
              rows={items}
              keyOf={({ name }) => name}
              empty="There are no users yet. Create an admin, so that you can log in without the one-time link."
            />
          )}
        </Loaded>
      </Section>
      <Section
        title="API tokens"
        actions={
          <ActionButton small dialog={<TokenDialog />}>
            Create token
          </ActionButton>
        }
      >
        <Loaded from={tokens} rows={2}>
          {({ items }) => (
            <DataTable
              label="API tokens"
              columns={TOKEN_COLUMNS}
              rows={items}
              keyOf={({ name }) => name}
              empty="There are no tokens. Scripts and Prometheus need one."
            />
          )}
        </Loaded>
      </Section>
      <Section title="Sessions">
        <Loaded from={sessions} rows={2}>
          {({ items }) => (
            <DataTable
              hold
              label="Sessions"
              columns={SESSION_COLUMNS}
              rows={items}
              keyOf={({ id }) => id}
              empty="Nobody is logged in."
            />
          )}
        </Loaded>
      </Section>
    </>
  );
}
