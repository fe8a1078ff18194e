import { useMutation } from "@tanstack/react-query";
import { UserRound } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactNode, useState } from "react";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { request } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { useDialogs } from "../ui/dialog.tsx";
import { TextField } from "../ui/field.tsx";
import { Menu } from "../ui/menu.tsx";
import { useNotice } from "../ui/notice.tsx";
import { paths } from "./paths.ts";
import { useSession } from "./session.tsx";

function PasswordDialog(): ReactNode {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  return (
    <ActionDialog
      title="Change your password"
      ready={current !== "" && password !== ""}
      send={() => request("POST /me/password", { body: { current, password } })}
      notice="Your password is changed."
    >
      <p>Your other sessions will end.</p>
      <TextField
        label="Current password"
        type="password"
        autoComplete="current-password"
        value={current}
        onChange={setCurrent}
      />
      <TextField
        label="New password"
        type="password"
        autoComplete="new-password"
        value={password}
        onChange={setPassword}
      />
    </ActionDialog>
  );
}

export function UserMenu(): ReactNode {
  const { me } = useSession();
  const { open } = useDialogs();
  const notify = useNotice();
  const logOut = useMutation({
    mutationFn: () => request("POST /logout", {}),
    onSuccess: () => window.location.assign(paths.login()),
    onError: (error) => notify(`You are still logged in. ${error.message}`),
  });
  return (
    <Menu
      button={
        <Button look="quiet" aria-label={`User ${me?.name ?? ""}`}>
          <UserRound />
          <span className="max-w-32 truncate max-lg:hidden">{me?.name}</span>
        </Button>
      }
    >
      <DropdownMenu.Label className="wrap-anywhere mb-1 max-w-64 border-b px-3 pt-1 pb-2">
        <b>{me?.name}</b> <span className="text-muted">{me?.role}</span>
      </DropdownMenu.Label>
      {me?.via === "password" && (
        <DropdownMenu.Item className="option" onSelect={() => open(<PasswordDialog />)}>
          Change password
        </DropdownMenu.Item>
      )}
      <DropdownMenu.Item className="option" onSelect={() => logOut.mutate()}>
        Log out
      </DropdownMenu.Item>
    </Menu>
  );
}
