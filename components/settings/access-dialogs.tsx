import { type ReactNode, useState } from "react";
import type { User } from "../../server/http/api-types.ts";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { request } from "../api/client.ts";
import { CopyButton } from "../ui/copy.tsx";
import { InfoDialog, useDialogs } from "../ui/dialog.tsx";
import { SelectField, TextField } from "../ui/field.tsx";

type Role = User["role"];

const ROLES: Record<Role, string> = {
  viewer: "Sees everything except skipped items, and changes nothing.",
  operator: "Also launches, stops, restarts and schedules.",
  admin: "Also manages users and tokens, purges history and can force a recovery.",
};

function RoleField({ role, onChange }: { role: Role; onChange(role: Role): void }): ReactNode {
  return (
    <SelectField
      label="Role"
      options={Object.keys(ROLES) as Role[]}
      help={ROLES[role]}
      value={role}
      onChange={onChange}
    />
  );
}

export function UserDialog({ user }: { user?: User }): ReactNode {
  const [name, setName] = useState(user?.name ?? "");
  const [role, setRole] = useState(user?.role ?? "viewer");
  const [password, setPassword] = useState("");
  return (
    <ActionDialog
      title={user ? `Edit user ${name}` : "Create a user"}
      confirm={user ? "Save user" : "Create user"}
      ready={user !== undefined || (name !== "" && password !== "")}
      send={() =>
        user
          ? request("PUT /users/{name}", { params: { name }, body: { role, password: password || undefined } })
          : request("POST /users", { body: { name, role, password } })
      }
      notice={`${user ? "Saved" : "Created"} user ${name}.`}
    >
      {!user && <TextField label="Name" value={name} onChange={setName} />}
      <RoleField role={role} onChange={setRole} />
      <TextField
        label={user ? "New password (optional)" : "Password"}
        help={user && "A new password ends their sessions."}
        type="password"
        autoComplete="new-password"
        value={password}
        onChange={setPassword}
      />
    </ActionDialog>
  );
}

function NewToken({ name, token }: { name: string; token: string }): ReactNode {
  return (
    <InfoDialog title={`Token ${name}`}>
      <p>Copy it now. Only its hash is stored, so it cannot be shown again.</p>
      <code className="select-all rounded-sm bg-raised px-3 py-2">{token}</code>
      <div>
        <CopyButton text={token}>Copy the token</CopyButton>
      </div>
    </InfoDialog>
  );
}

export function TokenDialog(): ReactNode {
  const { open } = useDialogs();
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const [days, setDays] = useState("");
  return (
    <ActionDialog
      title="Create an API token"
      confirm="Create token"
      ready={name !== ""}
      send={() =>
        request("POST /tokens", { body: { name, role, expiresInDays: days === "" ? undefined : Number(days) } })
      }
      onDone={({ token }) => open(<NewToken name={name} token={token} />)}
    >
      <TextField label="Name" value={name} onChange={setName} />
      <RoleField role={role} onChange={setRole} />
      <TextField label="Days until it expires (optional)" type="number" min={1} value={days} onChange={setDays} />
    </ActionDialog>
  );
}
